/* What `olympus scan` compares a function's results with. The last index is the real or imaginary part. */

typedef double real;

/* Adds x, turned by `angle`, to y. */
static void add_turned(real y[2], const real x[2], double angle, double scale) {
  double c = scale * cos(angle), s = scale * sin(angle);
  y[0] += c * x[0] - s * x[1];
  y[1] += s * x[0] + c * x[1];
}

void dft(const real x[n][2], real y[n][2], long n, int sign, double scale) {
  for (long k = 0; k < n; k++)
    for (long j = 0; j < n; j++) add_turned(y[k], x[j], sign * 2 * M_PI * j * k / n, scale);
}

void dft_2d(const real x[rows][columns][2], real y[rows][columns][2], long rows, long columns, int sign,
            double scale) {
  real **half[rows];
  for (long r = 0; r < rows; r++) {
    half[r] = calloc(columns, sizeof(real[2]));
    dft(x[r], half[r], columns, sign, scale);
  }
  for (long k = 0; k < rows; k++)
    for (long r = 0; r < rows; r++)
      for (long c = 0; c < columns; c++) add_turned(y[k][c], half[r][c], sign * 2 * M_PI * r * k / rows, 1);
}

/* Of a real series: the half of the spectrum that the rest mirrors, or all of it. */
void dft_real(const real x[n], real half[n / 2 + 1][2], real y[n][2], long n, int sign, double scale) {
  for (long k = 0; k < n; k++) {
    for (long j = 0; j < n; j++) {
      y[k][0] += scale * x[j] * cos(sign * 2 * M_PI * j * k / n);
      y[k][1] += scale * x[j] * sin(sign * 2 * M_PI * j * k / n);
    }
    if (k <= n / 2) half[k][0] = y[k][0], half[k][1] = y[k][1];
  }
}

/* For calls of libraries: any transform that an `offload_transform` of calls.h describes. */
void dft_described(int transform) {}
