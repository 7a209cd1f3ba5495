// A share runs whole if it is small. Otherwise it gets two slots if its banks hold two steps, and
// one slot if they hold only one.

#include <algorithm>

#include "batch.hpp"

namespace olympus::detail {
namespace {

// What one unit's staged buffers ask of one bank.
struct Demand {
  std::uint64_t buffers = 0;
  std::uint64_t step_bytes = 0;
};

Demand demand_on(const Bank &bank, const Batch &batch, const Unit &unit) {
  Demand demand;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    if (!batch.is_staged(at) || &unit.bank_of(at) != &bank) continue;
    const std::uint64_t bytes = batch.steps.card_bytes(batch.parameter(at));
    // Tags add a 256th, and the last one may need a page more.
    const bool has_tags = batch.parameter(at).protection != OLYMPUS_UNPROTECTED;
    demand.buffers += 1 + has_tags;
    demand.step_bytes += bytes + (has_tags ? (bytes + 255) / 256 : 0);
  }
  return demand;
}

// The bank's free pages are divided equally among the units that use it.
std::uint64_t steps_in_one_slot(const Bank &bank, const Batch &batch, const Unit &unit,
                               const std::vector<const Unit *> &busy, std::uint32_t slots) {
  std::uint64_t users = 0;
  for (const Unit *other : busy) users += demand_on(bank, batch, *other).buffers != 0;
  const Demand demand = demand_on(bank, batch, unit);
  const std::uint64_t pages = bank.free_bytes / page_bytes / users / slots;
  // Rounded up to pages one by one, the buffers take less than one more page each.
  if (pages < demand.buffers) return 0;
  const std::uint64_t steps = (pages - demand.buffers + 1) * page_bytes / demand.step_bytes;
  // The last grain may be all but twice as large.
  return steps - (batch.steps.are_grains && steps != 0);
}

// Pieces must be multiples of this, so that each starts on a bus word of the resident buffers.
std::uint64_t least_steps(const Batch &batch, const Unit &unit) {
  std::uint64_t least = 1;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    if (batch.is_staged(at) || !repeats_each_job(batch.parameter(at))) continue;
    const std::uint64_t bytes = batch.steps.card_bytes(batch.parameter(at));
    const std::uint64_t word =
        batch.parameter(at).is_direct ? registers::slot_alignment : unit.master_of(at).word_bytes;
    while (least * bytes % word != 0) least *= 2;
  }
  return least;
}

}  // namespace

Pieces choose_pieces(const Batch &batch, const Unit &unit, std::uint64_t steps,
                     const std::vector<const Unit *> &busy) {
  // The jobs register has 32 bits.
  std::uint64_t in_one = UINT32_MAX, in_each_of_two = UINT32_MAX, staged_bytes = 0;
  const Bank *fullest = nullptr;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    if (!batch.is_staged(at)) continue;
    const Bank &bank = unit.bank_of(at);
    const std::uint64_t room = steps_in_one_slot(bank, batch, unit, busy, 1);
    if (room <= in_one) fullest = &bank;
    in_one = std::min(in_one, room);
    in_each_of_two = std::min(in_each_of_two, steps_in_one_slot(bank, batch, unit, busy, 2));
    staged_bytes += batch.steps.card_bytes(batch.parameter(at));
  }

  const std::uint64_t least = least_steps(batch, unit);
  const std::uint64_t preferred =
      staged_bytes == 0 ? steps : std::max(least, batch.piece_bytes / staged_bytes);
  if (steps <= std::min(in_one, preferred)) return {steps, 1};
  if (in_each_of_two >= least) return {std::min(in_each_of_two, preferred) / least * least, 2};
  if (in_one >= least) return {std::min(in_one, preferred) / least * least, 1};

  const std::uint64_t needed = std::min(least, steps) * demand_on(*fullest, batch, unit).step_bytes;
  fail(OLYMPUS_OUT_OF_MEMORY, "the smallest run of unit " + quoted(unit.description().instance) +
                                  " needs " + std::to_string(needed) + " bytes, but " +
                                  fullest->name + " has " + std::to_string(fullest->free_bytes) +
                                  " free for all its units");
}

}  // namespace olympus::detail
