// The same in the standard library's types.
#include <complex>
#include <vector>

#include "show.h"

using Complex = std::complex<double>;

void in_vector(std::vector<Complex> &a, bool is_inverse) {
  int n = a.size();
  for (int length = n; length > 1; length /= 2)
    for (int i = 0; i < n; i += length)
      for (int j = 0; j < length / 2; j++) {
        Complex u = a[i + j], v = a[i + j + length / 2];
        a[i + j] = u + v;
        a[i + j + length / 2] = (u - v) * std::polar(1.0, (is_inverse ? 2 : -2) * PI * j / length);
      }
  for (int i = 1, j = 0; i < n; i++) {
    int bit = n >> 1;
    for (; j & bit; bit >>= 1) j ^= bit;
    j ^= bit;
    if (i < j) std::swap(a[i], a[j]);
  }
  if (is_inverse)
    for (Complex &x : a) x /= n;
}

struct Point { float x, y; int cluster; };

double in_plane(std::vector<Point> &points, const std::vector<Point> &centres, std::vector<int> &counts) {
  double inertia = 0;
  for (Point &point : points) {
    float least = 1e30f;
    int best = 0;
    for (size_t c = 0; c < centres.size(); c++) {
      float dx = point.x - centres[c].x, dy = point.y - centres[c].y, distance = dx * dx + dy * dy;
      if (distance < least) least = distance, best = c;
    }
    point.cluster = best;
    counts[best]++;
    inertia += least;
  }
  return inertia;
}

extern "C" void vectors() {
  std::vector<Complex> a;
  for (int i = 0; i < 32; i++) a.emplace_back(sample(i), sample(i + 40));
  for (bool is_inverse : {false, true}) {
    in_vector(a, is_inverse);
    for (Complex x : a) printf("in_vector %.6f %.6f\n", x.real(), x.imag());
  }
  std::vector<Point> points;
  for (int i = 0; i < 90; i++) points.push_back({float(sample(i)), float(sample(i + 99)), 0});
  std::vector<int> counts(5);
  printf("in_plane %.5f\n", in_plane(points, {points.begin(), points.begin() + 5}, counts));
  SHOW("in_plane", counts, 5);
}
