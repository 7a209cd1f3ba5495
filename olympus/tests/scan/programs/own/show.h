#ifndef SHOW_H
#define SHOW_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef __cplusplus
#define real float
#endif
#define PI 3.14159265358979

/* Data without a pattern. */
static inline double sample(int at) { return sin(1.0 + 0.37 * at * at); }

#define FILL(array, count, first) \
  for (int at = 0; at < (count); at++) (array)[at] = sample(at + (first))
#define SHOW(name, array, count) \
  for (int at = 0; at < (count); at++) printf("%s %.6f\n", name, (double)(array)[at])

#endif
