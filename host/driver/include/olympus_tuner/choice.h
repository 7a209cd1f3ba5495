/* Chooses the variant for a call.
 *
 * The best variant runs, unless another is due for a trial. That is one of which nothing is known;
 * one whose hope, the time that it might have saved while it was passed over, has outgrown what a
 * trial may lose; or a plain loser that has saved up enough of the share for exploration.
 * After a slowdown or a failure, the k-th trial needs k times the hope. The time lost in trials and
 * the time lost by noticing a recovery late then both grow only as the root of the trouble's length. */

#ifndef OLYMPUS_TUNER_CHOICE_H
#define OLYMPUS_TUNER_CHOICE_H

#include "goal.h"

/* So that a recovery is noticed in bounded time. */
enum { OLYMPUS_MOST_PATIENCE = 256 };

typedef struct olympus_candidate {
  int variant; /* or -1 */
  int is_down;
  double seconds;
  olympus_score score;
} olympus_candidate;

static inline int olympus_is_open(const olympus_tuner *tuner, const olympus_choice *call, uint32_t group,
                                  uint32_t variant) {
  return tuner->entries[variant]->group == group && (call->spent[variant / 64] >> variant % 64 & 1) == 0;
}

static inline int olympus_is_down(const olympus_health *health, double size) {
  return health->failures > 0 && !(health->works_below && size < health->failed_size);
}

/* The best of those that work, if any do. `untried` is the first that lacks a figure and has not run. */
static inline void olympus_find_best(const olympus_tuner *tuner, const olympus_choice *call, uint32_t group,
                                     olympus_candidate *best, int *untried) {
  const double size = olympus_usable_size(call->size);
  best->variant = *untried = -1;
  best->is_down = 1;
  best->seconds = -1;
  for (uint32_t at = 0; at < tuner->count; ++at) {
    if (!olympus_is_open(tuner, call, group, at)) continue;
    const olympus_entry *entry = tuner->entries[at];
    const int is_down = olympus_is_down(olympus_health_of(tuner, entry), size);
    const double seconds = olympus_span_of(tuner, entry, size).likely;
    olympus_score score;
    olympus_score_of(tuner, entry, size, seconds, &score);
    if (*untried < 0 && entry->runs == 0 && !is_down && olympus_is_unknown(tuner, &score)) *untried = (int)at;
    if (best->variant >= 0 && is_down > best->is_down) continue;
    if (best->variant >= 0 && is_down == best->is_down && !olympus_is_better(tuner, &score, &best->score)) continue;
    best->variant = (int)at;
    best->is_down = is_down;
    best->seconds = seconds;
    memcpy(best->score.places, score.places, (tuner->constraint_count + 1) * sizeof(double));
  }
}

/* Whether it is expected to break a constraint that time has no part in, and `best` is not. */
static inline int olympus_is_unfit(const olympus_tuner *tuner, const olympus_score *score,
                                   const olympus_score *best) {
  for (uint32_t at = 0; at < tuner->constraint_count; ++at) {
    const int is_reported = tuner->figures[tuner->constraints[at].figure].source == OLYMPUS_REPORTED;
    if (is_reported && score->places[at] > best->places[at]) return 1;
  }
  return 0;
}

/* Whether a trial would report all such figures, so that a bad result can be replaced. */
static inline int olympus_is_watched(const olympus_tuner *tuner, const olympus_entry *entry,
                                     const olympus_score *score, const olympus_score *best) {
  for (uint32_t at = 0; at < tuner->constraint_count; ++at) {
    const uint32_t figure = tuner->constraints[at].figure;
    if (tuner->figures[figure].source != OLYMPUS_REPORTED || score->places[at] <= best->places[at]) continue;
    if (entry->series[figure].reported.count == 0) return 0;
  }
  return 1;
}

