/* Variants for the tuner, from a plan's predictions or from mARGOt's files. These need the driver. */

#ifndef OLYMPUS_VARIANTS_H
#define OLYMPUS_VARIANTS_H

#include "olympus_plan.h"
#include "olympus_tuner.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The variant `fpga`, with the time that the plan predicts. Its size is the number of jobs. */
olympus_variant olympus_variant_of_kernel(const olympus_kernel *kernel);

typedef struct olympus_margot {
  const char *config; /* the path of margot.json */
  const char *points; /* that of the operating points. Default: all combinations of the knobs' values */
  const char *block;  /* Default: the first */
  const char *goal;   /* one of its `extra-functional_requirements`. Default: the first */
} olympus_margot;

/* Makes a tuner with a variant for each operating point. Its `settings` are the point's `knobs` and
 * `features` as JSON. Each knob is also a figure; that of a string is its place in `values`.
 * Gives null, or else a message that lasts until this thread calls the function again. */
const char *olympus_tuner_from_margot(const olympus_margot *files, olympus_tuner **tuner);

#ifdef __cplusplus
}
#endif

#endif
