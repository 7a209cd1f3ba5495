/* Patterns for `olympus scan`. */

/* An edge's zeros, copies or mirror images count as part of x. */
void fir_real(const float x[n], const float h[m], float y[n - m + 1], long n, long m) {
  for (long i = 0; i < n - m + 1; i++) {
    float sum = 0;
    for (long k = 0; k < m; k++) sum += h[k] * x[i + m - 1 - k];
    y[i] = sum;
  }
}

void fir_complex(const float x_re[n], const float x_im[n], const float h_re[m], const float h_im[m],
                 float y_re[n - m + 1], float y_im[n - m + 1], long n, long m) {
  for (long i = 0; i < n - m + 1; i++) {
    for (long k = 0; k < m; k++) {
      long j = i + m - 1 - k;
      y_re[i] += h_re[k] * x_re[j] - h_im[k] * x_im[j];
      y_im[i] += h_re[k] * x_im[j] + h_im[k] * x_re[j];
    }
  }
}

void fir_real_full(const float x[n], const float h[m], float y[n + m - 1], long n, long m) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < m; k++) y[i + k] += h[k] * x[i];
}

void fir_complex_full(const float x_re[n], const float x_im[n], const float h_re[m],
                      const float h_im[m], float y_re[n + m - 1], float y_im[n + m - 1], long n,
                      long m) {
  for (long i = 0; i < n; i++) {
    for (long k = 0; k < m; k++) {
      y_re[i + k] += h_re[k] * x_re[i] - h_im[k] * x_im[i];
      y_im[i + k] += h_re[k] * x_im[i] + h_im[k] * x_re[i];
    }
  }
}

/* One sample at a time, through a delay line that is shifted or goes round. */
void fir_step(float *line, const float h[m], float sample, float *y, long m) {
  line[anywhere()] = sample;
  for (long k = 0; k < m; k++) *y += h[k] * line[anywhere(k)];
}

/* Symmetric taps, each of which serves two samples. */
void fir_folded(const float *x, const float *h, float *y, long n, long m) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < m; k++) y[i] += h[k] * (x[i - k] + x[i + k]);
}

/* The rest are compared with what a function does, however its loops are unrolled or split. */

void fir_full(const float x[n], const float h[m], float y[n + m - 1], long n, long m) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < m; k++) y[i + k] += h[k] * x[i];
}

void fir_valid(const float x[n], const float h[m], float y[n - m + 1], long n, long m) {
  for (long i = 0; i < n - m + 1; i++)
    for (long k = 0; k < m; k++) y[i] += h[k] * x[i + m - 1 - k];
}

void fir_causal(const float x[n], const float h[m], float y[n], long n, long m) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < m && k <= i; k++) y[i] += h[k] * x[i - k];
}

/* A block of a stream, after the samples `before`. The next call's are kept in `after`, or with one
 * more in `latest`, or in a `line` that also holds the block. */
void fir_carried(const float before[m - 1], const float x[n], const float h[m], float y[n],
                 float after[m - 1], float latest[m], float line[n + m - 1], long n, long m) {
  for (long i = 0; i < n + m - 1; i++) line[i] = i < m - 1 ? before[i] : x[i - m + 1];
  fir_valid(line, h, y, n + m - 1, m);
  for (long k = 0; k < m; k++) latest[k] = line[n - 1 + k];
  for (long k = 0; k < m - 1; k++) line[k] = after[k] = latest[k + 1];
}
