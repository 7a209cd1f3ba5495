/* Steps of k-means that also sum and count. */
#include "show.h"

static float distance(const float *a, const float *b, int width) {
  float sum = 0;
  for (int f = 0; f < width; f++) sum += (a[f] - b[f]) * (a[f] - b[f]);
  return sum;
}

static int nearest(const float *point, float **centres, int k, int width) {
  int best = 0;
  float least = distance(point, centres[0], width);
  for (int c = 1; c < k; c++) {
    float own = distance(point, centres[c], width);
    if (own < least) least = own, best = c;
  }
  return best;
}

int in_threads(float **points, int n, float **centres, int k, int width, int *labels) {
  int moved = 0;
#pragma omp parallel num_threads(2) \
    shared(points, centres)
  {
    int label;
#pragma omp for \
    reduction(+ : moved)
    for (int i = 0; i < n; i++) {
      label = nearest(points[i], centres, k, width);
      moved += labels[i] != label;
      labels[i] = label;
    }
  }
  return moved;
}

struct model { int k, width, *counts; float *centres, *sums; };

double with_sums(struct model *own, const float *x, int first, int end) {
  double inertia = 0;
  for (int i = first; i < end; i++) {
    int best = -1;
    float least = INFINITY;
    for (int c = 0; c < own->k; c++) {
      float sum = distance(x + i * own->width, own->centres + c * own->width, own->width);
      if (sum < least) least = sum, best = c;
    }
    inertia += least;
    own->counts[best]++;
    for (int f = 0; f < own->width; f++) own->sums[best * own->width + f] += x[i * own->width + f];
  }
  return inertia;
}

void clusters(void) {
  enum { N = 270, K = 35, WIDTH = 37 };
  static float x[N * WIDTH], centres[K * WIDTH], sums[K * WIDTH], *rows[N];
  static int labels[N], counts[K];
  FILL(x, N * WIDTH, 0);
  FILL(centres, K * WIDTH, 11000);
  for (int i = 0; i < N; i++) rows[i] = x + (N - 1 - i) * WIDTH;
  printf("in_threads %d\n", in_threads(rows + 4, 100, rows, 4, 3, labels));
  SHOW("labels", labels, 100);
  struct model own = {K, WIDTH, counts, centres, sums};
  printf("with_sums %.3f\n", with_sums(&own, x, 3, N));
  SHOW("counts", counts, K);
  /* The centres now move as the loop runs, so no winner is known beforehand. */
  own.sums = centres;
  printf("moving %.3f\n", with_sums(&own, x, 0, 40));
  SHOW("counts", counts, K);
}
