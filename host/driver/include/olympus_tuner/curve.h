/* What one figure of one variant has been, by the size of the input: a point for each half octave. */

#ifndef OLYMPUS_TUNER_CURVE_H
#define OLYMPUS_TUNER_CURVE_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct olympus_point {
  double size;
  double mean;
  double variance;
  double count;
  double usual; /* of a time: the least that its mean has been, pace included; or 0 */
} olympus_point;

/* In order of size. */
typedef struct olympus_curve {
  olympus_point *points;
  uint32_t count;
} olympus_curve;

static inline double olympus_least(double a, double b) { return a < b ? a : b; }
static inline double olympus_most(double a, double b) { return a > b ? a : b; }
static inline int olympus_is_finite(double value) { return value > -1e300 && value < 1e300; }

/* From the exponent and the first bit of the fraction. */
static inline uint32_t olympus_half_octave(double size) {
  uint64_t bits;
  memcpy(&bits, &size, sizeof bits);
  return (uint32_t)(bits >> 51);
}

/* Sizes that are 2^64 apart share one. */
static inline uint32_t olympus_octave(double size) { return olympus_half_octave(size) / 2 % 64; }

/* The place of the first point that is not below `size`. */
static inline uint32_t olympus_curve_place(const olympus_curve *curve, double size) {
  uint32_t low = 0, high = curve->count;
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    if (curve->points[middle].size < size) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/* Of a curve that has points. */
static inline olympus_point *olympus_curve_nearest(const olympus_curve *curve, double size) {
  const uint32_t at = olympus_curve_place(curve, size);
  if (at == 0) return curve->points;
  olympus_point *below = &curve->points[at - 1];
  return at == curve->count || size * size < below[0].size * below[1].size ? below : below + 1;
}

/* On the line between its neighbours, and level beyond the ends. */
static inline olympus_point olympus_curve_at(const olympus_curve *curve, double size) {
  const uint32_t at = olympus_curve_place(curve, size);
  if (at == 0) return curve->points[0];
  olympus_point point = curve->points[at - 1];
  if (at == curve->count) return point;
  const olympus_point *above = &curve->points[at];
  const double way = (size - point.size) / (above->size - point.size);
  point.mean += way * (above->mean - point.mean);
  point.variance += way * (above->variance - point.variance);
  return point;
}

/* The point for this size, which is made if need be. Null if there is no memory. */
static inline olympus_point *olympus_curve_point(olympus_curve *curve, double size) {
  const uint32_t at = olympus_curve_place(curve, size), own = olympus_half_octave(size);
  olympus_point *points = curve->points;
  if (at < curve->count && olympus_half_octave(points[at].size) == own) return &points[at];
  if (at > 0 && olympus_half_octave(points[at - 1].size) == own) return &points[at - 1];
  points = (olympus_point *)realloc(points, (curve->count + 1) * sizeof *points);
  if (points == NULL) return NULL;
  memmove(points + at + 1, points + at, (curve->count - at) * sizeof *points);
  memset(points + at, 0, sizeof *points);
  points[at].size = size;
  curve->points = points;
  curve->count += 1;
  return points + at;
}

/* A running mean over about the last `memory` values. The size moves too, so a line stays a line. */
static inline void olympus_point_learn(olympus_point *point, double size, double value, double memory) {
  point->count = olympus_least(point->count + 1, memory);
  const double weight = 1 / point->count, miss = value - point->mean;
  point->size += weight * (size - point->size);
  point->mean += weight * miss;
  point->variance = (1 - weight) * (point->variance + weight * miss * miss);
}

#endif
