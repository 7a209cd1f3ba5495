#include <math.h>
#include <stdint.h>
#include <string.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define EACH(i, n) for (int i = 0; i < (n); i++)

void decoy_matrix_product(const float *a, const float *b, float *c, int n) {
  EACH(i, n) EACH(j, n) { float s = 0; EACH(k, n) s += a[i * n + k] * b[k * n + j]; c[i * n + j] = s; }
}
void decoy_matrix_vector(float a[][16], const float *x, float *y) { EACH(i, 16) EACH(j, 16) y[i] += a[i][j] * x[j]; }
void decoy_insertion_sort(int *v, int n) {
  for (int i = 1; i < n; i++) { int t = v[i], j = i; while (j > 0 && v[j - 1] > t) v[j] = v[j - 1], j--; v[j] = t; }
}
void decoy_prefix_sum(const float *x, float *y, int n) { for (int i = 1; i < n; i++) y[i] = y[i - 1] + x[i]; }
void decoy_histogram(const uint8_t *x, int *bins, int n) { EACH(i, n) bins[x[i]]++; }
int decoy_edit_distance(const char *a, const char *b, int n, int m) {
  static int d[64][64];
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      d[i][j] = MIN(MIN(d[i - 1][j] + 1, d[i][j - 1] + 1), d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
  return d[n][m];
}
int decoy_edit_distance_branching(const char *a, const char *b, int n, int m) {
  static int d[64][64];
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      if (a[i - 1] == b[j - 1]) d[i][j] = d[i - 1][j - 1];
      else d[i][j] = 1 + MIN(MIN(d[i - 1][j], d[i][j - 1]), d[i - 1][j - 1]);
  return d[n][m];
}
float decoy_cheapest_path(float c[][32], float d[][32], int n) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) d[i][j] = c[i][j] + fminf(d[i - 1][j - 1], fminf(d[i - 1][j], d[i][j - 1]));
  return d[n - 1][n - 1];
}
void decoy_moving_average(const float *x, float *y, int n, int w) {
  EACH(i, n - w) { float s = 0; EACH(k, w) s += x[i + k]; y[i] = s / w; }
}
void decoy_exponential_average(const float *x, float *y, int n, float alpha) {
  float level = 0;
  EACH(i, n) y[i] = level += alpha * (x[i] - level);
}
void decoy_recursive_filter(const float *x, float *y, int n, const float *b, const float *a, int m) {
  for (int i = m; i < n; i++) {
    float s = 0;
    EACH(k, m) s += b[k] * x[i - k];
    for (int k = 1; k < m; k++) s -= a[k] * y[i - k];
    y[i] = s;
  }
}
void decoy_autocorrelation(const float *x, float *r, int n, int lags) { EACH(l, lags) EACH(i, n - l) r[l] += x[i] * x[i + l]; }
void decoy_image_convolution(const float *im, const float *k, float *out, int w, int h) {
  EACH(y, h - 2) EACH(x, w - 2) {
    float s = 0;
    EACH(v, 3) EACH(u, 3) s += k[3 * v + u] * im[(y + v) * w + x + u];
    out[y * w + x] = s;
  }
}
void decoy_adaptive_filter(const float *x, const float *d, float *w, float *y, int n, int m) {
  for (int i = m; i < n; i++) {
    y[i] = 0;
    EACH(k, m) y[i] += w[k] * x[i - k];
    EACH(k, m) w[k] += 0.01f * (d[i] - y[i]) * x[i - k];
  }
}
void decoy_heat(const float *u, float *v, int n) { for (int i = 1; i < n - 1; i++) v[i] = u[i] + 0.1f * (u[i - 1] - 2 * u[i] + u[i + 1]); }
void decoy_binary_product(uint8_t a[][8], uint8_t b[][8], uint8_t c[][8]) { EACH(i, 8) EACH(j, 8) EACH(k, 8) c[i][j] ^= a[i][k] & b[k][j]; }
uint32_t decoy_crc(const uint8_t *p, int n) {
  uint32_t c = ~0u;
  EACH(i, n) { c ^= p[i]; EACH(b, 8) c = c >> 1 ^ (c & 1 ? 0xedb88320 : 0); }
  return ~c;
}
void decoy_distances(const float *a, const float *b, float *d, int n, int m, int f) {
  EACH(i, n) EACH(j, m) EACH(k, f) d[i * m + j] += (a[i * f + k] - b[j * f + k]) * (a[i * f + k] - b[j * f + k]);
}
void decoy_long_multiplication(const uint32_t *a, const uint32_t *b, uint64_t *r, int n) { EACH(i, n) EACH(j, n) r[i + j] += a[i] * b[j]; }
void decoy_fourier(const float *x, float *re, float *im, int n) {
  EACH(k, n) EACH(t, n) re[k] += x[t] * cosf(6.28f * k * t / n), im[k] -= x[t] * sinf(6.28f * k * t / n);
}
void decoy_sparse_product(const int *start, const int *column, const float *v, const float *x, float *y, int n) {
  EACH(i, n) for (int j = start[i]; j < start[i + 1]; j++) y[i] += v[j] * x[column[j]];
}
float decoy_dot(const float *a, const float *b, int n) { float s = 0; EACH(i, n) s += a[i] * b[i]; return s; }
void decoy_transpose(const float *a, float *t, int n) { EACH(i, n) EACH(j, n) t[j * n + i] = a[i * n + j]; }
void decoy_shortest_paths(int d[][16]) { EACH(k, 16) EACH(i, 16) EACH(j, 16) d[i][j] = MIN(d[i][j], d[i][k] + d[k][j]); }
void decoy_running_mean(const float *x, float *y, int n) { float m = 0; EACH(i, n) y[i] = m += (x[i] - m) / (i + 1); }
void decoy_layer(const float *w, const float *b, const float *in, float *out, int n, int m) {
  EACH(i, n) { float s = b[i]; EACH(j, m) s += w[i * m + j] * in[j]; out[i] = s > 0 ? s : 0; }
}
void decoy_substitution(double l[][8], const double *b, double *x) {
  EACH(i, 8) { x[i] = b[i]; EACH(j, i) x[i] -= l[i][j] * x[j]; x[i] /= l[i][i]; }
}
void decoy_row_minimum(float a[][8], int *at, int n) {
  EACH(i, n) { float low = 1e9f; EACH(j, 8) if (a[i][j] < low) low = a[i][j], at[i] = j; }
}
void decoy_parity(uint8_t **disks, uint8_t *p, int n, int size) { EACH(d, n) EACH(b, size) p[b] ^= disks[d][b]; }
void decoy_stream_cipher(uint8_t *s, uint8_t *data, int n) {
  uint8_t i = 0, j = 0;
  EACH(k, n) { j += s[++i]; uint8_t t = s[i]; s[i] = s[j]; s[j] = t; data[k] ^= s[(uint8_t)(s[i] + t)]; }
}
void decoy_bodies(const float *x, const float *y, float *f, int n) {
  EACH(i, n) EACH(j, n) f[i] += (x[j] - x[i]) / ((x[j] - x[i]) * (x[j] - x[i]) + (y[j] - y[i]) * (y[j] - y[i]) + 1);
}
void decoy_kernel_vote(float x[][8], float basis[][8], const float *weight, int *label, int n) {
  float similar[16], votes[4];
  EACH(i, n) {
    EACH(b, 16) { similar[b] = 0; EACH(f, 8) similar[b] += (x[i][f] - basis[b][f]) * (x[i][f] - basis[b][f]); }
    EACH(c, 4) { votes[c] = 0; EACH(b, 16) votes[c] += weight[16 * c + b] / (1 + similar[b]); }
    EACH(c, 4) if (votes[c] > votes[label[i]]) label[i] = c;
  }
}
