/* A C99 program that has the tuner from its headers, and links nothing. */

#include "olympus_tuner/inline.h"

int main(void) {
  olympus_tuner *tuner = olympus_tuner_create();
  olympus_variant variant = {0};
  variant.name = "slow";
  olympus_tuner_add(tuner, &variant);
  variant.name = "fast";
  olympus_tuner_add(tuner, &variant);
  for (int round = 0; round < 10; ++round) {
    olympus_choice call = {0};
    while (olympus_tuner_next(tuner, &call)) olympus_tuner_end(tuner, &call, 1, call.variant ? 1 : 3);
  }
  const int best = olympus_tuner_best(tuner, 0, NULL);
  olympus_tuner_free(tuner);
  return best != 1;
}
