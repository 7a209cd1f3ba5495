// Types and exceptions over the C interface. The generated header beside this one names the
// kernels and parameters of the system.

#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "olympus.h"

namespace olympus {

using Options = olympus_options;
using Transfer = olympus_transfer;
using UnitStatus = olympus_unit_status;

// An integer of more than 64 bits, least significant word first.
template <std::size_t Words>
using Wide = std::array<std::uint64_t, Words>;

class Error : public std::runtime_error {
 public:
  Error(olympus_status status, const std::string &message)
      : std::runtime_error(message), status_(status) {}

  olympus_status status() const { return status_; }

 private:
  olympus_status status_;
};

inline void check(olympus_status status) {
  if (status != OLYMPUS_OK) throw Error(status, olympus_error());
}

// Names one buffer or scalar, whose elements are of type T.
template <class T>
struct Parameter {
  std::uint32_t kernel;
  std::uint32_t index;
  // In one job; in all for a constant. If that depends on scalars, 0 until Device::sized fills it in.
  std::uint64_t elements;
};

// Elements that stay on the device, for any parameter of their type. Device::allocate makes one.
template <class T>
class Resident {
 public:
  Resident(olympus_resident *handle, std::uint64_t size)
      : handle_(handle, olympus_resident_free), size_(size) {}

  std::uint64_t size() const { return size_; }
  olympus_resident *handle() const { return handle_.get(); }

  void write(const T *data, std::uint64_t size) {
    check(olympus_resident_write(handle(), data, size * sizeof(T)));
  }
  template <class Container>
  void write(const Container &data) {
    write(std::data(data), std::size(data));
  }

  void read(T *data, std::uint64_t size) const {
    check(olympus_resident_read(handle(), data, size * sizeof(T)));
  }
  std::vector<T> read() const {
    std::vector<T> data(size_);
    read(data.data(), data.size());
    return data;
  }

  olympus_moved moved() const {
    olympus_moved moved{};
    check(olympus_resident_moved(handle(), &moved));
    return moved;
  }

 private:
  std::unique_ptr<olympus_resident, void (*)(olympus_resident *)> handle_;
  std::uint64_t size_;
};

// Refers to the elements of one buffer, in host memory or on the device, without owning them.
// T is const for a buffer that is only read.
template <class T>
class Data {
  using Element = std::remove_const_t<T>;

 public:
  Data() = default;
  Data(T *data, std::uint64_t size)
      : argument_{const_cast<Element *>(data), size * sizeof(T), nullptr} {}
  Data(Resident<Element> &resident) : argument_{nullptr, 0, resident.handle()} {}

  template <class Container, class Pointer = decltype(std::data(std::declval<Container &>())),
            class = std::enable_if_t<std::is_convertible_v<Pointer, T *>>>
  Data(Container &container) : Data(std::data(container), std::size(container)) {}

  // A temporary would be gone before the batch runs.
  Data(const std::vector<Element> &&) = delete;

  olympus_argument argument() const { return argument_; }

 private:
  olympus_argument argument_{};
};

// The value of a scalar. One that is never assigned takes the default in the system file.
template <class T>
class Scalar {
 public:
  Scalar() = default;

  template <class Value, class = std::enable_if_t<std::is_convertible_v<Value, T>>>
  Scalar(Value value) : value_(static_cast<T>(value)) {
    if constexpr (std::is_integral_v<T>) {
      static_assert(!std::is_floating_point_v<Value>, "this scalar is an integer");
      if (static_cast<Value>(*value_) != value || (*value_ > T{}) != (value > Value{})) {
        refuse();
      }
    } else if constexpr (std::is_floating_point_v<T> && std::is_floating_point_v<Value>) {
      if (std::isinf(*value_) != std::isinf(value) || (*value_ == 0) != (value == 0)) refuse();
    }
  }

  olympus_argument argument() const {
    if (!value_) return {};
    return {const_cast<T *>(&*value_), sizeof(T), nullptr};
  }

 private:
  // The value is not shown, since it may be part of a key.
  static void refuse() { throw Error(OLYMPUS_BAD_ARGUMENT, "the value does not fit this scalar"); }

