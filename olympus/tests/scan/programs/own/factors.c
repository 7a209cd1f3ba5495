/* LU factorisations that differ in layout, pivots and diagonal. */
#include "show.h"

void without_pivots(float *a, int n) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      a[i * n + k] /= a[k * n + k];
      for (int j = k + 1; j < n; j++) a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
}

int by_columns(int n, double *a, int stride, int *pivots) {
  for (int k = 0; k < n; k++) {
    int p = k;
    for (int i = k + 1; i < n; i++)
      if (fabs(a[k * stride + i]) > fabs(a[k * stride + p])) p = i;
    pivots[k] = p + 1;
    if (a[k * stride + p] == 0) return k + 1;
    for (int j = 0; j < n; j++) {
      double kept = a[j * stride + k];
      a[j * stride + k] = a[j * stride + p], a[j * stride + p] = kept;
    }
    for (int i = k + 1; i < n; i++) a[k * stride + i] /= a[k * stride + k];
    for (int j = k + 1; j < n; j++)
      for (int i = k + 1; i < n; i++) a[j * stride + i] -= a[k * stride + i] * a[j * stride + k];
  }
  return 0;
}

/* Pointers to rows, from 1. A pivot is weighed against its row, and the last of equals wins. */
void weighed(double **a, int n, int *order, double *parity) {
  double *weights = malloc((n + 1) * sizeof *weights);
  *parity = 1;
  for (int i = 1; i <= n; i++) {
    double largest = 0;
    for (int j = 1; j <= n; j++) largest = fmax(largest, fabs(a[i][j]));
    weights[i] = 1 / largest, order[i] = i;
  }
  for (int j = 1; j <= n; j++) {
    int p = j;
    for (int i = 1; i <= n; i++) {
      for (int k = 1; k < i && k < j; k++) a[i][j] -= a[i][k] * a[k][j];
      if (i >= j && weights[i] * fabs(a[i][j]) >= weights[p] * fabs(a[p][j])) p = i;
    }
    for (int k = 1; k <= n; k++) {
      double kept = a[p][k];
      a[p][k] = a[j][k], a[j][k] = kept;
    }
    int row = order[p];
    order[p] = order[j], order[j] = row, weights[p] = weights[j];
    if (p != j) *parity = -*parity;
    for (int i = j + 1; i <= n; i++) a[i][j] /= a[j][j];
  }
  free(weights);
}

#define SIDE 40

/* Crout's, into the triangles of two arrays of a fixed size. */
void apart(double a[SIDE][SIDE], double lower[SIDE][SIDE], double upper[SIDE][SIDE]) {
  for (int j = 0; j < SIDE; j++) {
    for (int i = j; i < SIDE; i++) {
      lower[i][j] = a[i][j];
      for (int k = 0; k < j; k++) lower[i][j] -= lower[i][k] * upper[k][j];
    }
    for (int i = j; i < SIDE; i++) {
      double sum = a[j][i];
      for (int k = 0; k < j; k++) sum -= lower[j][k] * upper[k][i];
      upper[j][i] = sum / lower[j][j];
    }
  }
}

void factors(void) {
  static float small[35 * 35];
  static double a[SIDE][SIDE], lower[SIDE][SIDE], upper[SIDE][SIDE], flat[SIDE * SIDE], parity, *rows[SIDE];
  static int pivots[SIDE];
  FILL(small, 35 * 35, 0);
  for (int i = 0; i < 35; i++) small[36 * i] += 9;
  without_pivots(small, 35);
  SHOW("without_pivots", small, 35 * 35);
  FILL(flat, SIDE * SIDE, 0);
  printf("%d\n", by_columns(37, flat, SIDE, pivots));
  SHOW("by_columns", flat, SIDE * SIDE);
  SHOW("pivots", pivots, SIDE);
  double singular[] = {1, 2, 4, 2, 4, 8, 0, 1, 5};
  printf("%d\n", by_columns(3, singular, 3, pivots));
  SHOW("singular", singular, 9);
  for (int i = 0; i < SIDE; i++) {
    rows[i] = flat + i * SIDE;
    for (int j = 0; j < SIDE; j++) a[i][j] = sample(i * SIDE + j) + 9 * (i == j), rows[i][j] = (1 + i) * sample(i * SIDE + j), lower[i][j] = 7;
  }
  rows[3][1] = 64, rows[20][1] = -128;
  weighed(rows, 34, pivots, &parity);
  SHOW("weighed", flat, SIDE * SIDE);
  SHOW("order", pivots, SIDE);
  SHOW("parity", &parity, 1);
  apart(a, lower, upper);
  for (int i = 0; i < SIDE * SIDE; i++) printf("apart %.6f %.6f\n", lower[i / SIDE][i % SIDE], upper[i / SIDE][i % SIDE]);
}
