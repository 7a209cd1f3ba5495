/* The program whose blocks `measure.py` offloads and times. */

#include <math.h>
#include <stdlib.h>

/* Radix 2, in place, over `n` complex numbers that are `step` floats apart. */
static void butterflies(float *data, long n, long step, int sign) {
  for (long i = 0, j = 0; i < n; i++) {
    for (int part = 0; part < 2 && i < j; part++) {
      float kept = data[i * step + part];
      data[i * step + part] = data[j * step + part];
      data[j * step + part] = kept;
    }
    long bit = n / 2;
    for (; bit && j & bit; bit /= 2) j ^= bit;
    j |= bit;
  }
  for (long half = 1; half < n; half *= 2) {
    const double turn_re = cos(M_PI / half), turn_im = sign * sin(M_PI / half);
    double re = 1, im = 0;
    for (long k = 0; k < half; k++) {
      for (long i = k; i < n; i += 2 * half) {
        float *a = data + i * step, *b = a + half * step;
        const float x = re * b[0] - im * b[1], y = re * b[1] + im * b[0];
        b[0] = a[0] - x, b[1] = a[1] - y, a[0] += x, a[1] += y;
      }
      const double next = re * turn_re - im * turn_im;
      im = re * turn_im + im * turn_re, re = next;
    }
  }
}

void fft(float *data, int rows, int columns, int sign) {
  for (long r = 0; r < rows; r++) butterflies(data + 2 * r * columns, columns, 2, sign);
  for (long c = 0; c < columns; c++) butterflies(data + 2 * c, rows, 2 * columns, sign);
}

/* Crout's order of loops, by rows, with partial pivoting. */
void lu(float *a, int n, int *pivots) {
  for (int j = 0; j < n; j++) {
    int p = j;
    for (int i = 0; i < n; i++) {
      float sum = a[i * n + j];
      for (int k = 0; k < i && k < j; k++) sum -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = sum;
      if (i > j && fabsf(sum) > fabsf(a[p * n + j])) p = i;
    }
    for (int k = 0; k < n; k++) {
      float kept = a[p * n + k];
      a[p * n + k] = a[j * n + k], a[j * n + k] = kept;
    }
    pivots[j] = p;
    for (int i = j + 1; i < n; i++) a[i * n + j] /= a[j * n + j];
  }
}

static unsigned long long state = 1;

static float minimal_standard(void) {
  state = state * 16807 % 2147483647;
  return state / 2147483647.0;
}

void uniform(float *y, int n) {
  for (int i = 0; i < n; i++) y[i] = minimal_standard();
}

void fir(const float *x, const float *h, float *y, int outputs, int taps) {
  for (int i = 0; i < outputs; i++) {
    float sum = 0;
    for (int k = 0; k < taps; k++) sum += h[k] * x[i + taps - 1 - k];
    y[i] = sum;
  }
}

void kmeans(const float *x, const float *centres, int *labels, int n, int k, int width) {
  for (int i = 0; i < n; i++) {
    float least = INFINITY;
    int best = 0;
    for (int c = 0; c < k; c++) {
      float sum = 0;
      for (int f = 0; f < width; f++) {
        const float gap = x[i * width + f] - centres[c * width + f];
        sum += gap * gap;
      }
      if (sum < least) least = sum, best = c;
    }
    labels[i] = best;
  }
}

float dtw(const float *a, const float *b, int n, int m) {
  float *d = malloc(2 * (m + 1) * sizeof *d);
  for (int j = 0; j <= m; j++) d[j] = j ? INFINITY : 0;
  for (int i = 1; i <= n; i++) {
    float *row = d + i % 2 * (m + 1), *above = d + (i - 1) % 2 * (m + 1);
    row[0] = INFINITY;
    for (int j = 1; j <= m; j++)
      row[j] = fabsf(a[i - 1] - b[j - 1]) + fminf(above[j - 1], fminf(above[j], row[j - 1]));
  }
  const float distance = d[n % 2 * (m + 1) + m];
  free(d);
  return distance;
}
