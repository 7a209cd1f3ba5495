#define EACH(i, n) for (int i = 0; i < (n); i++)

void version_1(double a[][8], int n) {
  EACH(c, n) for (int r = c + 1; r < n; r++) { double f = a[r][c] / a[c][c]; EACH(j, n) a[r][j] -= f * a[c][j]; }
}
