// One unit of an open device: its memory, its runs and its status record.

#pragma once

#include <atomic>

#include "backend.hpp"
#include "vault.hpp"

namespace olympus::detail {

// Platforms hand out memory in pages.
constexpr std::uint64_t page_bytes = 4096;

struct Bank {
  const char *name = nullptr;
  // The plan of the card that it is on.
  const olympus_plan *card = nullptr;
  std::atomic<std::uint64_t> free_bytes{0};
};

// What the host program is told of a run that ended with these error bits.
olympus_status status_of(std::uint32_t errors);
std::string describe_errors(const olympus_kernel &kernel, std::uint32_t errors);

void write_zeros(Memory &memory, std::uint64_t offset, std::uint64_t bytes);

// Zeroes the state of operators, which lies behind the record in `status`.
void clear_state(Memory &status, std::uint64_t state_bytes);

class Unit {
 public:
  // A run of no jobs resets the cores, and checks that the hardware was built from `plan`.
  Unit(const olympus_plan &plan, const olympus_kernel &kernel, const olympus_unit &description,
       std::vector<Bank> &banks, std::unique_ptr<UnitHandle> handle, std::uint64_t timeout_ms);
  ~Unit();

  const olympus_unit &description() const { return description_; }
  const olympus_kernel &kernel() const { return kernel_; }
  const olympus_master &master_of(std::uint32_t parameter) const;
  Bank &bank_of(std::uint32_t parameter) const { return banks_[master_of(parameter).bank]; }

  // Counts against its bank until the last owner lets go.
  std::shared_ptr<Memory> allocate(std::uint32_t parameter, std::uint64_t bytes);

  void set_transfer(olympus_transfer transfer);

  // Takes an argument for each parameter, or none. The elements of buffers that have a length are
  // work that no prediction knows of, so they add to the time allowed.
  void start(std::uint32_t jobs, std::vector<Argument> arguments, std::uint64_t unplanned_elements = 0);

  // Waits for the run, checks its status record, and adds its counts to `total`.
  void finish(olympus_unit_status &total);

  // What the sharing monitors latched in the run that `finish` last ended.
  std::uint32_t suspects() const { return suspects_; }

  // The records of protected buffers that either end has rejected.
  std::uint64_t rejected() const { return rejected_; }

  // Waits until a ring has finished this many batches, and if they are all, until it has stopped.
  void await_batches(std::uint32_t batches, bool are_all);

  // Waits for a run that an error elsewhere left behind.
  void settle();

  // Fails if an earlier run has left the hardware in an unknown state.
  void refuse_if_unusable() const;

 private:
  std::shared_ptr<Memory> allocate(std::uint32_t master, std::uint32_t argument,
                                   std::uint64_t bytes, const std::string &purpose);
  void wait();
  void check_status(olympus_unit_status &total);
  std::string name() const { return "unit " + quoted(description_.instance); }

  const olympus_plan &plan_;
  const olympus_kernel &kernel_;
  const olympus_unit &description_;
  std::vector<Bank> &banks_;
  std::unique_ptr<UnitHandle> handle_;
  std::uint64_t timeout_ms_;
  std::shared_ptr<Memory> status_;
  // Null if no buffer is protected.
  std::unique_ptr<Vault> vault_;
  std::atomic<std::uint64_t> rejected_{0};
  // Keeps the memory of a run for as long as the hardware may touch it.
  std::vector<Argument> in_flight_;
  std::uint32_t jobs_ = 0;
  std::uint64_t unplanned_elements_ = 0;
  std::uint32_t transfer_ = 0;
  std::uint32_t suspects_ = 0;
  bool stuck_ = false;
  // An error has reset the cores, but not all the state that they keep.
  bool has_torn_state_ = false;
};

}  // namespace olympus::detail
