// Between real numbers and elements of fixed point or of several lanes.

#pragma once

#include <cstdint>

#include "olympus.h"

namespace olympus::detail {

void encode(const olympus_parameter &parameter, const double *numbers, std::uint64_t count,
            unsigned char *elements);
void decode(const olympus_parameter &parameter, const unsigned char *elements, std::uint64_t count,
            double *numbers);

}  // namespace olympus::detail
