/* Declarations in the shape of the libraries that `scan` knows by name. */
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif

typedef double fftw_complex[2];
typedef struct plan *fftw_plan, *kiss_fft_cfg;
fftw_plan fftw_plan_dft_2d(int, int, fftw_complex *, fftw_complex *, int sign, unsigned flags);
fftw_plan fftw_plan_dft_r2c_1d(int, double *, fftw_complex *, unsigned flags);
fftw_plan fftw_plan_dft_c2r_1d(int, fftw_complex *, double *, unsigned flags);
fftw_plan fftw_plan_r2r_1d(int, double *, double *, int kind, unsigned flags);
void fftw_execute(fftw_plan), fftw_destroy_plan(fftw_plan);

#define kiss_fft_scalar double
typedef struct { double r, i; } kiss_fft_cpx;
kiss_fft_cfg kiss_fft_alloc(int, int is_inverse, void *, size_t *);
void kiss_fft(kiss_fft_cfg, const kiss_fft_cpx *, kiss_fft_cpx *);

typedef struct { size_t size1, size2, tda; double *data; } gsl_matrix;
typedef struct { size_t size, *data; } gsl_permutation;
int gsl_fft_complex_radix2_inverse(double *, size_t stride, size_t n);
int gsl_linalg_LU_decomp(gsl_matrix *, gsl_permutation *, int *parity);

void dgetrf_(const int *rows, const int *columns, double *, const int *stride, int *pivots, int *info);
int LAPACKE_dgetrf(int layout, int rows, int columns, double *, int stride, int *pivots);

void fourn(double *, unsigned long *sizes, int rank, int sign);
void ludcmp(double **, int n, int *pivots, double *parity);

#ifdef __cplusplus
}
#endif
