/* The tuner, which chooses for each call among variants that do the same work. It needs no device.
 *
 *   olympus_choice call = {0};
 *   call.size = n;
 *   while (olympus_tuner_next(tuner, &call)) {
 *     double start = now();
 *     int worked = variants[call.variant](data, n);
 *     olympus_tuner_end(tuner, &call, worked, now() - start);
 *   }
 *   if (!call.succeeded) ... every variant has failed
 *
 * Link the driver, or else include olympus_tuner/inline.h in place of this file and link nothing.
 * Start every structure from zero. Threads may share a tuner once it has its variants and its goal.
 * A function that returns `const char *` gives null, or else says what is wrong. */

#ifndef OLYMPUS_TUNER_H
#define OLYMPUS_TUNER_H

#include <stdint.h>

#ifndef OLYMPUS_TUNER_API
#define OLYMPUS_TUNER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct olympus_tuner olympus_tuner;

/* Null if there is no memory. */
OLYMPUS_TUNER_API olympus_tuner *olympus_tuner_create(void);

/* Accepts null. */
OLYMPUS_TUNER_API void olympus_tuner_free(olympus_tuner *tuner);

typedef struct olympus_variant {
  const char *name;
  /* A prediction, if there is one: seconds + seconds_per_item * size. */
  double seconds;
  double seconds_per_item;
  /* Variants that name the same hardware slow down, fail and recover together. May be null. */
  const char *hardware;
  const char *settings; /* any text, for olympus_tuner_variant to give back */
} olympus_variant;

/* Variants are numbered from 0 in the order in which they are added. There may be 4096. */
OLYMPUS_TUNER_API const char *olympus_tuner_add(olympus_tuner *tuner, const olympus_variant *variant);

/* Null beyond the last. */
OLYMPUS_TUNER_API const olympus_variant *olympus_tuner_variant(olympus_tuner *tuner, uint32_t variant);

/* The share of the time that goes into trying losers again. Default: 0.015. With 0, a variant is
 * tried only if nothing is known of it, or to see whether its failure is over. */
OLYMPUS_TUNER_API const char *olympus_tuner_set_exploration(olympus_tuner *tuner, double share);

/* A figure is `time` in seconds, `throughput` in items a second, or up to 30 of your own.
 * This gives one for a variant: the value of a knob, or what to assume until it is reported. */
OLYMPUS_TUNER_API const char *olympus_tuner_assume(olympus_tuner *tuner, uint32_t variant,
                                                   const char *figure, double mean, double deviation);

typedef enum olympus_comparison {
  OLYMPUS_AT_MOST,
  OLYMPUS_AT_LEAST,
  OLYMPUS_BELOW,
  OLYMPUS_ABOVE
} olympus_comparison;

typedef struct olympus_constraint {
  const char *figure;
  olympus_comparison comparison;
  double limit;
  double confidence; /* the deviations by which the mean is first moved to the bad side */
} olympus_constraint;

typedef struct olympus_term {
  const char *figure;
  double weight;
} olympus_term;

/* Constraints apply in order. One that would leave no variant leaves those that come closest. */
typedef struct olympus_goal {
  uint32_t term_count; /* up to 32. Default: the rank is `time` */
  const olympus_term *terms;
  int is_product; /* of each figure to the power of its weight; otherwise a weighted sum */
  int maximizes;
  uint32_t constraint_count; /* up to 32 */
  const olympus_constraint *constraints;
} olympus_goal;

/* Default: the least time. With olympus_tuner/inline.h, this function alone needs -lm. */
OLYMPUS_TUNER_API const char *olympus_tuner_set_goal(olympus_tuner *tuner, const olympus_goal *goal);

/* One call of the program's, through all the variants that it takes. */
typedef struct olympus_choice {
  double size;            /* of the input, in any unit that time grows with */
  const double *features; /* for mARGOt's operating points, in the order of margot.json; or null */
  uint32_t variant;       /* the one to run now, and afterwards the last that ran */
  int is_trial;           /* it is not expected to be the best */
  int succeeded;
  /* The rest is the tuner's. */
  int is_over;
  double best_seconds;
  uint32_t reported;
  double figures[32];
  uint64_t spent[64];
} olympus_choice;

/* Whether there is a variant to run. There is another after a failure, and after a trial whose
 * reported figures broke a constraint that another variant is expected to meet. */
OLYMPUS_TUNER_API int olympus_tuner_next(olympus_tuner *tuner, olympus_choice *call);

/* Notes a figure of the variant that is running. */
OLYMPUS_TUNER_API const char *olympus_tuner_report(olympus_tuner *tuner, olympus_choice *call,
                                                   const char *figure, double value);

OLYMPUS_TUNER_API void olympus_tuner_end(olympus_tuner *tuner, olympus_choice *call, int succeeded,
                                         double seconds);

/* The variant that meets the goal best by what is known now, or -1. It changes nothing. */
OLYMPUS_TUNER_API int olympus_tuner_best(olympus_tuner *tuner, double size, const double *features);

/* What a figure is expected to be, or NaN. */
OLYMPUS_TUNER_API double olympus_tuner_estimate(olympus_tuner *tuner, uint32_t variant,
                                                const char *figure, double size);

/* What was learned, by the names of variants and figures. Loading skips variants that this tuner
 * lacks, and changes nothing if it fails. Saving replaces the file whole or not at all. */
OLYMPUS_TUNER_API const char *olympus_tuner_save(olympus_tuner *tuner, const char *path);
OLYMPUS_TUNER_API const char *olympus_tuner_load(olympus_tuner *tuner, const char *path);

#ifdef __cplusplus
}
#endif

#endif
