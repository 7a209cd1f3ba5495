// Batches as steps of a device's schedule: run at once, or started and waited for later.

#pragma once

#include "device.hpp"

// The handle of a started batch. It needs nothing of its device.
struct olympus_call {
  std::shared_ptr<olympus::detail::Outcome> outcome;
  std::vector<olympus_unit_status> units;
};

namespace olympus::detail {

std::vector<olympus_unit_status> run_batch(Device &device, Kernel &kernel, std::uint64_t jobs,
                                           const olympus_argument *arguments);

// Checks all but the contents of buffers, which earlier calls may have yet to write.
std::unique_ptr<olympus_call> start_batch(Device &device, Kernel &kernel, std::uint64_t jobs,
                                          const olympus_argument *arguments);

}  // namespace olympus::detail
