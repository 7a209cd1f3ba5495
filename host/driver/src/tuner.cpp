// The tuner's functions, for programs that link the driver.

#include "olympus_tuner/outcome.h"
#include "olympus_tuner/setup.h"
#include "olympus_tuner/store.h"
