/* What a tuner holds. */

#ifndef OLYMPUS_TUNER_STATE_H
#define OLYMPUS_TUNER_STATE_H

#include <pthread.h>

#include "../olympus_tuner.h"
#include "curve.h"

enum { OLYMPUS_MOST_FIGURES = 32, OLYMPUS_MOST_VARIANTS = 4096 };

typedef enum olympus_source { OLYMPUS_REPORTED, OLYMPUS_TIMED, OLYMPUS_RATED } olympus_source;

typedef struct olympus_figure {
  char *name;
  olympus_source source;
  double scale; /* its value for one second, or for one item a second */
} olympus_figure;

/* How a piece of hardware is doing now, whatever the size. */
typedef struct olympus_health {
  double pace;     /* multiplies the times on its variants' curves */
  double calm;     /* the pace when nothing slows it */
  uint32_t probes; /* trials that have found it still slow */
  /* The last sudden change of the pace */
  double calm_before_jump;
  uint32_t runs_since_jump, jump_variant, jump_octave;
  int jumped_up;
  /* The present failure */
  uint32_t failures;
  double failed_size, failure_seconds;
  int works_below; /* it has since run a smaller input */
} olympus_health;

typedef struct olympus_series {
  olympus_curve reported;
  int is_assumed;
  double mean, deviation;
} olympus_series;

typedef struct olympus_entry {
  olympus_variant variant;
  uint32_t leader; /* the first variant on its hardware, whose `health` is the one in use */
  olympus_health health;
  uint64_t runs;
  /* The first run may have included a start-up, so it is only a bound, and not on the curve. */
  double first_size, first_seconds;
  olympus_curve times;
  double noise;    /* the mean relative miss of its estimates */
  uint64_t blamed; /* octaves whose surprises did not hold for other sizes */
  double hope;     /* the seconds that it might have saved since it last ran */
  /* Seconds that it may lose in trials: at any size, and in each octave. */
  double credit, credit_at[64];
  olympus_series series[OLYMPUS_MOST_FIGURES];
  double features[OLYMPUS_MOST_FIGURES];
  uint32_t group; /* the first variant with the same features */
} olympus_entry;

typedef struct olympus_rule {
  uint32_t figure;
  olympus_comparison comparison;
  double value; /* a weight or a limit */
  double confidence;
} olympus_rule;

typedef enum olympus_match {
  OLYMPUS_MATCH_ANY,
  OLYMPUS_MATCH_AT_MOST,
  OLYMPUS_MATCH_AT_LEAST,
  OLYMPUS_MATCH_EQUAL
} olympus_match;

/* The smaller is the better, place by place: one for each constraint, and then the rank. */
typedef struct olympus_score {
  double places[OLYMPUS_MOST_FIGURES + 1];
} olympus_score;

struct olympus_tuner {
  pthread_mutex_t turn;
  olympus_entry **entries;
  uint32_t count;
  double exploration;
  double usual_seconds; /* of recent calls */
  olympus_figure figures[OLYMPUS_MOST_FIGURES];
  uint32_t figure_count;
  olympus_rule terms[OLYMPUS_MOST_FIGURES], constraints[OLYMPUS_MOST_FIGURES];
  uint32_t term_count, constraint_count;
  int is_product, maximizes;
  /* Null for the least time. As a pointer, it keeps libm out of programs that set no goal. */
  void (*score)(const olympus_tuner *, const olympus_entry *, double size, double seconds,
                olympus_score *);
  olympus_match matches[OLYMPUS_MOST_FIGURES];
  uint32_t feature_count;
  int normalizes_features;
};

static inline olympus_health *olympus_health_of(const olympus_tuner *tuner, const olympus_entry *entry) {
  return &tuner->entries[entry->leader]->health;
}

/* An empty input still takes time, and ratios of sizes must exist. */
static inline double olympus_usable_size(double size) {
  return size > 1e-30 ? olympus_least(size, 1e30) : 1e-30;
}

static inline char *olympus_copy_of(const char *text) {
  char *copy = (char *)malloc(strlen(text) + 1);
  return copy != NULL ? strcpy(copy, text) : NULL;
}

/* -1 if there is none of this name. */
static inline int olympus_figure_find(const olympus_tuner *tuner, const char *name) {
  for (uint32_t at = 0; name != NULL && at < tuner->figure_count; ++at) {
    if (strcmp(tuner->figures[at].name, name) == 0) return (int)at;
  }
  return -1;
}

/* Adds it if it is new. */
static inline const char *olympus_figure_number(olympus_tuner *tuner, const char *name, uint32_t *number) {
  const int found = olympus_figure_find(tuner, name);
  *number = found >= 0 ? (uint32_t)found : tuner->figure_count;
  if (found >= 0) return NULL;
  if (name == NULL || *name == '\0') return "a figure needs a name";
  if (*number == OLYMPUS_MOST_FIGURES) return "a tuner has at most 30 figures and knobs of your own";
  tuner->figures[*number].name = olympus_copy_of(name);
  if (tuner->figures[*number].name == NULL) return "out of memory";
  tuner->figure_count += 1;
  return NULL;
}

#endif