  std::optional<T> value_;
};

// A batch that runs while the program goes on. Destroying it waits, so declare it after its buffers.
class [[nodiscard]] Call {
 public:
  Call(olympus_call *handle, std::uint32_t units) : handle_(handle, olympus_call_free), units_(units) {}

  bool is_done() const { return olympus_call_poll(handle_.get()) != OLYMPUS_CALL_RUNNING; }

  // Returns or throws as `run` would have.
  std::vector<UnitStatus> wait() const {
    std::vector<UnitStatus> units(units_);
    check(olympus_call_wait(handle_.get(), units.data()));
    return units;
  }

 private:
  std::unique_ptr<olympus_call, void (*)(olympus_call *)> handle_;
  std::uint32_t units_;
};

class Device {
 public:
  explicit Device(const olympus_plan &plan, const Options &options = {}) : plan_(&plan) {
    olympus_device *handle = nullptr;
    check(olympus_open(plan_, &options, &handle));
    handle_.reset(handle);
  }

  const olympus_plan &plan() const { return *plan_; }
  olympus_device *handle() const { return handle_.get(); }

  // `parameter` with the elements that it has for the scalars of `batch`.
  template <class T, class Batch>
  Parameter<T> sized(Parameter<T> parameter, const Batch &batch) const {
    check(olympus_elements(&plan_->kernels[parameter.kernel], parameter.index,
                           batch.arguments().data(), &parameter.elements));
    return parameter;
  }

  // Zeros, as many as `parameter` has in a batch of `jobs` jobs.
  template <class T>
  Resident<T> allocate(Parameter<T> parameter, std::uint64_t jobs = 1) {
    olympus_resident *resident = nullptr;
    check(olympus_resident_create_sized(handle(), parameter.kernel, parameter.index, jobs,
                                        parameter.elements, &resident));
    const auto role = plan_->kernels[parameter.kernel].parameters[parameter.index].role;
    return {resident, parameter.elements * (role == OLYMPUS_CONST ? 1 : jobs)};
  }

  // Between numbers and the elements of a parameter of fixed point or of several lanes.
  template <class T>
  std::vector<T> encode(Parameter<T> parameter, const std::vector<double> &numbers) const {
    const olympus_parameter &own = plan_->kernels[parameter.kernel].parameters[parameter.index];
    std::vector<T> elements(numbers.size() / (own.coding.lanes > 0 ? own.coding.lanes : 1));
    T none{};
    check(olympus_encode(&own, numbers.data(), numbers.size(),
                         elements.empty() ? &none : elements.data()));
    return elements;
  }
  template <class T>
  std::vector<double> decode(Parameter<T> parameter, const std::vector<T> &elements) const {
    const olympus_parameter &own = plan_->kernels[parameter.kernel].parameters[parameter.index];
    std::vector<double> numbers(elements.size() * (own.coding.lanes > 0 ? own.coding.lanes : 1));
    check(olympus_decode(&own, elements.data(), numbers.size(), numbers.data()));
    return numbers;
  }

  void set_transfer(std::uint32_t kernel, Transfer transfer) {
    check(olympus_set_transfer(handle(), kernel, transfer));
  }

  // Waits for all started calls, and throws the first error that has not been thrown yet.
  void wait() { check(olympus_wait(handle())); }

  std::uint64_t rejected_records() const {
    std::uint64_t count = 0;
    check(olympus_rejected_records(handle(), &count));
    return count;
  }

 protected:
  std::vector<UnitStatus> run(std::uint32_t kernel, std::uint64_t jobs,
                              const std::vector<olympus_argument> &arguments) {
    std::vector<UnitStatus> units(plan_->kernels[kernel].unit_count);
    check(olympus_run(handle(), kernel, jobs, arguments.data(), units.data()));
    return units;
  }

  Call start(std::uint32_t kernel, std::uint64_t jobs, const std::vector<olympus_argument> &arguments) {
    olympus_call *call = nullptr;
    check(olympus_start(handle(), kernel, jobs, arguments.data(), &call));
    return {call, plan_->kernels[kernel].unit_count};
  }

 private:
  const olympus_plan *plan_;
  std::unique_ptr<olympus_device, void (*)(olympus_device *)> handle_{nullptr, olympus_close};
};

}  // namespace olympus
