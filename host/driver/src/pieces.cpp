// A share runs whole if it is small. Otherwise it gets two slots if its banks hold two jobs, and
// one slot if they hold only one.

#include <algorithm>

#include "batch.hpp"
#include "packing.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

// What one unit's staged buffers ask of one bank.
struct Demand {
  std::uint64_t buffers = 0;
  std::uint64_t job_bytes = 0;
};

Demand demand_on(const Bank &bank, const Batch &batch, const Unit &unit) {
  Demand demand;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    if (!batch.is_staged(at) || &unit.bank_of(at) != &bank) continue;
    const std::uint64_t bytes = card_job_bytes(batch.parameter(at));
    // Tags add a 256th, and the last one may need a page more.
    const bool has_tags = batch.parameter(at).protection != OLYMPUS_UNPROTECTED;
    demand.buffers += 1 + has_tags;
    demand.job_bytes += bytes + (has_tags ? (bytes + 255) / 256 : 0);
  }
  return demand;
}

// The bank's free pages are divided equally among the units that use it.
std::uint64_t jobs_in_one_slot(const Bank &bank, const Batch &batch, const Unit &unit,
                               const std::vector<const Unit *> &busy, std::uint32_t slots) {
  std::uint64_t users = 0;
  for (const Unit *other : busy) users += demand_on(bank, batch, *other).buffers != 0;
  const Demand demand = demand_on(bank, batch, unit);
  const std::uint64_t pages = bank.free_bytes / page_bytes / users / slots;
  // Rounded up to pages one by one, the buffers take less than one more page each.
  if (pages < demand.buffers) return 0;
  return (pages - demand.buffers + 1) * page_bytes / demand.job_bytes;
}

// Pieces must be multiples of this, so that each starts on a bus word of the resident buffers.
std::uint64_t jobs_per_step(const Batch &batch, const Unit &unit) {
  std::uint64_t step = 1;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    if (batch.is_staged(at) || !repeats_each_job(batch.parameter(at))) continue;
    const std::uint64_t bytes = card_job_bytes(batch.parameter(at));
    while (step * bytes % unit.master_of(at).word_bytes != 0) step *= 2;
  }
  return step;
}

}  // namespace

Pieces choose_pieces(const Batch &batch, const Unit &unit, std::uint64_t jobs,
                     const std::vector<const Unit *> &busy) {
  // The jobs register has 32 bits.
  std::uint64_t in_one = UINT32_MAX, in_each_of_two = UINT32_MAX, staged_job_bytes = 0;
  const Bank *fullest = nullptr;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    if (!batch.is_staged(at)) continue;
    const Bank &bank = unit.bank_of(at);
    const std::uint64_t room = jobs_in_one_slot(bank, batch, unit, busy, 1);
    if (room <= in_one) fullest = &bank;
    in_one = std::min(in_one, room);
    in_each_of_two = std::min(in_each_of_two, jobs_in_one_slot(bank, batch, unit, busy, 2));
    staged_job_bytes += card_job_bytes(batch.parameter(at));
  }

  const std::uint64_t step = jobs_per_step(batch, unit);
  const std::uint64_t preferred =
      staged_job_bytes == 0 ? jobs : std::max(step, batch.piece_bytes / staged_job_bytes);
  if (jobs <= std::min(in_one, preferred)) return {jobs, 1};
  if (in_each_of_two >= step) return {std::min(in_each_of_two, preferred) / step * step, 2};
  if (in_one >= step) return {std::min(in_one, preferred) / step * step, 1};

  const std::uint64_t least = std::min(step, jobs) * demand_on(*fullest, batch, unit).job_bytes;
  fail(OLYMPUS_OUT_OF_MEMORY, "the smallest run of unit " + quoted(unit.description().instance) +
                                  " needs " + std::to_string(least) + " bytes, but " +
                                  fullest->name + " has " + std::to_string(fullest->free_bytes) +
                                  " free for all its units");
}

}  // namespace olympus::detail
