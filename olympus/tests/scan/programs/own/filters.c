/* Filters that are unrolled, blocked or keep a state, and a warped distance. */
#include "show.h"

struct filter { unsigned short taps; float *line; const float *weights; };

void carried(const struct filter *own, const float *in, float *out, unsigned count) {
  float *line = own->line, *next = line + own->taps - 1;
  for (unsigned left = count; left > 0; left--, line++) {
    const float *x = line, *h = own->weights;
    float sum = 0;
    *next++ = *in++;
    for (unsigned k = own->taps >> 1; k > 0; k--) sum += *x++ * *h++, sum += *x++ * *h++;
    if (own->taps & 1) sum += *x * *h;
    *out++ = sum;
  }
  for (unsigned k = 0; k + 1 < own->taps; k++) own->line[k] = line[k];
}

void blocked(const double *x, int outputs, const double *h, int taps, double *y) {
  for (int first = 0; first < outputs; first += 64)
    for (int i = first; i < first + 64 && i < outputs; i++) {
      y[i] = 0;
      for (int k = 0; k < taps; k++) y[i] += h[k] * x[i + k];
    }
}

void in_two_parts(const float *a, int n, const float *b, int m, float *y) {
  for (int i = 0; i < n + m - 1; i++) {
    float sum = 0;
    for (int j = i < m ? 0 : i - m + 1; j <= i && j < n; j++) sum += a[j] * b[i - j];
    y[i] = sum;
  }
}

void of_pairs(float (*x)[2], float (*h)[2], float (*y)[2], int n, int m) {
  for (int i = 0; i < n; i++) {
    float re = 0, im = 0;
    for (int k = 0; k < m; k++) {
      re += h[k][0] * x[i + k][0] - h[k][1] * x[i + k][1];
      im += h[k][0] * x[i + k][1] + h[k][1] * x[i + k][0];
    }
    y[i][0] = re, y[i][1] = im;
  }
}

float warped(const float *a, int n, const float *b, int m) {
  float *d = malloc((n + 1) * (m + 1) * sizeof *d);
  for (int i = 0; i < (n + 1) * (m + 1); i++) d[i] = i ? 1e30f : 0;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      d[i * (m + 1) + j] = fabsf(a[i - 1] - b[j - 1]) + fminf(d[(i - 1) * (m + 1) + j - 1], fminf(d[(i - 1) * (m + 1) + j], d[i * (m + 1) + j - 1]));
  float distance = d[n * (m + 1) + m];
  free(d);
  return distance;
}

void filters(void) {
  static float x[2500], h[600], y[3100], line[64];
  static double wide[220], wide_out[200];
  FILL(x, 2500, 0);
  FILL(h, 600, 3000);
  const struct filter own = {13, line, h};
  carried(&own, x, y, 40), carried(&own, x + 40, y + 40, 5), carried(&own, x + 45, y + 45, 30);
  SHOW("carried", y, 75);
  SHOW("line", line, 64);
  FILL(wide, 220, 0);
  blocked(wide, 150, wide + 200, 20, wide_out);
  SHOW("blocked", wide_out, 200);
  in_two_parts(x, 2500, h, 600, y);
  SHOW("in_two_parts", y, 3100);
  x[7] = INFINITY;
  in_two_parts(x, 20, h, 3, y);
  SHOW("infinite", y, 22);
  x[7] = 0;
  of_pairs((float(*)[2])x, (float(*)[2])h, (float(*)[2])y, 30, 5);
  SHOW("of_pairs", y, 60);
  printf("warped %.4f\n", warped(x, 300, h, 270));
}
