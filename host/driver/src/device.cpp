#include "device.hpp"

#include <charconv>
#include <cstring>

#include "parts.hpp"

namespace olympus::detail {
namespace {

constexpr std::uint64_t default_piece_bytes = 32 << 20;

// Zero if it is not set.
std::uint64_t timeout_of_environment() {
  const char *text = environment("OLYMPUS_TIMEOUT_MS");
  if (text == nullptr) return 0;
  std::uint64_t milliseconds = 0;
  const auto [end, error] = std::from_chars(text, text + std::strlen(text), milliseconds);
  if (error != std::errc() || *end != '\0') {
    fail(OLYMPUS_BAD_ARGUMENT, "OLYMPUS_TIMEOUT_MS must be a whole number, not " + quoted(text));
  }
  return milliseconds;
}

}  // namespace

std::vector<Share> Kernel::split(std::uint64_t jobs) const {
  double total_rate = 0;
  for (const Unit &unit : units) total_rate += unit.description().jobs_per_second;

  // Rounding the running total keeps every share within one job of its exact size.
  std::vector<Share> shares;
  double rate_so_far = 0;
  std::uint64_t first = 0;
  for (const Unit &unit : units) {
    rate_so_far += unit.description().jobs_per_second;
    const double exact = static_cast<double>(jobs) * (rate_so_far / total_rate) + 0.5;
    const bool takes_the_rest = &unit == &units.back() || !(exact < static_cast<double>(jobs));
    const std::uint64_t end = takes_the_rest ? jobs : static_cast<std::uint64_t>(exact);
    shares.push_back({first, end - first});
    first = end;
  }
  return shares;
}

std::unique_lock<std::mutex> Kernel::acquire() {
  std::unique_lock<std::mutex> lock(turn);
  if (streaming) fail(OLYMPUS_BAD_ARGUMENT, "a stream is open on " + quoted(description.name));
  for (const Unit &unit : units) unit.refuse_if_unusable();
  for (Unit &unit : units) unit.settle();
  return lock;
}

Device::Device(const olympus_plan &plan, olympus_options options)
    : piece_bytes_(options.piece_bytes != 0 ? options.piece_bytes : default_piece_bytes),
      cards_(open_cards(plan, options)) {
  options.piece_bytes = piece_bytes_;
  if (options.timeout_ms == 0) options.timeout_ms = timeout_of_environment();
  for (std::uint32_t index = 0; index < plan.kernel_count; ++index) {
    const olympus_kernel &description = plan.kernels[index];
    Kernel &kernel = kernels_.emplace_back(description, index, recorder_);
    for (std::uint32_t at = 0; at < description.unit_count; ++at) {
      const olympus_unit &unit = description.units[at];
      const auto add = [&](Card &card, std::unique_ptr<UnitHandle> handle) {
        if (!handle) return;
        kernel.units.emplace_back(card.plan, description, unit, card.banks, std::move(handle),
                                  options.timeout_ms);
      };
      if (plan.card_count == 0) {
        add(cards_[0], cards_[0].backend->open_unit(index, at));
      } else if (unit.segment_count == 1) {
        const olympus_segment &place = unit.segments[0];
        Card &card = cards_[place.node];
        on_node(place.node, [&] { add(card, card.backend->open_unit(place.kernel, place.unit)); });
      } else {
        add(cards_.back(), part(open_relay)(cards_, description, options));
      }
    }
    if (kernel.units.empty()) {
      fail(OLYMPUS_WRONG_PLAN, "the device has no unit of kernel " + quoted(description.name) +
                                   ", so it was built from another plan");
    }
  }
}

// Memory must not be freed under a unit that is still writing to it.
Device::~Device() {
  for (Kernel &kernel : kernels_) {
    try {
      kernel.acquire();
    } catch (const std::exception &) {
      // Waiting longer would hang, and the batch that started this run has reported its error.
    }
  }
}

std::uint64_t Device::rejected_records() const {
  std::uint64_t count = 0;
  for (const Kernel &kernel : kernels_) {
    for (const Unit &unit : kernel.units) count += unit.rejected();
  }
  return count;
}

Kernel &Device::kernel(std::uint32_t index) {
  if (index >= kernels_.size()) {
    fail(OLYMPUS_BAD_ARGUMENT, "there is no kernel number " + std::to_string(index));
  }
  return kernels_[index];
}

}  // namespace olympus::detail
