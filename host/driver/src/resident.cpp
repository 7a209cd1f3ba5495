#include "resident.hpp"

#include <tuple>

#include "values.hpp"

namespace olympus::detail {
namespace {

olympus_parameter buffer_of(const Kernel &kernel, std::uint32_t index, std::uint64_t elements) {
  refuse_if_never_resident(kernel.description, index);
  olympus_parameter buffer = kernel.description.parameters[index];
  if (buffer.elements != 0 && elements != 0 && elements != buffer.elements) {
    fail(OLYMPUS_BAD_ARGUMENT, quoted(buffer.name) + " always has " + std::to_string(buffer.elements) +
                                   " elements, not " + std::to_string(elements));
  }
  if (buffer.elements != 0) return buffer;
  if (elements == 0 || elements > buffer.most_elements) {
    fail(OLYMPUS_BAD_ARGUMENT, "the length of " + quoted(buffer.name) + " is " + quoted(buffer.length) +
                                   ", so a resident buffer needs its number of elements, from 1 to " +
                                   std::to_string(buffer.most_elements));
  }
  buffer.elements = elements;
  return buffer;
}

std::string type_name(const olympus_parameter &parameter) {
  const char *const kinds[] = {"uint", "int", "float"};
  return kinds[parameter.type] + std::to_string(parameter.width);
}

bool is_secret(const olympus_parameter &parameter) {
  return parameter.protection == OLYMPUS_CONFIDENTIAL;
}

// Why the elements of `from` may not go to `to`, or null.
const char *misfit(const olympus_parameter &from, const olympus_parameter &to) {
  if (from.type != to.type || from.element_bytes != to.element_bytes) return "the types differ";
  const auto meaning = [](const olympus_coding &own) {
    return std::tuple(own.lanes, own.bits, own.type, own.is_fixed, own.fraction_bits);
  };
  if (meaning(from.coding) != meaning(to.coding)) return "their lanes or fixed-point formats differ";
  if (from.width > to.width) return "high bits would be lost";
  if (is_secret(from) && !is_secret(to)) return "confidential data would lose its protection";
  return nullptr;
}

}  // namespace

void refuse_if_never_resident(const olympus_kernel &kernel, std::uint32_t index) {
  if (index >= kernel.parameter_count || kernel.parameters[index].role == OLYMPUS_SCALAR) {
    fail(OLYMPUS_BAD_ARGUMENT,
         "parameter " + std::to_string(index) + " of " + quoted(kernel.name) + " is not a buffer");
  }
  const olympus_parameter &parameter = kernel.parameters[index];
  const bool holds_lengths = index > 0 && kernel.parameters[index - 1].counted;
  if (parameter.role == OLYMPUS_OUT && (parameter.counted || holds_lengths)) {
    fail(OLYMPUS_BAD_ARGUMENT,
         quoted(parameter.name) + " belongs to a stream of varying length, and cannot be resident");
  }
}

Resident::Resident(std::shared_ptr<Device> device, std::uint32_t kernel, std::uint32_t parameter,
                   std::uint64_t jobs, std::uint64_t elements)
    : device_(std::move(device)),
      type_(buffer_of(device_->kernel(kernel), parameter, elements)),
      jobs_(jobs),
      elements_(batch_bytes(type_, jobs) / type_.element_bytes),
      placement_(type_.element_bytes) {
  Kernel &first_user = device_->kernel(kernel);
  const Steps steps = Steps::of(repeats_each_job(type_) ? jobs : every_unit, type_.elements, type_.grain);
  home_ = needs_of(first_user, parameter, type_, steps);
  placement_.empty(home_);
}

void Resident::check_use(const Batch &batch, std::uint32_t at) const {
  refuse_if_never_resident(batch.kernel.description, at);
  const olympus_parameter &parameter = batch.parameter(at);
  const std::string given = "the resident buffer given for " + quoted(parameter.name);
  if (!device_->owns(batch.kernel)) fail(OLYMPUS_BAD_ARGUMENT, given + " belongs to another device");

  const char *reason = is_loaded(parameter) ? misfit(type_, parameter) : nullptr;
  if (reason == nullptr && is_stored(parameter)) reason = misfit(parameter, type_);
  if (reason != nullptr) {
    fail(OLYMPUS_BAD_ARGUMENT, given + " (" + type_name(parameter) + ") was made for " +
                                   quoted(type_.name) + " (" + type_name(type_) + "): " + reason);
  }

  const std::uint64_t wanted = batch_bytes(parameter, batch.jobs) / parameter.element_bytes;
  if (parameter.length != nullptr ? wanted > elements_ : wanted != elements_) {
    fail(OLYMPUS_BAD_ARGUMENT, given + " holds " + std::to_string(elements_) +
                                   " elements, but the batch needs " + std::to_string(wanted));
  }
  for (std::uint32_t other = 0; other < at && is_stored(parameter); ++other) {
    if (batch.arguments[other].resident != this || !is_stored(batch.parameter(other))) continue;
    fail(OLYMPUS_BAD_ARGUMENT, given + " is the output " + quoted(batch.parameter(other).name) + " too");
  }
}

void Resident::write(const void *host, std::uint64_t bytes) {
  check_size(type_, jobs_, host, bytes);
  device_->schedule.run({Use::of(*this, true), Use::of_host(host, bytes, true, false)}, [&] {
    check_range(type_, host, bytes);
    const std::lock_guard<std::mutex> lock(turn_);
    settle();
    const Rooms rooms = placement_.empty(home_);
    placement_.forget_copies();
    for (std::size_t at = 0; at < home_.size(); ++at) {
      // Units may share one room for a constant.
      if (at > 0 && rooms[at] == rooms[at - 1] && home_[at].first == home_[at - 1].first) continue;
      rooms[at]->write(home_[at], static_cast<const char *>(host) + home_[at].first * type_.element_bytes);
    }
    written(home_, rooms);
    if (device_->kernel(0).recorder.is_on()) {
      known_.emplace(static_cast<const char *>(host), static_cast<const char *>(host) + bytes);
    }
  });
}

void Resident::read(void *host, std::uint64_t bytes) {
  check_size(type_, jobs_, host, bytes);
  device_->schedule.run({Use::of(*this, false), Use::of_host(host, bytes, false, true)}, [&] {
    const std::lock_guard<std::mutex> lock(turn_);
    if (spoilt_) throw *spoilt_;
    settle();
    placement_.read(0, elements_, static_cast<char *>(host));
  });
}

olympus_moved Resident::moved() {
  olympus_moved moved{};
  device_->schedule.run({Use::of(*this, true)}, [&] { moved = placement_.moved(); });
  return moved;
}

void Resident::spoil(const Failure &failure) {
  const std::lock_guard<std::mutex> lock(turn_);
  spoilt_ = failure;
}

void Resident::settle() {
  if (unsettled_ != nullptr) unsettled_->acquire();
  unsettled_ = nullptr;
}

const std::vector<char> &Resident::contents() {
  if (!known_) {
    std::vector<char> host(elements_ * type_.element_bytes);
    placement_.read(0, elements_, host.data());
    known_ = std::move(host);
  }
  return *known_;
}

void Resident::written(const std::vector<Need> &needs, const Rooms &rooms) {
  placement_.written(needs, rooms);
  known_.reset();
  unsettled_ = nullptr;
  if (!needs.empty() && needs.back().end() == elements_) spoilt_.reset();
}

}  // namespace olympus::detail
