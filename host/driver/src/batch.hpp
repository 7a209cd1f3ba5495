// Runs a batch: every unit takes its share, in pieces that fit its banks.

#pragma once

#include "device.hpp"

namespace olympus::detail {

struct Batch {
  Kernel &kernel;
  std::uint64_t jobs;
  // One for each parameter.
  const olympus_argument *arguments;
  std::uint64_t piece_bytes;

  std::uint32_t parameter_count() const { return kernel.description.parameter_count; }
  const olympus_parameter &parameter(std::uint32_t at) const {
    return kernel.description.parameters[at];
  }

  // Whether this parameter's jobs pass through device memory that is borrowed for the batch.
  bool is_staged(std::uint32_t at) const;

  // Refuses wrong sizes, types and scalars, without a look at the contents of any buffer.
  void check() const;

  // Returns a status for each unit in the plan.
  std::vector<olympus_unit_status> run() const;
};

// How one unit's share is cut up.
struct Pieces {
  std::uint64_t jobs_each;
  // With two, one piece is copied while another is computed.
  std::uint32_t slots;
};

// Chooses the pieces for `unit`, which shares its banks with all the `busy` units.
Pieces choose_pieces(const Batch &batch, const Unit &unit, std::uint64_t jobs,
                     const std::vector<const Unit *> &busy);

}  // namespace olympus::detail
