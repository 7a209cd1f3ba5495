// Outputs whose jobs may be short. A unit writes their elements with no gaps, and the length of
// each job to the next parameter. The host sees each job in its usual place, with zeros after it.

#pragma once

#include <cstring>

#include "backend.hpp"
#include "values.hpp"

namespace olympus::detail {

inline std::uint32_t word_at(const char *words, std::uint64_t index) {
  std::uint32_t word;
  std::memcpy(&word, words + sizeof word * index, sizeof word);
  return word;
}

// The size of a job whose length a unit has reported.
inline std::uint64_t counted_bytes(const olympus_parameter &parameter, std::uint32_t count) {
  if (count > parameter.elements) {
    fail(OLYMPUS_DEVICE_ERROR, "a job wrote more than " + std::to_string(parameter.elements) +
                                   " elements to " + quoted(parameter.name) +
                                   "; raise its " + (parameter.length != nullptr ? "`length`" : "`height`"));
  }
  return std::uint64_t{count} * parameter.element_bytes;
}

// Reads `jobs` jobs of the counted output `parameter`. Only the elements that exist are copied.
inline void read_counted(const olympus_parameter &parameter, Memory &elements, Memory &lengths,
                         std::uint64_t jobs, char *host) {
  std::vector<std::uint32_t> counts(jobs);
  lengths.read(0, counts.data(), jobs * sizeof counts[0]);
  std::uint64_t packed_bytes = 0;
  for (const std::uint32_t count : counts) packed_bytes += counted_bytes(parameter, count);
  if (packed_bytes != 0) elements.read(0, host, packed_bytes);
  // From the last job back, so that none is overwritten before it has moved.
  for (std::uint64_t job = jobs; job-- > 0;) {
    const std::uint64_t bytes = std::uint64_t{counts[job]} * parameter.element_bytes;
    char *place = host + job * job_bytes(parameter);
    packed_bytes -= bytes;
    std::memmove(place, host + packed_bytes, bytes);
    std::memset(place + bytes, 0, job_bytes(parameter) - bytes);
  }
}

}  // namespace olympus::detail
