#include "lane.hpp"

#include <algorithm>

#include "counted.hpp"

namespace olympus::detail {
namespace {

// Tells the unit the length of a buffer that has one.
void add_length(const Extent &extent, std::vector<Argument> &arguments) {
  const olympus_parameter &own = extent.parameter;
  const std::uint64_t each = own.is_direct ? job_bytes(own) : own.elements;
  arguments.push_back({own.length_argument, own.length_offset, nullptr, 0, words_of(each)});
  if (own.is_direct || !is_loaded(own)) return;
  arguments.push_back(
      {own.length_argument + 1, own.length_offset + 8, nullptr, 0, words_of(each * extent.jobs)});
}

}  // namespace

Lane::Lane(const Batch &batch, std::size_t unit, Share share, std::vector<Argument> arguments)
    : batch_(batch), unit_(batch.kernel.units[unit]), share_(share), fixed_(std::move(arguments)) {
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    const olympus_argument &given = batch.arguments[at];
    const olympus_parameter &parameter = batch.parameter(at);
    if (given.resident != nullptr || parameter.role != OLYMPUS_CONST) continue;
    fixed_[at].memory = unit_.allocate(at, card_job_bytes(parameter));
    write_jobs(parameter, *fixed_[at].memory, static_cast<const char *>(given.host), given.bytes);
  }
}

void Lane::plan(const std::vector<const Unit *> &busy) {
  pieces_ = choose_pieces(batch_, unit_, share_.jobs, busy);
}

void Lane::allocate_slots() {
  slots_.assign(pieces_.slots, fixed_);
  // What is left over can make the last piece the largest.
  const std::uint64_t last = (share_.jobs - 1) / pieces_.steps_each;
  for (std::uint32_t slot = 0; slot < pieces_.slots; ++slot) {
    const std::uint64_t also = last % pieces_.slots == slot ? last : slot;
    for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
      if (!batch_.is_staged(at)) continue;
      const auto bytes = [&](std::uint64_t piece) { return batch_.extent(at, steps_of(piece)).card_bytes(); };
      slots_[slot][at].memory = unit_.allocate(at, std::max(bytes(slot), bytes(also)));
    }
  }
}

void Lane::begin() {
  upload(piece_);
  start(piece_);
}

void Lane::upload_ahead() {
  if (overlaps()) upload(piece_ + 1);
}

void Lane::finish_and_restart() {
  unit_.finish(status_);
  suspects_ |= unit_.suspects();
  if (overlaps()) start(piece_ + 1);
}

void Lane::download_and_advance() {
  download(piece_);
  ++piece_;
  if (pieces_.slots == 1 && !is_finished()) begin();
}

Share Lane::steps_of(std::uint64_t piece) const {
  const std::uint64_t before = piece * pieces_.steps_each;
  return {share_.first + before, std::min(pieces_.steps_each, share_.jobs - before)};
}

char *Lane::host_of(std::uint32_t at, const Extent &extent) const {
  return static_cast<char *>(batch_.arguments[at].host) + extent.first * extent.parameter.element_bytes;
}

void Lane::upload(std::uint64_t piece) {
  for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
    if (!batch_.is_staged(at)) continue;
    const Extent extent = batch_.extent(at, steps_of(piece));
    Memory &memory = *slot_of(piece)[at].memory;
    if (is_loaded(extent.parameter)) {
      write_jobs(extent.parameter, memory, host_of(at, extent), extent.host_bytes());
    } else if (extent.parameter.is_direct) {
      // What the core does not write would be whatever an earlier user left there.
      write_zeros(memory, 0, extent.card_bytes());
    }
  }
}

void Lane::download(std::uint64_t piece) {
  for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
    if (!batch_.is_staged(at) || !is_stored(batch_.parameter(at))) continue;
    const Extent extent = batch_.extent(at, steps_of(piece));
    const std::vector<Argument> &slot = slot_of(piece);
    if (extent.parameter.counted) {
      read_counted(extent.parameter, *slot[at].memory, *slot[at + 1].memory, extent.jobs,
                   host_of(at, extent));
    } else {
      read_jobs(extent.parameter, *slot[at].memory, host_of(at, extent), extent.host_bytes());
    }
  }
}

void Lane::start(std::uint64_t piece) {
  const Share steps = steps_of(piece);
  std::vector<Argument> arguments = slot_of(piece);
  std::uint64_t unplanned_elements = 0;
  for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
    const olympus_parameter &parameter = batch_.parameter(at);
    if (repeats_each_job(parameter) && !batch_.is_staged(at)) {
      arguments[at].memory_offset += (steps.first - share_.first) * batch_.steps.card_bytes(parameter);
    }
    if (parameter.length != nullptr) {
      const Extent extent = batch_.extent(at, steps);
      add_length(extent, arguments);
      unplanned_elements += extent.end() - extent.first;
    } else if (batch_.steps.are_grains && parameter.grain != 0) {
      Words &value = arguments[at].value;
      std::copy_n(words_of(batch_.steps.portion(number_in(value), parameter.grain, steps)).begin(),
                  value.size(), value.begin());
    }
  }
  const auto jobs = static_cast<std::uint32_t>(batch_.steps.are_grains ? 1 : steps.jobs);
  unit_.start(jobs, std::move(arguments), unplanned_elements);
}

}  // namespace olympus::detail
