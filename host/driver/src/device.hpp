// An open device: its kernels and their units.

#pragma once

#include <deque>
#include <mutex>

#include "cards.hpp"
#include "recorder.hpp"
#include "schedule.hpp"

namespace olympus::detail {

// Some consecutive steps of a batch, which as a rule are its jobs.
struct Share {
  std::uint64_t first;
  std::uint64_t jobs;
};

struct Kernel {
  Kernel(const olympus_kernel &description, std::uint32_t index, Recorder &recorder)
      : description(description), index(index), recorder(recorder) {}

  // One share for each of `units`, in proportion to their rates.
  std::vector<Share> split(std::uint64_t jobs) const;

  // Takes this kernel's turn, with none of its units running.
  std::unique_lock<std::mutex> acquire();

  const olympus_kernel &description;
  const std::uint32_t index;
  Recorder &recorder;
  // Those that are present, in the plan's order.
  std::deque<Unit> units;
  std::mutex turn;
  bool streaming = false;
};

class Device {
 public:
  Device(const olympus_plan &plan, olympus_options options);
  ~Device();

  Kernel &kernel(std::uint32_t index);
  std::uint64_t piece_bytes() const { return piece_bytes_; }
  std::uint64_t rejected_records() const;
  bool owns(const Kernel &kernel) const { return &kernel.recorder == &recorder_; }

  // Closing the handle drains it, so its threads are idle long before they are joined.
  Schedule schedule;

 private:
  std::uint64_t piece_bytes_;
  std::deque<Card> cards_;
  Recorder recorder_;
  std::deque<Kernel> kernels_;
};

}  // namespace olympus::detail

// The handles of the C interface.
struct olympus_device {
  std::shared_ptr<olympus::detail::Device> device;
};

struct olympus_stream {
  virtual ~olympus_stream() = default;
  virtual void push(std::uint32_t parameter, const void *host, std::uint64_t bytes) = 0;
  virtual void flush() = 0;
  virtual void end() = 0;
  virtual std::uint64_t pop(std::uint32_t parameter, void *host, std::uint64_t room) = 0;
};
