#ifndef DEFINES_H_
#define DEFINES_H_

#include "ap_fixed.h"

#define N_INPUT_1_1 4
#define N_LAYER_2 3

typedef ap_fixed<16,6> input_t;
typedef ap_fixed<16,6> result_t;

#endif
