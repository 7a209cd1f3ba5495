/* Makes a tuner, and gives it its variants and its goal. */

#ifndef OLYMPUS_TUNER_SETUP_H
#define OLYMPUS_TUNER_SETUP_H

#include "goal.h"

static inline void olympus_entry_free(olympus_entry *entry) {
  free((void *)entry->variant.name);
  free((void *)entry->variant.hardware);
  free((void *)entry->variant.settings);
  free(entry->times.points);
  for (uint32_t at = 0; at < OLYMPUS_MOST_FIGURES; ++at) free(entry->series[at].reported.points);
  free(entry);
}

OLYMPUS_TUNER_API void olympus_tuner_free(olympus_tuner *tuner) {
  if (tuner == NULL) return;
  for (uint32_t at = 0; at < tuner->count; ++at) olympus_entry_free(tuner->entries[at]);
  for (uint32_t at = 0; at < tuner->figure_count; ++at) free(tuner->figures[at].name);
  pthread_mutex_destroy(&tuner->turn);
  free(tuner->entries);
  free(tuner);
}

OLYMPUS_TUNER_API olympus_tuner *olympus_tuner_create(void) {
  olympus_tuner *tuner = (olympus_tuner *)calloc(1, sizeof *tuner);
  uint32_t timed, rated;
  if (tuner == NULL) return NULL;
  pthread_mutex_init(&tuner->turn, NULL);
  if (olympus_figure_number(tuner, "time", &timed) || olympus_figure_number(tuner, "throughput", &rated)) {
    olympus_tuner_free(tuner);
    return NULL;
  }
  tuner->figures[timed].source = OLYMPUS_TIMED;
  tuner->figures[rated].source = OLYMPUS_RATED;
  tuner->figures[timed].scale = tuner->figures[rated].scale = 1;
  tuner->exploration = 0.015;
  return tuner;
}

/* -1 if there is none of this name. */
static inline int olympus_variant_find(const olympus_tuner *tuner, const char *name) {
  for (uint32_t at = 0; at < tuner->count; ++at) {
    if (strcmp(tuner->entries[at]->variant.name, name) == 0) return (int)at;
  }
  return -1;
}

OLYMPUS_TUNER_API const char *olympus_tuner_add(olympus_tuner *tuner, const olympus_variant *variant) {
  if (variant->name == NULL || *variant->name == '\0') return "a variant needs a name";
  if (olympus_variant_find(tuner, variant->name) >= 0) return "two variants have the same name";
  if (tuner->count == OLYMPUS_MOST_VARIANTS) return "a tuner has at most 4096 variants";
  const double lesser = olympus_least(variant->seconds, variant->seconds_per_item);
  if (lesser < 0 || !olympus_is_finite(variant->seconds + variant->seconds_per_item)) {
    return "a predicted time must be finite and not negative";
  }
  olympus_entry **entries = (olympus_entry **)realloc(tuner->entries, (tuner->count + 1) * sizeof *entries);
  if (entries == NULL) return "out of memory";
  tuner->entries = entries;
  olympus_entry *entry = (olympus_entry *)calloc(1, sizeof *entry);
  if (entry == NULL) return "out of memory";
  olympus_variant *own = &entry->variant;
  *own = *variant;
  own->name = olympus_copy_of(variant->name);
  own->hardware = olympus_copy_of(variant->hardware != NULL ? variant->hardware : "");
  own->settings = olympus_copy_of(variant->settings != NULL ? variant->settings : "");
  if (own->name == NULL || own->hardware == NULL || own->settings == NULL) {
    olympus_entry_free(entry);
    return "out of memory";
  }
  entry->health.pace = entry->health.calm = 1;
  entry->health.runs_since_jump = OLYMPUS_SETTLING_RUNS;
  entry->leader = *own->hardware != '\0' ? 0 : tuner->count;
  entries[tuner->count++] = entry;
  while (strcmp(entries[entry->leader]->variant.hardware, own->hardware) != 0) entry->leader += 1;
  return NULL;
}

OLYMPUS_TUNER_API const olympus_variant *olympus_tuner_variant(olympus_tuner *tuner, uint32_t variant) {
  return variant < tuner->count ? &tuner->entries[variant]->variant : NULL;
}

