/* Estimates and learns a variant's time, as its curve times the pace of its hardware.
 *
 * A run that is far from a firm estimate changes the pace, so one slow call re-ranks a variant at
 * all sizes. If other sizes then contradict that, the next such run changes only its own point. */

#ifndef OLYMPUS_TUNER_TIMING_H
#define OLYMPUS_TUNER_TIMING_H

#include "state.h"

/* Seconds. `likely` is negative if nothing is known. */
typedef struct olympus_span {
  double low, likely, high;
  int is_firm;   /* sizes like this one have been measured */
  int is_slowed; /* `low` hopes for the end of a slowdown */
} olympus_span;

static inline double olympus_predicted(const olympus_entry *entry, double size) {
  return entry->variant.seconds + entry->variant.seconds_per_item * size;
}

/* From one measurement: between a constant time and one in proportion to the size. */
static inline olympus_span olympus_span_from(const olympus_entry *entry, double known_size,
                                             double seconds, double size) {
  const double scaled = seconds * size / known_size, predicted = olympus_predicted(entry, known_size);
  olympus_span span = {olympus_least(seconds, scaled), 0, olympus_most(seconds, scaled), 0, 0};
  span.likely = predicted > 0 ? seconds * olympus_predicted(entry, size) / predicted : span.high;
  return span;
}

/* Beyond an end of the curve, along its slope there, which noise makes unsure over a short base. */
static inline olympus_span olympus_span_beyond(const olympus_entry *entry, double size) {
  const olympus_curve *curve = &entry->times;
  const int is_above = size > curve->points[0].size;
  const olympus_point *first = curve->points, *last = first + curve->count - 1;
  const olympus_point *end = is_above ? last : first, *other = end;
  while (is_above && other != first && other->size * 4 > end->size) --other;
  while (!is_above && other != last && other->size < end->size * 4) ++other;
  olympus_span span = olympus_span_from(entry, end->size, end->mean, size);
  const double base = is_above ? end->size - other->size : other->size - end->size;
  if (base < 0.3 * end->size) return span;
  const double slope = olympus_most(0, (end->mean - other->mean) / (end->size - other->size));
  const double way = size - end->size, along = end->mean + slope * way;
  const double doubt = 0.2 * olympus_most(end->mean, other->mean) / base * (is_above ? way : -way);
  span.likely = olympus_most(along, span.low);
  span.low = olympus_most(along - doubt, span.low);
  span.high = olympus_most(span.likely, olympus_least(along + doubt, span.high));
  /* It has grown faster than the size, and may go on as its square. */
  if (is_above && slope * end->size > 1.15 * end->mean) {
    span.high = olympus_most(span.high, end->mean * (size / end->size) * (size / end->size));
    span.likely = (span.likely + span.high) / 2;
  }
  return span;
}

/* At a pace of 1, for a curve that has points. */
static inline olympus_span olympus_span_on_curve(const olympus_entry *entry, double size) {
  const olympus_curve *curve = &entry->times;
  const uint32_t at = olympus_curve_place(curve, size);
  const olympus_point *nearest = olympus_curve_nearest(curve, size);
  const int is_firm = size < 2 * nearest->size && nearest->size < 2 * size;
  olympus_span span = {0, 0, 0, 0, 0};
  if (at == 0 || at == curve->count) {
    span = olympus_span_beyond(entry, size);
    if (!is_firm && entry->first_size > 0) {
      const double bound = entry->first_seconds * olympus_most(1, size / entry->first_size);
      span.high = olympus_least(span.high, bound);
      span.likely = olympus_least(span.likely, bound);
      span.low = olympus_least(span.low, bound);
    }
  } else {
    const olympus_point *below = &curve->points[at - 1], *above = below + 1;
    const double share = size / above->size;
    span.likely = below->mean + (above->mean - below->mean) * (size - below->size) / (above->size - below->size);
    span.low = span.high = span.likely;
    /* Across a gap, the time may grow as fast as the square of the size. */
    if (!is_firm) span.low = olympus_least(span.low, olympus_most(below->mean, above->mean * share * share));
  }
  span.is_firm = is_firm;
  return span;
}

static inline int olympus_was_faster(const olympus_point *point, double pace) {
  return point->usual > 0 && 1.6 * point->usual < pace * point->mean;
}

