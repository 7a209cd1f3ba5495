// Copies the jobs of a direct array, each of which starts on a boundary in the card's memory.

#include <algorithm>
#include <cstring>

#include "packing.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

// Jobs this large are worth a copy each. Smaller ones are gathered on the host.
constexpr std::uint64_t large_job_bytes = 1 << 16;

}  // namespace

void write_direct(const olympus_parameter &parameter, Memory &memory, const char *host,
                  std::uint64_t bytes) {
  if (bytes == 0) return;
  const std::uint64_t own = job_bytes(parameter), stride = card_job_bytes(parameter);
  if (own == stride) return memory.write(0, host, bytes);
  const std::uint64_t jobs = bytes / own;
  if (own >= large_job_bytes) {
    const char zeros[registers::slot_alignment] = {};
    for (std::uint64_t job = 0; job < jobs; ++job) {
      memory.write(job * stride, host + job * own, own);
      memory.write(job * stride + own, zeros, stride - own);
    }
    return;
  }
  std::vector<char> card(jobs * stride);
  for (std::uint64_t job = 0; job < jobs; ++job) std::memcpy(&card[job * stride], host + job * own, own);
  memory.write(0, card.data(), card.size());
}

void read_direct(const olympus_parameter &parameter, Memory &memory, char *host, std::uint64_t bytes) {
  if (bytes == 0) return;
  const std::uint64_t own = job_bytes(parameter), stride = card_job_bytes(parameter);
  if (own == stride || own == bytes) return memory.read(0, host, bytes);
  const std::uint64_t jobs = bytes / own;
  if (own >= large_job_bytes) {
    for (std::uint64_t job = 0; job < jobs; ++job) memory.read(job * stride, host + job * own, own);
    return;
  }
  std::vector<char> card(jobs * stride);
  memory.read(0, card.data(), card.size());
  for (std::uint64_t job = 0; job < jobs; ++job) std::memcpy(host + job * own, &card[job * stride], own);
}

}  // namespace olympus::detail
