/* Scores variants by the goal.
 *
 * Filtering by each constraint in turn, keeping the closest where none is left, and then ranking
 * is the same as comparing scores place by place. So any two variants can be compared alone. */

#ifndef OLYMPUS_TUNER_GOAL_H
#define OLYMPUS_TUNER_GOAL_H

#include <math.h>

#include "timing.h"

/* Whether anything is known of the figure. `seconds` is the variant's time, or negative. */
static inline int olympus_figure_of(const olympus_tuner *tuner, const olympus_entry *entry, uint32_t number,
                                    double size, double seconds, olympus_point *value) {
  const olympus_figure *figure = &tuner->figures[number];
  const olympus_series *series = &entry->series[number];
  const int is_timed = figure->source != OLYMPUS_REPORTED && seconds >= 0;
  if (is_timed && (entry->runs > 0 || !series->is_assumed)) {
    const int is_rate = figure->source == OLYMPUS_RATED;
    value->mean = figure->scale * (is_rate ? size / olympus_most(seconds, 1e-12) : seconds);
    value->variance = value->mean * value->mean * entry->noise * entry->noise;
  } else if (series->reported.count > 0) {
    *value = olympus_curve_at(&series->reported, size);
  } else {
    value->mean = series->mean;
    value->variance = series->deviation * series->deviation;
    return series->is_assumed;
  }
  return 1;
}

static inline int olympus_wants_less(const olympus_rule *rule) {
  return rule->comparison == OLYMPUS_AT_MOST || rule->comparison == OLYMPUS_BELOW;
}

static inline int olympus_meets(const olympus_rule *rule, double value) {
  if (value == rule->value) return rule->comparison == OLYMPUS_AT_MOST || rule->comparison == OLYMPUS_AT_LEAST;
  return olympus_wants_less(rule) ? value < rule->value : value > rule->value;
}

/* A constraint that is met scores minus infinity, and a figure that is unknown plus infinity. */
static inline void olympus_score_by_goal(const olympus_tuner *tuner, const olympus_entry *entry, double size,
                                         double seconds, olympus_score *score) {
  olympus_point value;
  for (uint32_t at = 0; at < tuner->constraint_count; ++at) {
    const olympus_rule *rule = &tuner->constraints[at];
    score->places[at] = HUGE_VAL;
    if (!olympus_figure_of(tuner, entry, rule->figure, size, seconds, &value)) continue;
    const double sign = olympus_wants_less(rule) ? 1 : -1;
    const double bound = value.mean + sign * rule->confidence * sqrt(value.variance);
    score->places[at] = olympus_meets(rule, bound) ? -HUGE_VAL : sign * bound;
  }
  double rank = tuner->is_product ? 1 : 0, *place = &score->places[tuner->constraint_count];
  *place = HUGE_VAL;
  for (uint32_t at = 0; at < tuner->term_count; ++at) {
    const olympus_rule *term = &tuner->terms[at];
    if (!olympus_figure_of(tuner, entry, term->figure, size, seconds, &value)) return;
    rank = tuner->is_product ? rank * pow(value.mean, term->value) : rank + value.mean * term->value;
  }
  if (!isnan(rank)) *place = tuner->maximizes ? -rank : rank;
}

static inline void olympus_score_of(const olympus_tuner *tuner, const olympus_entry *entry, double size,
                                    double seconds, olympus_score *score) {
  if (tuner->score != NULL) {
    tuner->score(tuner, entry, size, seconds, score);
  } else {
    score->places[0] = seconds >= 0 ? seconds : HUGE_VAL;
  }
}

static inline int olympus_is_better(const olympus_tuner *tuner, const olympus_score *a, const olympus_score *b) {
  uint32_t at = 0;
  while (at < tuner->constraint_count && a->places[at] == b->places[at]) ++at;
  return a->places[at] < b->places[at];
}

static inline int olympus_is_unknown(const olympus_tuner *tuner, const olympus_score *score) {
  for (uint32_t at = 0; at <= tuner->constraint_count; ++at) {
    if (score->places[at] == HUGE_VAL) return 1;
  }
  return 0;
}

static inline int olympus_features_match(const olympus_tuner *tuner, const double *own, const double *input) {
  for (uint32_t at = 0; at < tuner->feature_count; ++at) {
    const olympus_match match = tuner->matches[at];
    if (own[at] > input[at] && (match == OLYMPUS_MATCH_AT_MOST || match == OLYMPUS_MATCH_EQUAL)) return 0;
    if (own[at] < input[at] && (match == OLYMPUS_MATCH_AT_LEAST || match == OLYMPUS_MATCH_EQUAL)) return 0;
  }
  return 1;
}

/* A normalised distance scales each feature by its range over these three. */
static inline int olympus_is_nearer(const olympus_tuner *tuner, const double *a, const double *b,
                                    const double *input) {
  const int a_matches = olympus_features_match(tuner, a, input);
  if (a_matches != olympus_features_match(tuner, b, input)) return a_matches;
  double from_a = 0, from_b = 0;
  for (uint32_t at = 0; at < tuner->feature_count; ++at) {
    const double range = olympus_most(input[at], olympus_most(a[at], b[at])) -
                         olympus_least(input[at], olympus_least(a[at], b[at]));
    const double unit = tuner->normalizes_features && range > 0 ? range : 1;
    from_a += (a[at] - input[at]) / unit * ((a[at] - input[at]) / unit);
    from_b += (b[at] - input[at]) / unit * ((b[at] - input[at]) / unit);
  }
  return from_a < from_b;
}

/* The variants to choose among are those whose features are nearest to the input's. */
static inline uint32_t olympus_group_for(const olympus_tuner *tuner, const double *features) {
  uint32_t nearest = 0;
  for (uint32_t at = 1; features != NULL && at < tuner->count; ++at) {
    const olympus_entry *entry = tuner->entries[at];
    if (entry->group != at) continue;
    if (olympus_is_nearer(tuner, entry->features, tuner->entries[nearest]->features, features)) nearest = at;
  }
  return nearest;
}

#endif
