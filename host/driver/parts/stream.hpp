// An unbounded stream through a pipeline that takes batches.
//
// Each buffer has K slots on the device. Pushed elements wait on the host until they fill a batch,
// and results wait there until they are popped, so neither call can block the other for ever.

#pragma once

#include <deque>

#include "device.hpp"

namespace olympus::detail {

class Stream : public olympus_stream {
 public:
  Stream(std::shared_ptr<Device> device, std::uint32_t kernel, const olympus_argument *settings,
         olympus_stream_options options);
  ~Stream() override;

  void push(std::uint32_t parameter, const void *host, std::uint64_t bytes) override;
  void flush() override;
  void end() override;
  std::uint64_t pop(std::uint32_t parameter, void *host, std::uint64_t room) override;

 private:
  const olympus_kernel &plan() const { return kernel_.description; }
  bool is_input(std::uint32_t at) const;
  std::uint64_t step_bytes(std::uint32_t at) const;
  std::uint64_t slot_offset(std::uint32_t at, std::uint64_t batch) const;
  std::uint64_t steps_waiting() const;
  void refuse_if_ended() const;

  void allocate(const olympus_argument *settings);
  void send(std::uint64_t steps, bool ends);
  void start(std::uint64_t batch);
  // Waits for the oldest batch in flight, and fetches its results.
  void retire();

  std::shared_ptr<Device> device_;
  Kernel &kernel_;
  Unit &unit_;
  std::uint64_t batch_steps_;
  std::uint32_t slots_;
  bool is_ring_;
  std::vector<Argument> arguments_;
  // For each parameter: what has been pushed and not sent, or fetched and not popped.
  std::vector<std::deque<char>> queues_;
  std::uint64_t sent_ = 0;
  std::uint64_t retired_ = 0;
  bool ended_ = false;
  bool failed_ = false;
  std::mutex turn_;
};

}  // namespace olympus::detail