/* Adds this call to a loser's hope and credit, and says whether they pay for a trial. */
static inline int olympus_is_due(const olympus_tuner *tuner, olympus_entry *entry, double size,
                                 const olympus_candidate *best, uint32_t losers) {
  const olympus_health *health = olympus_health_of(tuner, entry);
  olympus_span span = olympus_span_of(tuner, entry, size);
  olympus_score score;
  olympus_score_of(tuner, entry, size, span.likely < 0 ? -1 : span.low, &score);
  const int is_new = entry->runs == 0 && olympus_is_unknown(tuner, &score);
  const int may_win = is_new || olympus_is_better(tuner, &score, &best->score);
  const int is_unfit = !is_new && olympus_is_unfit(tuner, &score, &best->score);
  if (is_unfit && !olympus_is_watched(tuner, entry, &score, &best->score)) return 0;
  if (span.likely < 0) span.likely = span.high = best->seconds;
  /* Under a goal of the user's, a better score need not be a shorter time. */
  const double least_gain = tuner->score != NULL ? best->seconds / 4 : 0;
  if (may_win) entry->hope += olympus_most(best->seconds - span.low, least_gain);

  const double loss = span.high - best->seconds;
  if (olympus_is_down(health, size)) {
    const double cost = olympus_most(health->failure_seconds, tuner->usual_seconds / 4);
    const double patience = 2 * olympus_least(health->failures, OLYMPUS_MOST_PATIENCE);
    return may_win && entry->hope >= patience * olympus_most(cost, loss);
  }
  if (tuner->exploration == 0) return 0;
  const int is_slowed_evenly = health->pace > health->calm && entry->blamed == 0 && health->probes % 8 != 7;
  const int tells_of_all_sizes = entry->runs == 1 || (span.is_firm && is_slowed_evenly);
  if (!is_unfit && entry->hope > 0 && (may_win || tells_of_all_sizes)) {
    /* At a size that is far from those measured, `high` is seldom near the truth. */
    const double floor_seconds = entry->runs == 1 ? entry->first_seconds : span.low;
    const int is_far = !span.is_firm && span.high > 4 * floor_seconds;
    const double patience = span.is_slowed ? 1.5 * (health->probes + 1) : is_far ? 0.125 : 0.5;
    if (entry->hope >= patience * olympus_most(loss, span.is_slowed ? best->seconds / 8 : 0)) return 1;
  }
  /* A step beyond its largest size is the cheap way to learn of those far beyond. */
  const olympus_curve *times = &entry->times;
  const int is_a_step = times->count > 0 && size > 3 * times->points[times->count - 1].size;
  if (!is_unfit && is_a_step && !span.is_slowed && entry->hope > olympus_most(loss, 0) / 2) return 1;
  const double earned = tuner->exploration / 2 * best->seconds / losers;
  const double price = is_unfit ? span.high : olympus_most(loss, best->seconds / 4);
  entry->credit += earned;
  entry->credit_at[olympus_octave(size)] += earned;
  return entry->credit + entry->credit_at[olympus_octave(size)] >= price;
}

static inline int olympus_find_trial(const olympus_tuner *tuner, const olympus_choice *call, uint32_t group,
                                     const olympus_candidate *best) {
  int trial = -1;
  for (uint32_t at = 0; at < tuner->count; ++at) {
    if ((int)at == best->variant || !olympus_is_open(tuner, call, group, at)) continue;
    const double size = olympus_usable_size(call->size);
    if (olympus_is_due(tuner, tuner->entries[at], size, best, tuner->count - 1) && trial < 0) trial = (int)at;
  }
  return trial;
}

/* Whether it is predicted to meet the goal, and so has its first run before any other is tried. */
static inline int olympus_is_promising(const olympus_tuner *tuner, const olympus_candidate *best) {
  if (best->variant < 0 || best->is_down || tuner->entries[best->variant]->runs > 0) return 0;
  for (uint32_t at = 0; at < tuner->constraint_count; ++at) {
    if (best->score.places[at] != -HUGE_VAL) return 0;
  }
  return !olympus_is_unknown(tuner, &best->score);
}

OLYMPUS_TUNER_API int olympus_tuner_next(olympus_tuner *tuner, olympus_choice *call) {
  if (call->is_over) return 0;
  pthread_mutex_lock(&tuner->turn);
  const uint32_t group = olympus_group_for(tuner, call->features);
  olympus_candidate best;
  int trial;
  olympus_find_best(tuner, call, group, &best, &trial);
  const int is_first = call->best_seconds == 0, has_result = call->succeeded;
  if (olympus_is_promising(tuner, &best)) {
    trial = -1;
  } else if (trial < 0 && is_first && best.seconds > 0 && !best.is_down) {
    trial = olympus_find_trial(tuner, call, group, &best);
  }
  pthread_mutex_unlock(&tuner->turn);
  if (has_result && best.is_down) best.variant = -1;
  call->is_over = best.variant < 0;
  if (call->is_over) return 0;
  call->is_trial = trial >= 0;
  call->variant = (uint32_t)(trial >= 0 ? trial : best.variant);
  call->best_seconds = best.seconds > 0 ? best.seconds : -1;
  call->succeeded = 0;
  call->reported = 0;
  return 1;
}

OLYMPUS_TUNER_API int olympus_tuner_best(olympus_tuner *tuner, double size, const double *features) {
  olympus_choice call;
  olympus_candidate best;
  int untried;
  memset(&call, 0, sizeof call);
  call.size = size;
  pthread_mutex_lock(&tuner->turn);
  olympus_find_best(tuner, &call, olympus_group_for(tuner, features), &best, &untried);
  pthread_mutex_unlock(&tuner->turn);
  return best.variant;
}

#endif
