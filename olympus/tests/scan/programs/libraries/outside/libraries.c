/* What those libraries compute, in the plainest way. */
#include "libraries.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum kind { COMPLEX, FROM_REAL, TO_REAL, DOUBLING };
struct plan { enum kind kind; int rows, columns, sign; const void *in; void *out; };

/* A new plan is where the last one was, as it may well be after `free`. */
static struct plan *planned(struct plan own) {
  static struct plan only;
  return only = own, &only;
}

static void run(struct plan own) {
  const int n = own.rows * own.columns;
  double complex x[256], y[256] = {0};
  for (int i = 0; i < n; i++) {
    const double complex *pairs = own.in;
    if (own.kind == FROM_REAL || own.kind == DOUBLING) x[i] = ((const double *)own.in)[i];
    else x[i] = own.kind == TO_REAL && i > n / 2 ? conj(pairs[n - i]) : pairs[i];
  }
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++) {
      double turns = 1.0 * (j / own.columns) * (k / own.columns) / own.rows + 1.0 * j * k / own.columns;
      y[k] += x[j] * cexp(own.sign * 2 * I * acos(-1) * turns);
    }
  if (own.kind == COMPLEX || own.kind == FROM_REAL) memcpy(own.out, y, (own.kind ? n / 2 + 1 : n) * sizeof *y);
  else for (int i = 0; i < n; i++) ((double *)own.out)[i] = creal(own.kind == TO_REAL ? y[i] : 2 * x[i]);
}

fftw_plan fftw_plan_dft_2d(int a, int b, fftw_complex *x, fftw_complex *y, int sign, unsigned f) { return planned((struct plan){COMPLEX, a, b, sign, x, y}); }
fftw_plan fftw_plan_dft_r2c_1d(int n, double *x, fftw_complex *y, unsigned f) { return planned((struct plan){FROM_REAL, 1, n, -1, x, y}); }
fftw_plan fftw_plan_dft_c2r_1d(int n, fftw_complex *x, double *y, unsigned f) { return planned((struct plan){TO_REAL, 1, n, 1, x, y}); }
fftw_plan fftw_plan_r2r_1d(int n, double *x, double *y, int kind, unsigned f) { return planned((struct plan){DOUBLING, 1, n, 1, x, y}); }
void fftw_execute(fftw_plan plan) { run(*plan); }
void fftw_destroy_plan(fftw_plan plan) {}

kiss_fft_cfg kiss_fft_alloc(int n, int is_inverse, void *m, size_t *b) { return planned((struct plan){COMPLEX, 1, n, is_inverse ? 1 : -1, 0, 0}); }
void kiss_fft(kiss_fft_cfg plan, const kiss_fft_cpx *x, kiss_fft_cpx *y) { run((struct plan){COMPLEX, 1, plan->columns, plan->sign, x, y}); }

int gsl_fft_complex_radix2_inverse(double *x, size_t stride, size_t n) {
  if (n & (n - 1)) return 4;
  run((struct plan){COMPLEX, 1, n, 1, x, x});
  for (size_t i = 0; i < 2 * n; i++) x[i] /= n;
  return 0;
}

void fourn(double *x, unsigned long *sizes, int rank, int sign) { run((struct plan){COMPLEX, sizes[1], sizes[2], sign, x + 1, x + 1}); }

/* Returns the first step without a pivot, from 1. */
static int factor(double *a, int rows, int columns, int down, int across, int *swaps, int is_weighed) {
  double weights[64];
  int first_zero = 0;
#define A(i, j) a[(i) * down + (j) * across]
  for (int i = 0; i < rows; i++) {
    weights[i] = is_weighed ? INFINITY : 1;
    for (int j = 0; j < columns && is_weighed; j++) weights[i] = fmin(weights[i], 1 / fabs(A(i, j)));
  }
  for (int k = 0; k < rows && k < columns; k++) {
    int p = k;
    for (int i = k; i < rows; i++) {
      const double own = weights[i] * fabs(A(i, k)), best = weights[p] * fabs(A(p, k));
      if (own > best || (is_weighed && own == best)) p = i;
    }
    swaps[k] = p + 1, weights[p] = weights[k];
    for (int j = 0; j < columns; j++) {
      double kept = A(k, j);
      A(k, j) = A(p, j), A(p, j) = kept;
    }
    if (A(k, k) == 0 && !first_zero) first_zero = k + 1;
    for (int i = k + 1; i < rows && A(k, k) != 0; i++) {
      A(i, k) /= A(k, k);
      for (int j = k + 1; j < columns; j++) A(i, j) -= A(i, k) * A(k, j);
    }
  }
  return first_zero;
}

void dgetrf_(const int *m, const int *n, double *a, const int *stride, int *swaps, int *info) { *info = factor(a, *m, *n, 1, *stride, swaps, 0); }
int LAPACKE_dgetrf(int layout, int m, int n, double *a, int stride, int *swaps) { return factor(a, m, n, stride, 1, swaps, 0); }

int gsl_linalg_LU_decomp(gsl_matrix *a, gsl_permutation *order, int *parity) {
  int swaps[64];
  factor(a->data, a->size1, a->size2, a->tda, 1, swaps, 0);
  *parity = 1;
  for (size_t i = 0; i < a->size1; i++) order->data[i] = i;
  for (size_t k = 0; k < a->size1; k++) {
    size_t kept = order->data[k];
    order->data[k] = order->data[swaps[k] - 1], order->data[swaps[k] - 1] = kept;
    if (swaps[k] != (int)k + 1) *parity = -*parity;
  }
  return 0;
}

void ludcmp(double **a, int n, int *swaps, double *parity) {
  factor(&a[1][1], n, n, a[2] - a[1], 1, swaps + 1, 1);
  *parity = 1;
  for (int k = 1; k <= n; k++) *parity *= swaps[k] == k ? 1 : -1;
}
