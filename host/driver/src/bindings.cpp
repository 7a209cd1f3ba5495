#include "resident.hpp"
#include "values.hpp"

namespace olympus::detail {

std::vector<Need> needs_of(Kernel &kernel, std::uint32_t index, const olympus_parameter &parameter,
                           Steps steps) {
  std::vector<Need> needs;
  const std::vector<Share> shares = kernel.split(steps.count);
  for (std::size_t unit = 0; unit < shares.size(); ++unit) {
    if (shares[unit].jobs == 0 || parameter.elements == 0) continue;
    needs.push_back({steps.extent(parameter, shares[unit]), &kernel.units[unit], index});
  }
  return needs;
}

// Inputs come first, so that no output takes the room that the same batch reads.
Bindings::Bindings(const Batch &batch) : batch_(batch) {
  // A kernel that takes no work says so before anything is moved or recorded.
  batch.kernel.acquire();
  for (const bool outputs : {false, true}) {
    for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
      if (batch.arguments[at].resident && is_stored(batch.parameter(at)) == outputs) bind(at);
    }
  }
  for (const Bound &bound : bound_) {
    if (!is_stored(batch.parameter(bound.at))) continue;
    const std::lock_guard<std::mutex> lock(bound.resident->turn_);
    bound.resident->placement_.forget_copies();
    bound.resident->known_.reset();
    bound.resident->unsettled_ = &batch.kernel;
  }
}

void Bindings::bind(std::uint32_t at) {
  const olympus_parameter &parameter = batch_.parameter(at);
  Resident &resident = *batch_.arguments[at].resident;
  const std::lock_guard<std::mutex> lock(resident.turn_);
  if (is_loaded(parameter) && resident.spoilt_) throw *resident.spoilt_;
  resident.settle();

  Recorder &recorder = batch_.kernel.recorder;
  if (is_loaded(parameter) && (parameter.range != nullptr || recorder.is_on())) {
    const char *host = resident.contents().data();
    const std::uint64_t bytes = batch_bytes(parameter, batch_.jobs);
    check_range(parameter, host, bytes);
    recorder.input(batch_.kernel.index, at, host, bytes);
  }

  Rooms taken;
  for (const Bound &other : bound_) {
    if (other.resident != &resident || !is_stored(parameter)) continue;
    taken.insert(taken.end(), other.rooms.begin(), other.rooms.end());
  }
  Bound bound{&resident, at, needs_of(batch_.kernel, at, parameter, batch_.steps), {}};
  Placement &placement = resident.placement_;
  const bool takes_all = !bound.needs.empty() && bound.needs.back().end() == resident.elements_;
  // What a failed call left must not pass for a part of this one's results.
  if (resident.spoilt_ && takes_all) placement.forget_all();
  // A direct output keeps the elements that the core does not write.
  const bool is_kept = is_loaded(parameter) || parameter.is_direct;
  bound.rooms = is_kept ? placement.holding(bound.needs, taken) : placement.empty(bound.needs, taken);
  if (is_loaded(parameter) && takes_all) resident.home_ = bound.needs;
  bound_.push_back(std::move(bound));
}

void Bindings::point(Unit &unit, std::vector<Argument> &arguments) const {
  for (const Bound &bound : bound_) {
    // Even an array of no elements needs an address.
    if (bound.needs.empty()) {
      arguments[bound.at].memory = unit.allocate(bound.at, card_job_bytes(batch_.parameter(bound.at)));
    }
    for (std::size_t at = 0; at < bound.needs.size(); ++at) {
      if (bound.needs[at].unit != &unit) continue;
      arguments[bound.at].memory = bound.rooms[at]->memory();
      arguments[bound.at].memory_offset = bound.rooms[at]->offset_of(bound.needs[at].first);
    }
  }
}

void Bindings::commit() {
  for (const Bound &bound : bound_) {
    if (!is_stored(batch_.parameter(bound.at))) continue;
    const std::lock_guard<std::mutex> lock(bound.resident->turn_);
    bound.resident->written(bound.needs, bound.rooms);
  }
}

}  // namespace olympus::detail
