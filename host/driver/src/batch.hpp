// Runs a batch: every unit takes its share, in pieces that fit its banks.

#pragma once

#include "steps.hpp"

namespace olympus::detail {

struct Batch {
  // Fails if a scalar makes no length.
  Batch(Kernel &kernel, std::uint64_t jobs, const olympus_argument *arguments,
        std::uint64_t piece_bytes);

  Kernel &kernel;
  std::uint64_t jobs;
  // One for each parameter.
  const olympus_argument *arguments;
  std::uint64_t piece_bytes;
  // With the elements that each has in this batch.
  std::vector<olympus_parameter> parameters;
  Steps steps;

  std::uint32_t parameter_count() const { return kernel.description.parameter_count; }
  const olympus_parameter &parameter(std::uint32_t at) const { return parameters[at]; }
  Extent extent(std::uint32_t at, Share share) const { return steps.extent(parameters[at], share); }

  // Whether this parameter's jobs pass through device memory that is borrowed for the batch.
  bool is_staged(std::uint32_t at) const;

  // Refuses wrong sizes, types and scalars, without a look at the contents of any buffer.
  void check() const;

  // Returns a status for each unit in the plan.
  std::vector<olympus_unit_status> run() const;
};

// How one unit's share is cut up.
struct Pieces {
  std::uint64_t steps_each;
  // With two, one piece is copied while another is computed.
  std::uint32_t slots;
};

// Chooses the pieces for `unit`, which shares its banks with all the `busy` units.
Pieces choose_pieces(const Batch &batch, const Unit &unit, std::uint64_t steps,
                     const std::vector<const Unit *> &busy);

}  // namespace olympus::detail