OLYMPUS_TUNER_API const char *olympus_tuner_set_exploration(olympus_tuner *tuner, double share) {
  if (!(share >= 0 && share <= 1)) return "the share for exploration must be from 0 to 1";
  tuner->exploration = share;
  return NULL;
}

OLYMPUS_TUNER_API const char *olympus_tuner_assume(olympus_tuner *tuner, uint32_t variant,
                                                   const char *figure, double mean, double deviation) {
  uint32_t number;
  if (variant >= tuner->count) return "there is no variant of this number";
  if (!olympus_is_finite(mean) || !olympus_is_finite(deviation) || deviation < 0) {
    return "a figure must be a finite number, and its deviation not negative";
  }
  const char *error = olympus_figure_number(tuner, figure, &number);
  if (error != NULL) return error;
  olympus_entry *entry = tuner->entries[variant];
  entry->series[number].is_assumed = 1;
  entry->series[number].mean = mean;
  entry->series[number].deviation = deviation;
  /* Trials are paid for in time, whatever the goal. */
  const olympus_figure *known = &tuner->figures[number];
  if (mean > 0 && olympus_predicted(entry, 1) == 0) {
    if (known->source == OLYMPUS_TIMED) entry->variant.seconds = mean / known->scale;
    if (known->source == OLYMPUS_RATED) entry->variant.seconds_per_item = known->scale / mean;
  }
  return NULL;
}

static inline const char *olympus_goal_rules(olympus_tuner *tuner, const olympus_goal *goal,
                                             olympus_rule *terms, olympus_rule *constraints) {
  if (goal->term_count > OLYMPUS_MOST_FIGURES || goal->constraint_count > OLYMPUS_MOST_FIGURES) {
    return "a goal has at most 32 terms and 32 constraints";
  }
  const char *error = NULL;
  terms[0].value = 1;
  for (uint32_t at = 0; at < goal->term_count && error == NULL; ++at) {
    terms[at].value = goal->terms[at].weight;
    if (!olympus_is_finite(terms[at].value)) return "a weight must be a finite number";
    error = olympus_figure_number(tuner, goal->terms[at].figure, &terms[at].figure);
  }
  for (uint32_t at = 0; at < goal->constraint_count && error == NULL; ++at) {
    const olympus_constraint *given = &goal->constraints[at];
    if (!olympus_is_finite(given->limit) || !olympus_is_finite(given->confidence)) {
      return "a constraint's limit and confidence must be finite numbers";
    }
    constraints[at].comparison = given->comparison;
    constraints[at].value = given->limit;
    constraints[at].confidence = given->confidence;
    error = olympus_figure_number(tuner, given->figure, &constraints[at].figure);
  }
  return error;
}

OLYMPUS_TUNER_API const char *olympus_tuner_set_goal(olympus_tuner *tuner, const olympus_goal *goal) {
  olympus_rule terms[OLYMPUS_MOST_FIGURES], constraints[OLYMPUS_MOST_FIGURES];
  memset(terms, 0, sizeof terms);
  memset(constraints, 0, sizeof constraints);
  pthread_mutex_lock(&tuner->turn);
  const char *error = olympus_goal_rules(tuner, goal, terms, constraints);
  if (error == NULL) {
    memcpy(tuner->terms, terms, sizeof terms);
    memcpy(tuner->constraints, constraints, sizeof constraints);
    tuner->term_count = goal->term_count > 0 ? goal->term_count : 1;
    tuner->constraint_count = goal->constraint_count;
    tuner->is_product = goal->is_product;
    tuner->maximizes = goal->maximizes;
    tuner->score = olympus_score_by_goal;
  }
  pthread_mutex_unlock(&tuner->turn);
  return error;
}

OLYMPUS_TUNER_API double olympus_tuner_estimate(olympus_tuner *tuner, uint32_t variant,
                                                const char *figure, double size) {
  double mean = NAN;
  pthread_mutex_lock(&tuner->turn);
  const int number = olympus_figure_find(tuner, figure);
  if (variant < tuner->count && number >= 0) {
    const olympus_entry *entry = tuner->entries[variant];
    olympus_point value;
    size = olympus_usable_size(size);
    const double seconds = olympus_span_of(tuner, entry, size).likely;
    if (olympus_figure_of(tuner, entry, (uint32_t)number, size, seconds, &value)) mean = value.mean;
  }
  pthread_mutex_unlock(&tuner->turn);
  return mean;
}

#endif
