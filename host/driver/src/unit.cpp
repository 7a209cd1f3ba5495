#include "unit.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "parts.hpp"
#include "registers.hpp"

namespace olympus::detail {
namespace {

std::string hexadecimal(std::uint32_t value) {
  char text[16];
  std::snprintf(text, sizeof text, "0x%08x", static_cast<unsigned>(value));
  return text;
}

std::uint64_t default_timeout_ms(const olympus_unit &unit, std::uint32_t jobs,
                                 std::uint64_t unplanned_elements = 0) {
  const double predicted_ms = 1000.0 * jobs / unit.jobs_per_second;
  const double a_week_ms = 7 * 24 * 3600 * 1000.0;
  const double timeout_ms = 10000 + 100 * predicted_ms + 0.01 * static_cast<double>(unplanned_elements);
  return static_cast<std::uint64_t>(timeout_ms < a_week_ms ? timeout_ms : a_week_ms);
}

bool has_protected_buffers(const olympus_kernel &kernel) {
  return std::any_of(kernel.parameters, kernel.parameters + kernel.parameter_count,
                     [](const olympus_parameter &it) { return it.protection != OLYMPUS_UNPROTECTED; });
}

}  // namespace

std::string describe_errors(const olympus_kernel &kernel, std::uint32_t errors) {
  std::string text;
  for (const auto &error : registers::run_errors) {
    if (!(errors & error.mask)) continue;
    const char *description = error.description;
    for (std::uint32_t at = 0; error.mask == registers::guard_bit && at < kernel.guard_count; ++at) {
      const olympus_guard &guard = kernel.guards[at];
      if (guard.number == errors >> registers::guard_number_shift) description = guard.meaning;
    }
    text += (text.empty() ? "" : ", and ") + std::string(description);
  }
  return text.empty() ? "error " + hexadecimal(errors) : text;
}

olympus_status status_of(std::uint32_t errors) {
  // After any other error the core may have had bad data.
  if ((errors & ((1u << registers::guard_number_shift) - 1)) == registers::guard_bit) {
    return OLYMPUS_OUT_OF_BOUNDS;
  }
  return errors & registers::rejected_record_bit ? OLYMPUS_REJECTED : OLYMPUS_DEVICE_ERROR;
}

void write_zeros(Memory &memory, std::uint64_t offset, std::uint64_t bytes) {
  const std::vector<char> zeros(std::min<std::uint64_t>(bytes, 1 << 20));
  for (std::uint64_t done = 0; done < bytes; done += zeros.size()) {
    memory.write(offset + done, zeros.data(), std::min<std::uint64_t>(zeros.size(), bytes - done));
  }
}

void clear_state(Memory &status, std::uint64_t state_bytes) {
  write_zeros(status, registers::status_bytes, state_bytes);
}

Unit::Unit(const olympus_plan &plan, const olympus_kernel &kernel, const olympus_unit &description,
           std::vector<Bank> &banks, std::unique_ptr<UnitHandle> handle, std::uint64_t timeout_ms)
    : plan_(plan),
      kernel_(kernel),
      description_(description),
      banks_(banks),
      handle_(std::move(handle)),
      timeout_ms_(timeout_ms),
      vault_(has_protected_buffers(kernel) ? part(open_vault)(kernel) : nullptr) {
  status_ = allocate(0, registers::status_argument, registers::status_bytes + description.state_bytes,
                     description.state_bytes != 0 ? "the state of its operators" : "the status record");
  clear_state(*status_, description.state_bytes);
  start(0, {});
  olympus_unit_status unused{};
  finish(unused);
}

// Memory must not be freed under a run that never ended.
Unit::~Unit() {
  try {
    if (!in_flight_.empty()) handle_->stop();
  } catch (const std::exception &) {
    // The next opening meets the unit as it is, and reports that.
  }
}

const olympus_master &Unit::master_of(std::uint32_t parameter) const {
  return description_.masters[description_.master_of_parameter[parameter]];
}

std::shared_ptr<Memory> Unit::allocate(std::uint32_t parameter, std::uint64_t bytes) {
  const olympus_parameter &buffer = kernel_.parameters[parameter];
  const std::uint32_t master = description_.master_of_parameter[parameter];
  if (buffer.protection == OLYMPUS_UNPROTECTED) {
    return allocate(master, buffer.argument, bytes, quoted(buffer.name));
  }
  return vault_->allocate(
      bytes, allocate(master, buffer.argument, vault_->room_for(bytes), quoted(buffer.name)));
}

std::shared_ptr<Memory> Unit::allocate(std::uint32_t master, std::uint32_t argument,
                                       std::uint64_t bytes, const std::string &purpose) {
  Bank &bank = banks_[description_.masters[master].bank];
  const std::uint64_t pages = (bytes - 1) / page_bytes + 1;
  std::uint64_t free_bytes = bank.free_bytes;
  do {
    if (pages > free_bytes / page_bytes) {
      fail(OLYMPUS_OUT_OF_MEMORY, name() + " needs " + std::to_string(bytes) + " bytes for " +
                                      purpose + ", but " + bank.name + " has " +
                                      std::to_string(free_bytes) + " free");
    }
  } while (!bank.free_bytes.compare_exchange_weak(free_bytes, free_bytes - pages * page_bytes));

  const auto release = [&bank, pages](Memory *memory) {
    delete memory;
    bank.free_bytes += pages * page_bytes;
  };
  std::unique_ptr<Memory> memory;
  try {
    memory = handle_->allocate(master, argument, bytes);
  } catch (...) {
    release(nullptr);
    throw;
  }
  return {memory.release(), release};
}

void Unit::set_transfer(olympus_transfer transfer) {
  transfer_ = transfer.burst_beats | std::uint32_t{transfer.bursts_in_flight} << 8 |
              std::uint32_t{transfer.prefetch_words} << 16;
}

void Unit::start(std::uint32_t jobs, std::vector<Argument> arguments,
                 std::uint64_t unplanned_elements) {
  if (vault_) arguments = vault_->seal(jobs, std::move(arguments));
  // The record of the last run must not pass for that of this one.
  const std::uint8_t blank[registers::status_bytes] = {};
  status_->write(0, blank, sizeof blank);
  arguments.push_back({registers::status_argument, registers::status_offset, status_, 0, {}});
  arguments.push_back({registers::jobs_argument, registers::jobs_offset, nullptr, 0, {jobs}});
  arguments.push_back(
      {registers::transfer_argument, registers::transfer_offset, nullptr, 0, {transfer_}});
  try {
    handle_->start(arguments);
  } catch (const Failure &failure) {
    fail(failure.status, name() + " did not start: " + failure.what());
  }
  in_flight_ = std::move(arguments);
  jobs_ = jobs;
  unplanned_elements_ = unplanned_elements;
}

void Unit::wait() {
  const std::uint64_t timeout_ms =
      timeout_ms_ != 0 ? timeout_ms_ : default_timeout_ms(description_, jobs_, unplanned_elements_);
  stuck_ = handle_->sticks();
  if (!handle_->wait(timeout_ms)) {
    fail(OLYMPUS_TIMEOUT, name() + " did not finish " + std::to_string(jobs_) + " jobs in " +
                              std::to_string(timeout_ms) +
                              " ms; `olympus sim` with the same data says what it waits for, and "
                              "`timeout_ms` or OLYMPUS_TIMEOUT_MS allows more time");
  }
  stuck_ = false;
  in_flight_.clear();
}

void Unit::finish(olympus_unit_status &total) {
  try {
    wait();
    check_status(total);
    if (vault_) vault_->open();
  } catch (const Failure &failure) {
    // The first record that is rejected ends its run.
    rejected_ += failure.status == OLYMPUS_REJECTED;
    const bool outlasts_reset =
        kernel_.needs_power_up || description_.state_bytes != 0 || description_.segment_count > 1;
    has_torn_state_ |= kernel_.stateful && outlasts_reset;
    if (vault_) vault_->forget();
    throw;
  }
}

void Unit::check_status(olympus_unit_status &total) {
  std::uint32_t record[registers::status_bytes / 4];
  status_->read(0, record, sizeof record);
  if (record[registers::magic_word] != registers::status_magic) {
    fail(OLYMPUS_DEVICE_ERROR, name() + " ended without writing its status: it cannot write to " +
                                   banks_[description_.masters[0].bank].name +
                                   ", or Olympus did not build it");
  }
  if (record[registers::plan_id_word] != plan_.id) {
    fail(OLYMPUS_WRONG_PLAN,
         name() + " was built from plan " + hexadecimal(record[registers::plan_id_word]) +
             " and this driver from plan " + hexadecimal(plan_.id) +
             "; take the bitstream and the driver from the same `olympus build`");
  }
  const std::uint32_t errors = record[registers::errors_word];
  const std::uint32_t finished = record[registers::jobs_finished_word];
  if (errors != 0 || finished != jobs_) {
    fail(status_of(errors), name() + " stopped after " + std::to_string(finished) + " of " +
                                std::to_string(jobs_) + " jobs" +
                                (errors != 0 ? ": " + describe_errors(kernel_, errors) : ""));
  }
  const auto count = [&](std::uint32_t word) {
    return std::uint64_t{record[word + 1]} << 32 | record[word];
  };
  total.jobs += jobs_;
  total.runs += 1;
  total.cycles += count(registers::cycles_word);
  total.busy_cycles += count(registers::busy_word);
  total.starved_cycles += count(registers::starved_word);
  total.blocked_cycles += count(registers::blocked_word);
  total.bytes += count(registers::bytes_word);
  suspects_ = record[registers::suspects_word];
}

void Unit::await_batches(std::uint32_t batches, bool are_all) {
  using namespace std::chrono;
  const milliseconds limit(timeout_ms_ != 0 ? timeout_ms_ : default_timeout_ms(description_, 1));
  const auto deadline = steady_clock::now() + limit;
  std::uint32_t record[registers::jobs_finished_word + 1];
  for (;; handle_->linger()) {
    status_->read(0, record, sizeof record);
    if (record[registers::errors_word] != 0) break;
    if (static_cast<std::int32_t>(record[registers::jobs_finished_word] - batches) >= 0) {
      if (are_all) break;
      return;
    }
    if (steady_clock::now() > deadline) {
      stuck_ = true;
      fail(OLYMPUS_TIMEOUT, name() + " did not finish batch " + std::to_string(batches) + " in " +
                                std::to_string(limit.count()) + " ms");
    }
  }
  jobs_ = batches;
  olympus_unit_status unused{};
  finish(unused);
}

void Unit::settle() {
  if (!in_flight_.empty()) wait();
  if (vault_) vault_->forget();
}

void Unit::refuse_if_unusable() const {
  if (stuck_) {
    fail(OLYMPUS_TIMEOUT,
         name() + " never finished an earlier run; close the device and open it again");
  }
  if (has_torn_state_) {
    fail(OLYMPUS_DEVICE_ERROR,
         name() + " lost part of its state in an earlier error; close the device and open it again");
  }
}

}  // namespace olympus::detail
