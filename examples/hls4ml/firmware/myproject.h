#ifndef MYPROJECT_H_
#define MYPROJECT_H_

#include "defines.h"

void myproject(
    input_t features[N_INPUT_1_1],
    result_t layer3_out[N_LAYER_2]
);

#endif
