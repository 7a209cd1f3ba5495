// One thread keeps all units busy. While piece n runs everywhere, it uploads piece n + 1. As each
// unit ends it is started again at once, and only then is piece n downloaded.

#include "batch.hpp"

#include <algorithm>

#include "lane.hpp"
#include "resident.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

// One argument for each parameter, with the scalars filled in and the sizes of buffers checked.
std::vector<Argument> checked_arguments(const Batch &batch) {
  std::vector<Argument> arguments;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    const olympus_parameter &parameter = batch.parameter(at);
    const olympus_argument &given = batch.arguments[at];
    arguments.push_back({parameter.argument, parameter.offset, nullptr, 0, {}});
    if (given.resident != nullptr) {
      given.resident->check_use(batch, at);
    } else if (parameter.role == OLYMPUS_SCALAR) {
      arguments.back().value = scalar_words(parameter, given, batch.jobs);
    } else {
      check_size(parameter, batch.jobs, given.host, given.bytes);
    }
  }
  return arguments;
}

void check_contents(const Batch &batch) {
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    const olympus_argument &given = batch.arguments[at];
    if (given.resident != nullptr || batch.parameter(at).role == OLYMPUS_SCALAR) continue;
    check_range(batch.parameter(at), given.host, given.bytes);
  }
}

// Comes before the run, which overwrites `inout` buffers.
void record_inputs(const Batch &batch, const std::vector<Argument> &checked) {
  const Kernel &kernel = batch.kernel;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    const olympus_argument &given = batch.arguments[at];
    if (given.resident != nullptr) continue;
    if (batch.parameter(at).role == OLYMPUS_SCALAR) {
      kernel.recorder.scalar(kernel.index, at, checked[at].value);
    } else if (is_loaded(batch.parameter(at))) {
      kernel.recorder.input(kernel.index, at, given.host, given.bytes);
    }
  }
}

void run_lanes(std::deque<Lane> &lanes) {
  std::vector<const Unit *> busy;
  for (const Lane &lane : lanes) busy.push_back(&lane.unit());
  const auto on_unfinished = [&](void (Lane::*step)()) {
    for (Lane &lane : lanes) {
      if (!lane.is_finished()) (lane.*step)();
    }
  };
  const auto is_finished = [](const Lane &lane) { return lane.is_finished(); };

  // Every lane plans before any allocates, so that all see the same free memory.
  for (Lane &lane : lanes) lane.plan(busy);
  on_unfinished(&Lane::allocate_slots);
  on_unfinished(&Lane::begin);
  while (!std::all_of(lanes.begin(), lanes.end(), is_finished)) {
    on_unfinished(&Lane::upload_ahead);
    on_unfinished(&Lane::finish_and_restart);
    on_unfinished(&Lane::download_and_advance);
  }
}

// Comes after the last download, so that a caller who expects false alarms has the outputs.
void report_suspects(const olympus_kernel &kernel, const std::deque<Lane> &lanes) {
  std::uint32_t suspects = 0;
  for (const Lane &lane : lanes) suspects |= lane.suspects();
  std::string names;
  for (std::uint32_t at = 0; at < kernel.monitored_count; ++at) {
    if (suspects >> at % 32 & 1) names += (names.empty() ? "" : ", ") + quoted(kernel.monitored[at]);
  }
  if (names.empty()) return;
  fail(OLYMPUS_SHARING_SUSPECTED,
       "the monitors of " + quoted(kernel.name) + " saw a possible sharing violation of " + names +
           "; `olympus sim --input` with this data names the edge, and says if it changes a result");
}

}  // namespace

Batch::Batch(Kernel &kernel, std::uint64_t jobs, const olympus_argument *arguments,
             std::uint64_t piece_bytes)
    : kernel(kernel), jobs(jobs), arguments(arguments), piece_bytes(piece_bytes), steps{jobs, false} {
  for (std::uint32_t at = 0; at < parameter_count(); ++at) {
    const olympus_parameter &own = parameters.emplace_back(sized(kernel.description, at, arguments));
    if (own.role != OLYMPUS_SCALAR || own.grain == 0) continue;
    steps = Steps::of(jobs, number_in(scalar_words(own, arguments[at])), own.grain);
  }
}

bool Batch::is_staged(std::uint32_t at) const {
  return repeats_each_job(parameter(at)) && arguments[at].resident == nullptr;
}

void Batch::check() const { checked_arguments(*this); }

std::vector<olympus_unit_status> Batch::run() const {
  std::vector<Argument> checked = checked_arguments(*this);
  check_contents(*this);
  Bindings residents(*this);
  const auto turn = kernel.acquire();
  record_inputs(*this, checked);
  const std::vector<Share> shares = kernel.split(steps.count);
  std::deque<Lane> lanes;
  for (std::size_t unit = 0; unit < shares.size(); ++unit) {
    if (shares[unit].jobs == 0) continue;
    residents.point(kernel.units[unit], checked);
    lanes.emplace_back(*this, unit, shares[unit], checked);
  }
  run_lanes(lanes);
  residents.commit();
  report_suspects(kernel.description, lanes);
  kernel.recorder.ran(kernel.index, jobs);

  std::vector<olympus_unit_status> statuses(kernel.description.unit_count);
  const auto place = [&](const Unit &unit) { return &unit.description() - kernel.description.units; };
  for (const Lane &lane : lanes) statuses[place(lane.unit())] = lane.status();
  for (const Unit &unit : kernel.units) statuses[place(unit)].present = 1;
  return statuses;
}

}  // namespace olympus::detail
