// Checks on what the caller passes, made before anything reaches the device.

#pragma once

#include <cstdint>

#include "failure.hpp"
#include "words.hpp"

namespace olympus::detail {

// The size of one job of a buffer, or of all of a constant or a scalar.
inline std::uint64_t job_bytes(const olympus_parameter &parameter) {
  return parameter.elements * parameter.element_bytes;
}

inline bool repeats_each_job(const olympus_parameter &parameter) {
  return parameter.role != OLYMPUS_CONST && parameter.role != OLYMPUS_SCALAR;
}

inline bool is_loaded(const olympus_parameter &parameter) { return parameter.role != OLYMPUS_OUT; }

inline bool is_stored(const olympus_parameter &parameter) {
  return parameter.role == OLYMPUS_OUT || parameter.role == OLYMPUS_INOUT;
}

// Fails if the size does not fit 64 bits.
std::uint64_t batch_bytes(const olympus_parameter &parameter, std::uint64_t jobs);

void check_size(const olympus_parameter &parameter, std::uint64_t jobs, const void *host,
                std::uint64_t bytes);

// Checks every element of a buffer that has a range, which is how scalars of each job arrive.
void check_range(const olympus_parameter &parameter, const void *host, std::uint64_t bytes);

// The register words of a scalar, or of its default, once checked.
Words scalar_words(const olympus_parameter &parameter, const olympus_argument &argument,
                   std::uint64_t jobs = 1);

}  // namespace olympus::detail
