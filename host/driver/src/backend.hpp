// All that the driver needs from a platform: allocate, copy, start, wait and stop.
//
// A back end is one file in backends/ that defines open_card. It reports errors with fail(), or
// with any std::exception, which counts as a device error. Units of different kernels may be used
// from different threads at once, and memory may be allocated, copied and freed on any thread while
// a unit runs. Memory is freed before its unit, and units before the Backend.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "failure.hpp"
#include "words.hpp"

namespace olympus::detail {

// An allocation that a unit's master can reach. It starts on a bus word, and that of the status
// record at a multiple of 128.
class Memory {
 public:
  virtual ~Memory() = default;
  virtual std::uint64_t address() const = 0;
  virtual void write(std::uint64_t offset, const void *host, std::uint64_t bytes) = 0;
  virtual void read(std::uint64_t offset, void *host, std::uint64_t bytes) = 0;

  // Has the card copy from another of its allocations, in any bank. False if the platform cannot.
  virtual bool copy_from(std::uint64_t /*offset*/, Memory & /*source*/,
                         std::uint64_t /*source_offset*/, std::uint64_t /*bytes*/) {
    return false;
  }
};

// One argument of a run: a place in memory, or else a value.
struct Argument {
  std::uint32_t index;
  std::uint32_t register_offset;
  std::shared_ptr<Memory> memory;
  std::uint64_t memory_offset;
  Words value;
  // The value must not cross a network in the clear.
  bool is_key = false;
};

class UnitHandle {
 public:
  virtual ~UnitHandle() = default;

  // Room behind `master` for the argument with this index. `bytes` is never 0.
  virtual std::unique_ptr<Memory> allocate(std::uint32_t master, std::uint32_t argument,
                                           std::uint64_t bytes) = 0;

  // Returns at once. Arguments that are not listed do not matter to this run.
  virtual void start(const std::vector<Argument> &arguments) = 0;

  // Whether the run ended in time.
  virtual bool wait(std::uint64_t timeout_ms) = 0;

  // Ends any run, whichever program started it.
  virtual void stop() {}

  // Whether jobs have run since the unit was last opened.
  virtual bool has_run_jobs() { return false; }

  // Lets a moment pass between two looks at a ring.
  virtual void linger() {}

  // Whether the hardware is in an unknown state once `wait` has failed.
  virtual bool sticks() const { return true; }
};

// A unit whose registers the host reaches itself.
class RegisterUnit : public UnitHandle {
 public:
  void start(const std::vector<Argument> &arguments) override;
  bool wait(std::uint64_t timeout_ms) override;
  void stop() override;
  bool has_run_jobs() override;
  void linger() override;

 protected:
  virtual std::uint32_t read_register(std::uint32_t offset) = 0;
  virtual void write_register(std::uint32_t offset, std::uint32_t value) = 0;

  // Whether pause() needs the done interrupt.
  virtual bool uses_interrupt() const { return false; }

  // Lets time pass between two looks at the done bit, but no more than `most_ms`.
  virtual void pause(std::uint64_t most_ms);

 private:
  void clear_interrupt();
};

class Backend {
 public:
  virtual ~Backend() = default;

  // Null for a unit that is left out, as most are in a simulation.
  virtual std::unique_ptr<UnitHandle> open_unit(std::uint32_t kernel, std::uint32_t unit) = 0;

  // What the host may allocate in a bank, where that is less than the board has.
  virtual std::uint64_t usable_bytes(const olympus_bank &bank) const { return bank.bytes; }
};

// For a platform that resets nothing between two programs. Stops what the last one left running,
// which must come before any memory is used, and refuses state that the opening run cannot clear.
void take_over(Backend &backend, const olympus_plan &plan);

// `options` has the environment's defaults filled in. Its strings last only for the call.
std::unique_ptr<Backend> open_card(const olympus_plan &plan, const olympus_options &options);

// One for each of the plan's cards, or one if it has none.
std::vector<std::unique_ptr<Backend>> open_simulator(const olympus_plan &plan, const char *socket);

}  // namespace olympus::detail
