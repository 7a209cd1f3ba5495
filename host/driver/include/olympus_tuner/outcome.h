/* Learns from how a variant's run ended, and decides whether the call is over. */

#ifndef OLYMPUS_TUNER_OUTCOME_H
#define OLYMPUS_TUNER_OUTCOME_H

#include "choice.h"

OLYMPUS_TUNER_API const char *olympus_tuner_report(olympus_tuner *tuner, olympus_choice *call,
                                                   const char *figure, double value) {
  uint32_t number;
  pthread_mutex_lock(&tuner->turn);
  const char *error = olympus_figure_number(tuner, figure, &number);
  pthread_mutex_unlock(&tuner->turn);
  if (error != NULL) return error;
  if (tuner->figures[number].source != OLYMPUS_REPORTED) return "this figure comes from the clock";
  if (!olympus_is_finite(value)) return "a figure must be a finite number";
  call->figures[number] = value;
  call->reported |= (uint32_t)1 << number;
  return NULL;
}

/* Whether these are the first figures at about this size. */
static inline int olympus_figures_learn(olympus_entry *entry, const olympus_choice *call, double size) {
  int is_first = 0;
  for (uint32_t at = 0; at < OLYMPUS_MOST_FIGURES; ++at) {
    if ((call->reported >> at & 1) == 0) continue;
    olympus_point *point = olympus_curve_point(&entry->series[at].reported, size);
    if (point == NULL) continue;
    is_first |= point->count == 0;
    olympus_point_learn(point, size, call->figures[at], 16);
  }
  return is_first;
}

/* Whether the result broke a constraint that a variant which has not had this call may meet. */
static inline int olympus_can_do_better(const olympus_tuner *tuner, const olympus_choice *call) {
  for (uint32_t at = 0; at < tuner->constraint_count; ++at) {
    const olympus_rule *rule = &tuner->constraints[at];
    if ((call->reported >> rule->figure & 1) == 0 || olympus_meets(rule, call->figures[rule->figure])) continue;
    olympus_candidate best;
    int untried;
    olympus_find_best(tuner, call, olympus_group_for(tuner, call->features), &best, &untried);
    return untried >= 0 || (best.variant >= 0 && !best.is_down && best.score.places[at] == -HUGE_VAL);
  }
  return 0;
}

static inline void olympus_health_learn(olympus_health *health, int succeeded, double size, double seconds) {
  if (!succeeded) {
    if (!health->works_below || size < health->failed_size) {
      health->works_below = 0;
      health->failed_size = size;
    }
    health->failures += health->failures < OLYMPUS_MOST_PATIENCE;
    health->failure_seconds = seconds;
  } else if (size >= health->failed_size) {
    health->failures = 0;
    health->works_below = 0;
  } else if (health->failures > 0 && !health->works_below) {
    health->failures = 1;
    health->works_below = 1;
  }
}

/* The credit of its size pays first. A debt is left to the credit that all sizes earn. */
static inline void olympus_trial_pay(olympus_entry *entry, double size, double cost) {
  double *own = &entry->credit_at[olympus_octave(size)];
  entry->credit -= olympus_most(0, cost - *own);
  *own = olympus_most(0, *own - cost);
}

OLYMPUS_TUNER_API void olympus_tuner_end(olympus_tuner *tuner, olympus_choice *call, int succeeded,
                                         double seconds) {
  if (call->variant >= tuner->count) return;
  const double size = olympus_usable_size(call->size);
  /* A coarse clock may show no time, and one that was set back less than none. */
  seconds = seconds > 1e-12 ? olympus_least(seconds, 1e12) : 1e-12;
  pthread_mutex_lock(&tuner->turn);
  olympus_entry *entry = tuner->entries[call->variant];
  olympus_health *health = olympus_health_of(tuner, entry);
  const olympus_span expected = olympus_span_of(tuner, entry, size);
  const int is_probe = call->is_trial && expected.is_slowed;
  /* A trial that only confirms a loss at a known size says nothing of the sizes that it may win. */
  const int settles_hope = !call->is_trial || !expected.is_firm || expected.low < call->best_seconds || tuner->score != NULL;
  const int was_down = olympus_is_down(health, size);
  for (uint32_t at = entry->leader; at < tuner->count; ++at) {
    if (tuner->entries[at]->leader != entry->leader) continue;
    if (at == call->variant || !succeeded) call->spent[at / 64] |= (uint64_t)1 << at % 64;
    if ((at == call->variant && settles_hope) || !succeeded || is_probe) tuner->entries[at]->hope = 0;
  }
  olympus_health_learn(health, succeeded, size, seconds);
  call->succeeded = succeeded != 0;
  if (succeeded) {
    health->probes += is_probe && health->probes < OLYMPUS_MOST_PATIENCE;
    olympus_time_learn(tuner, call->variant, size, seconds);
    tuner->usual_seconds += (seconds - tuner->usual_seconds) / 16;
    const int was_a_guess = olympus_figures_learn(entry, call, size) || call->is_trial;
    call->is_over = !(was_a_guess && olympus_can_do_better(tuner, call));
    if (call->is_trial && call->best_seconds > 0 && !was_down) {
      const double loss = call->is_over ? seconds - call->best_seconds : seconds;
      olympus_trial_pay(entry, size, olympus_most(loss, call->best_seconds / 4));
    }
  }
  pthread_mutex_unlock(&tuner->turn);
}

#endif
