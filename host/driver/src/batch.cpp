// One thread keeps all units busy. While piece n runs everywhere, it uploads piece n + 1. As each
// unit ends it is started again at once, and only then is piece n downloaded.

#include "batch.hpp"

#include <algorithm>

#include "counted.hpp"
#include "packing.hpp"
#include "resident.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

// One unit's progress through its share.
class Lane {
 public:
  // `arguments` has the scalars' values and the resident buffers. This copies the other constants.
  Lane(const Batch &batch, std::size_t unit, Share share, std::vector<Argument> arguments)
      : batch_(batch), unit_(batch.kernel.units[unit]), share_(share), fixed_(std::move(arguments)) {
    for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
      const olympus_argument &given = batch.arguments[at];
      if (given.resident == nullptr && batch.parameter(at).role == OLYMPUS_CONST) {
        fixed_[at].memory = unit_.allocate(at, given.bytes);
        fixed_[at].memory->write(0, given.host, given.bytes);
      }
    }
  }

  const Unit &unit() const { return unit_; }
  const olympus_unit_status &status() const { return status_; }
  bool is_finished() const { return !exists(piece_); }

  void plan(const std::vector<const Unit *> &busy) {
    pieces_ = choose_pieces(batch_, unit_, share_.jobs, busy);
  }

  void allocate_slots() {
    slots_.assign(pieces_.slots, fixed_);
    for (std::uint32_t slot = 0; slot < pieces_.slots; ++slot) {
      for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
        if (!batch_.is_staged(at)) continue;
        const std::uint64_t bytes = jobs_of(slot) * card_job_bytes(batch_.parameter(at));
        slots_[slot][at].memory = unit_.allocate(at, bytes);
      }
    }
  }

  void begin() {
    upload(piece_);
    start(piece_);
  }

  void upload_ahead() {
    if (overlaps()) upload(piece_ + 1);
  }

  std::uint32_t suspects() const { return suspects_; }

  void finish_and_restart() {
    unit_.finish(status_);
    suspects_ |= unit_.suspects();
    if (overlaps()) start(piece_ + 1);
  }

  void download_and_advance() {
    download(piece_);
    ++piece_;
    if (pieces_.slots == 1 && !is_finished()) begin();
  }

 private:
  bool exists(std::uint64_t piece) const { return piece <= (share_.jobs - 1) / pieces_.jobs_each; }
  bool overlaps() const { return pieces_.slots == 2 && exists(piece_ + 1); }

  std::uint64_t jobs_of(std::uint64_t piece) const {
    return std::min(pieces_.jobs_each, share_.jobs - piece * pieces_.jobs_each);
  }

  std::uint64_t bytes_of(std::uint64_t piece, std::uint32_t at) const {
    return jobs_of(piece) * job_bytes(batch_.parameter(at));
  }

  char *host_of(std::uint64_t piece, std::uint32_t at) const {
    const std::uint64_t job = share_.first + piece * pieces_.jobs_each;
    return static_cast<char *>(batch_.arguments[at].host) + job * job_bytes(batch_.parameter(at));
  }

  const std::vector<Argument> &slot_of(std::uint64_t piece) const {
    return slots_[piece % pieces_.slots];
  }

  void upload(std::uint64_t piece) {
    for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
      if (!batch_.is_staged(at) || !is_loaded(batch_.parameter(at))) continue;
      Memory &memory = *slot_of(piece)[at].memory;
      write_jobs(batch_.parameter(at), memory, host_of(piece, at), bytes_of(piece, at));
    }
  }

  void download(std::uint64_t piece) {
    for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
      if (!batch_.is_staged(at) || !is_stored(batch_.parameter(at))) continue;
      const std::vector<Argument> &slot = slot_of(piece);
      if (batch_.parameter(at).counted) {
        read_counted(batch_.parameter(at), *slot[at].memory, *slot[at + 1].memory, jobs_of(piece),
                     host_of(piece, at));
      } else {
        read_jobs(batch_.parameter(at), *slot[at].memory, host_of(piece, at), bytes_of(piece, at));
      }
    }
  }

  void start(std::uint64_t piece) {
    std::vector<Argument> arguments = slot_of(piece);
    for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
      if (batch_.is_staged(at) || !repeats_each_job(batch_.parameter(at))) continue;
      arguments[at].memory_offset += piece * pieces_.jobs_each * card_job_bytes(batch_.parameter(at));
    }
    unit_.start(static_cast<std::uint32_t>(jobs_of(piece)), std::move(arguments));
  }

  const Batch &batch_;
  Unit &unit_;
  Share share_;
  // The arguments that are the same for every piece.
  std::vector<Argument> fixed_;
  Pieces pieces_{};
  std::vector<std::vector<Argument>> slots_;
  // The oldest piece whose outputs are not yet on the host.
  std::uint64_t piece_ = 0;
  olympus_unit_status status_{};
  std::uint32_t suspects_ = 0;
};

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
  const std::vector<Share> shares = kernel.split(jobs);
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
