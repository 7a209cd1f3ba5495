// Copies between the host's plain arrays and the card's, which may be bit-dense or direct.
//
// A dense job holds its elements back to back, the first in the lowest bits, and ends on a byte.
// A direct job is followed by zeros, up to a boundary that no word of a core can cross.

#pragma once

#include <cstdint>

#include "parts.hpp"
#include "registers.hpp"

namespace olympus::detail {

// The size on the card of one job of a buffer, or of all of a constant.
inline std::uint64_t card_job_bytes(const olympus_parameter &parameter) {
  if (parameter.dense_bits != 0) return (parameter.elements * parameter.dense_bits + 7) / 8;
  const std::uint64_t bytes = parameter.elements * parameter.element_bytes;
  if (!parameter.is_direct) return bytes;
  return (bytes - (bytes != 0)) / registers::slot_alignment * registers::slot_alignment +
         registers::slot_alignment;
}

// `bytes` of host memory, a whole number of jobs, go to the start of `memory` or come from there.
inline void write_jobs(const olympus_parameter &parameter, Memory &memory, const char *host,
                       std::uint64_t bytes) {
  if (parameter.is_direct) return part(write_direct)(parameter, memory, host, bytes);
  if (parameter.dense_bits == 0) return memory.write(0, host, bytes);
  part(write_dense)(parameter, memory, host, bytes);
}

inline void read_jobs(const olympus_parameter &parameter, Memory &memory, char *host,
                      std::uint64_t bytes) {
  if (parameter.is_direct) return part(read_direct)(parameter, memory, host, bytes);
  if (parameter.dense_bits == 0) return memory.read(0, host, bytes);
  part(read_dense)(parameter, memory, host, bytes);
}

}  // namespace olympus::detail