static inline olympus_span olympus_span_of(const olympus_tuner *tuner, const olympus_entry *entry,
                                           double size) {
  const olympus_health *health = olympus_health_of(tuner, entry);
  olympus_span span = {0, -1, 0, 0, 0};
  double best_pace = health->calm;
  if (entry->times.count > 0) {
    span = olympus_span_on_curve(entry, size);
    const olympus_point *nearest = olympus_curve_nearest(&entry->times, size);
    if (olympus_was_faster(nearest, best_pace)) best_pace = nearest->usual / nearest->mean;
  } else if (entry->runs > 0) {
    span = olympus_span_from(entry, entry->first_size, entry->first_seconds, size);
    span.low = 0;
  } else if (olympus_predicted(entry, size) > 0) {
    span.likely = span.high = olympus_predicted(entry, size);
    span.low = span.likely / 4;
  } else {
    return span;
  }
  span.is_slowed = health->pace > best_pace;
  span.low *= olympus_least(health->pace, best_pace);
  span.likely *= health->pace;
  span.high *= health->pace;
  return span;
}

/* The runs after a jump that refine it, and within which another jump may contradict it. */
enum { OLYMPUS_SETTLING_RUNS = 8 };

static inline void olympus_pace_jump(olympus_tuner *tuner, uint32_t variant, double size, double ratio) {
  olympus_health *health = olympus_health_of(tuner, tuner->entries[variant]);
  if (health->runs_since_jump < OLYMPUS_SETTLING_RUNS && health->jumped_up != (ratio > 1)) {
    if (health->jump_variant != variant || health->jump_octave != olympus_octave(size)) {
      tuner->entries[health->jump_variant]->blamed |= (uint64_t)1 << health->jump_octave;
    }
    health->calm = health->calm_before_jump;
  }
  health->calm_before_jump = health->calm;
  health->pace *= ratio;
  if (health->pace < 1.3 * health->calm && health->pace > health->calm / 1.3) health->pace = health->calm;
  health->calm = olympus_least(health->calm, health->pace);
  health->probes = health->runs_since_jump = 0;
  health->jump_variant = variant;
  health->jump_octave = olympus_octave(size);
  health->jumped_up = ratio > 1;
}

/* With a `memory` of 1, these sizes take the new time at once. */
static inline void olympus_time_note(olympus_entry *entry, double pace, double size, double seconds,
                                     double memory) {
  olympus_point *point = olympus_curve_point(&entry->times, size);
  if (point == NULL) return;
  olympus_point_learn(point, size, seconds / pace, memory);
  const double now = pace * point->mean;
  if (point->usual == 0 || (point->count >= 3 && now < point->usual)) point->usual = now;
}

/* Whether the run was too far from its estimate to be noise, and has been learned as a jump. */
static inline int olympus_time_jumped(olympus_tuner *tuner, uint32_t variant, double size, double seconds) {
  olympus_entry *entry = tuner->entries[variant];
  olympus_health *health = olympus_health_of(tuner, entry);
  if (entry->times.count == 0) return 0;
  const olympus_span span = olympus_span_on_curve(entry, size);
  const double own = seconds / health->pace, ratio = own / span.likely, slack = 1.4 + 3 * entry->noise;
  const int is_slower = own > slack * span.high, is_faster = own * slack < span.low;
  const int is_slowed = health->pace > health->calm;
  const uint64_t octave = (uint64_t)1 << olympus_octave(size);
  if (!span.is_firm) return 0;
  if (is_slower || is_faster) {
    const olympus_point *nearest = olympus_curve_nearest(&entry->times, size);
    if ((entry->blamed & octave) != 0 || (is_faster && !is_slowed && olympus_was_faster(nearest, health->pace))) {
      olympus_time_note(entry, health->pace, size, seconds, 1);
      health->probes = 0;
    } else {
      olympus_pace_jump(tuner, variant, size, ratio);
    }
    return 1;
  }
  entry->noise += (olympus_least(0.5, olympus_most(ratio, 1 / ratio) - 1) - entry->noise) / 16;
  if (health->runs_since_jump >= OLYMPUS_SETTLING_RUNS) {
    entry->blamed &= ~octave;
    return 0;
  }
  health->runs_since_jump += 1;
  if (is_slowed) health->pace *= 1 + (ratio - 1) / (health->runs_since_jump + 1);
  return is_slowed;
}

static inline void olympus_time_learn(olympus_tuner *tuner, uint32_t variant, double size, double seconds) {
  olympus_entry *entry = tuner->entries[variant];
  if (entry->runs++ == 0) {
    entry->first_size = size;
    entry->first_seconds = seconds / olympus_health_of(tuner, entry)->pace;
  } else if (!olympus_time_jumped(tuner, variant, size, seconds)) {
    olympus_time_note(entry, olympus_health_of(tuner, entry)->pace, size, seconds, 6);
  }
}

#endif
