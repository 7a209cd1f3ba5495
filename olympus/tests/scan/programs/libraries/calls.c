/* Calls of known libraries. This is also C++. */
#include <math.h>
#include <stdio.h>

#include "outside/libraries.h"

static double x[200], y[200];
static int pivots[12];

static void show_and_refill(const char *name) {
  for (int i = 0; i < 200; i++) printf("%s %.6f %.6f\n", name, x[i], y[i]);
  for (int i = 0; i < 12; i++) printf("%d\n", pivots[i]), pivots[i] = 0;
  for (int i = 0; i < 200; i++) x[i] = (1 + i / 12) * sin(1.0 + 0.37 * i * i), y[i] = 0;
}

static void by_fftw(fftw_plan plan) {
  fftw_execute(plan);
  show_and_refill("fftw");
}

static void by_lapack(int rows, int columns) {
  int stride = 12, info = -1;
  dgetrf_(&rows, &columns, x, &stride, pivots, &info);
  printf("%d\n", info), show_and_refill("lapack");
}

static int by_gsl(size_t n) { return gsl_fft_complex_radix2_inverse(x, 1, n); }

int main(void) {
  int size = 5, parity = 0;
  show_and_refill("start");
  by_fftw(fftw_plan_dft_2d(++size, 10, (fftw_complex *)x, (fftw_complex *)y, 1, 0));
  by_fftw(fftw_plan_dft_r2c_1d(15, x, (fftw_complex *)y, 0));
  by_fftw(fftw_plan_dft_c2r_1d(size + 10, (fftw_complex *)x, y, 0));
  by_fftw(fftw_plan_r2r_1d(16, x, y, 0, 0));
  kiss_fft(kiss_fft_alloc(30, 0, NULL, NULL), (kiss_fft_cpx *)x, (kiss_fft_cpx *)y), show_and_refill("kiss");
  printf("%d\n", by_gsl(32) + by_gsl(12)), show_and_refill("gsl");
  unsigned long sizes[] = {0, 4, 8};
  fourn(x, sizes, 2, -1), show_and_refill("fourn");

  by_lapack(9, 7);
  for (int i = 0; i < 12; i++) x[12 + i] = 0;
  by_lapack(4, 4);
  printf("%d\n", LAPACKE_dgetrf(101, 7, 10, x, 12, pivots)), show_and_refill("lapacke");
  size_t order[9];
  gsl_matrix matrix = {9, 9, 9, x};
  gsl_permutation permutation = {9, order};
  if (gsl_linalg_LU_decomp(&matrix, &permutation, &parity) == 0)
    for (int i = 0; i < 9; i++) pivots[i] = parity * (int)order[i];
  show_and_refill("gsl");
  double *rows[12];
  for (int i = 0; i < 12; i++) rows[i] = x + 12 * i;
  ludcmp(rows, 10, pivots, y), show_and_refill("ludcmp");
  return 0;
}
