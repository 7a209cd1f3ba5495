/* Fourier transforms that differ in layout, sign, scale and algorithm. */
#include <complex.h>

#include "show.h"

/* Pairs from index 1, with the sign as an argument. */
void from_one(float *data, unsigned long points, int sign) {
  for (unsigned long i = 0, j = 0; i < points; i++) {
    for (int part = 1; part <= 2 && i < j; part++) {
      float kept = data[2 * i + part];
      data[2 * i + part] = data[2 * j + part];
      data[2 * j + part] = kept;
    }
    unsigned long bit = points / 2;
    for (; bit && j & bit; bit /= 2) j ^= bit;
    j |= bit;
  }
  for (unsigned long half = 1; half < points; half *= 2)
    for (unsigned long k = 0; k < half; k++) {
      double c = cos(sign * PI * k / half), s = sin(sign * PI * k / half);
      for (float *a = data + 1 + 2 * k, *b = a + 2 * half; b < data + 2 * points; a += 4 * half, b += 4 * half) {
        float re = c * b[0] - s * b[1], im = c * b[1] + s * b[0];
        b[0] = a[0] - re, b[1] = a[1] - im, a[0] += re, a[1] += im;
      }
    }
}

/* Two arrays, the logarithm of the size, no sines, and a scale in one direction. */
int split(int is_forward, int stages, double *re, double *im) {
  int n = 1 << stages;
  double c = -1, s = 0;
  for (int i = 0; i < n; i++) {
    int j = 0;
    for (int bit = 0; bit < stages; bit++) j = 2 * j + (i >> bit & 1);
    if (i < j) {
      double x = re[i], y = im[i];
      re[i] = re[j], im[i] = im[j], re[j] = x, im[j] = y;
    }
  }
  for (int half = 1; half < n; half *= 2) {
    double u = 1, v = 0;
    for (int k = 0; k < half; k++) {
      for (int i = k; i < n; i += 2 * half) {
        double x = u * re[i + half] - v * im[i + half], y = u * im[i + half] + v * re[i + half];
        re[i + half] = re[i] - x, im[i + half] = im[i] - y, re[i] += x, im[i] += y;
      }
      double next = u * c - v * s;
      v = u * s + v * c, u = next;
    }
    s = (is_forward ? -1 : 1) * sqrt((1 - c) / 2), c = sqrt((1 + c) / 2);
  }
  for (int i = 0; i < n && is_forward; i++) re[i] /= n, im[i] /= n;
  return 1;
}

struct pair { double re, im; };
struct signal { int length; struct pair *values; };

void unitary(const struct signal *in, struct pair *out) {
  for (int k = 0; k < in->length; k++) {
    struct pair sum = {0, 0};
    for (int j = 0; j < in->length; j++) {
      double angle = -2 * PI * j * k / in->length;
      sum.re += in->values[j].re * cos(angle) - in->values[j].im * sin(angle);
      sum.im += in->values[j].re * sin(angle) + in->values[j].im * cos(angle);
    }
    out[k].re = sum.re / sqrt(in->length), out[k].im = sum.im / sqrt(in->length);
  }
}

void recursive(const double complex *x, double complex *y, int n, int step) {
  if (n == 1) {
    y[0] = x[0];
    return;
  }
  recursive(x, y, n / 2, 2 * step);
  recursive(x + step, y + n / 2, n / 2, 2 * step);
  for (int k = 0; k < n / 2; k++) {
    double complex odd = cexp(-2 * I * PI * k / n) * y[k + n / 2];
    y[k + n / 2] = y[k] - odd;
    y[k] += odd;
  }
}

void of_reals(const float *x, float *re, float *im, int n) {
  for (int k = 0; k <= n / 2; k++) {
    re[k] = im[k] = 0;
    for (int j = 0; j < n; j++) re[k] += x[j] * cos(2 * PI * j * k / n), im[k] -= x[j] * sin(2 * PI * j * k / n);
  }
}

void grid(float *image, int rows, int columns) {
  float *line = malloc(2 * rows * sizeof *line);
  for (int r = 0; r < rows; r++) from_one(image + 2 * r * columns - 1, columns, -1);
  for (int c = 0; c < 2 * columns; c += 2) {
    for (int i = 0; i < 2 * rows; i++) line[i] = image[i / 2 * 2 * columns + c + i % 2];
    from_one(line - 1, rows, -1);
    for (int i = 0; i < 2 * rows; i++) image[i / 2 * 2 * columns + c + i % 2] = line[i];
  }
  free(line);
}

void transforms(void) {
  static float x[257], re[32], im[32];
  static double u[64], v[64];
  static struct pair in[21], out[21];
  static double complex z[64], spectrum[32];
  FILL(x, 257, 0);
  from_one(x, 64, 1), from_one(x + 128, 32, -1);
  SHOW("from_one", x, 257);
  FILL(u, 64, 0);
  FILL(v, 64, 64);
  printf("%d\n", split(1, 5, u, v) + split(0, 5, u + 32, v + 32));
  SHOW("split", u, 64);
  SHOW("split", v, 64);
  for (int i = 0; i < 21; i++) in[i].re = sample(i), in[i].im = sample(i + 30);
  unitary(&(struct signal){21, in}, out);
  for (int i = 0; i < 21; i++) printf("unitary %.6f %.6f\n", out[i].re, out[i].im);
  for (int i = 0; i < 64; i++) z[i] = sample(i) + I * sample(i + 70);
  recursive(z, spectrum, 32, 1);
  for (int i = 0; i < 32; i++) printf("recursive %.6f %.6f\n", creal(spectrum[i]), cimag(spectrum[i]));
  FILL(x, 257, 5);
  of_reals(x, re, im, 45);
  SHOW("of_reals", re, 32);
  SHOW("of_reals", im, 32);
  grid(x + 1, 8, 16);
  SHOW("grid", x, 257);
}
