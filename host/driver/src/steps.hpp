// The steps into which a batch may be divided among units and pieces.
//
// They are its jobs. But one large call of an element-wise kernel is divided into grains, of which
// the last also takes what is left over. Any row of grains runs as one smaller call.

#pragma once

#include "device.hpp"
#include "packing.hpp"
#include "values.hpp"

namespace olympus::detail {

// A parameter with the elements that it has for the scalars among `arguments`.
inline olympus_parameter sized(const olympus_kernel &kernel, std::uint32_t at,
                               const olympus_argument *arguments) {
  olympus_parameter parameter = kernel.parameters[at];
  if (parameter.length != nullptr) parameter.elements = part(length_of)(kernel, at, arguments);
  return parameter;
}

// What some consecutive steps take of a buffer. A constant is one job.
struct Extent {
  // With the elements of each of these jobs.
  olympus_parameter parameter;
  // In elements of the buffer.
  std::uint64_t first;
  std::uint64_t jobs;

  std::uint64_t end() const { return first + jobs * parameter.elements; }
  std::uint64_t host_bytes() const { return jobs * job_bytes(parameter); }
  std::uint64_t card_bytes() const { return jobs * card_job_bytes(parameter); }
};

struct Steps {
  std::uint64_t count;
  bool are_grains;

  // For `jobs` jobs, if a parameter with this `grain` has this size or value.
  static Steps of(std::uint64_t jobs, std::uint64_t whole, std::uint64_t grain) {
    const bool is_cut = jobs == 1 && grain != 0 && whole / grain > 1;
    return {is_cut ? whole / grain : jobs, is_cut};
  }

  // How much of `whole` a row of grains takes.
  std::uint64_t portion(std::uint64_t whole, std::uint64_t grain, Share share) const {
    return share.first + share.jobs == count ? whole - share.first * grain : share.jobs * grain;
  }

  Extent extent(olympus_parameter buffer, Share share) const {
    if (!repeats_each_job(buffer)) return {buffer, 0, 1};
    if (!are_grains) return {buffer, share.first * buffer.elements, share.jobs};
    buffer.elements = portion(buffer.elements, buffer.grain, share);
    return {buffer, share.first * buffer.grain, 1};
  }

  // From one step to the next on the card, within one extent.
  std::uint64_t card_bytes(const olympus_parameter &buffer) const {
    return are_grains ? buffer.grain * buffer.element_bytes : card_job_bytes(buffer);
  }
};

}  // namespace olympus::detail
