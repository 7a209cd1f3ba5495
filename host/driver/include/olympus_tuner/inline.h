/* The whole tuner as static functions, for a C99 or C++ program that does not link the driver. */

#ifndef OLYMPUS_TUNER_INLINE_H
#define OLYMPUS_TUNER_INLINE_H

#ifdef OLYMPUS_TUNER_H
#error "include olympus_tuner/inline.h before olympus_tuner.h, or in its place"
#endif

#define OLYMPUS_TUNER_API static inline

#include "outcome.h"
#include "setup.h"
#include "store.h"

#endif
