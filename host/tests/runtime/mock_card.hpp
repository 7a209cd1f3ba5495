// A card whose units compute y[i] = x[i] * gain + table[i] + step and total += y[0], behind the
// real register protocol. It aborts on any misuse, and keeps a log of what it was asked.

#pragma once

#include <cassert>
#include <cstring>
#include <map>

#include "backend.hpp"
#include "registers.hpp"

namespace mock {

namespace detail = olympus::detail;
namespace registers = detail::registers;

enum Parameter : std::uint32_t { Table, X, Y, Total, Step, Gain, ParameterCount };

constexpr std::uint32_t height = 3, word_bytes = 64, plan_id = 0x1234abcd, cycles_per_job = 10;

// The fields that are left out are zero, which means that the plan lacks their feature.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

// `gain` lies in -100..100 and defaults to 2; `step` is a 12-bit int in -5..5.
const olympus_parameter parameters[] = {
    {"table", OLYMPUS_CONST, OLYMPUS_UINT, 32, 4, height, 3, 0x58, nullptr, nullptr, nullptr, nullptr},
    {"x", OLYMPUS_IN, OLYMPUS_UINT, 32, 4, height, 4, 0x60, nullptr, nullptr, nullptr, nullptr},
    {"y", OLYMPUS_OUT, OLYMPUS_UINT, 32, 4, height, 5, 0x68, nullptr, nullptr, nullptr, nullptr},
    {"total", OLYMPUS_INOUT, OLYMPUS_UINT, 32, 4, 1, 6, 0x70, nullptr, nullptr, nullptr, nullptr},
    {"step", OLYMPUS_IN, OLYMPUS_INT, 12, 2, 1, 7, 0x78, nullptr, "\xfb\xff", "\x05\x00", "-5 to 5"},
    {"gain", OLYMPUS_SCALAR, OLYMPUS_INT, 9, 2, 1, 8, 0x80, "\x02\x00", "\x9c\xff", "\x64\x00",
     "-100 to 100"},
};

// Outputs go through the second master. The last two units share their banks.
const std::uint32_t master_of_parameter[] = {0, 0, 1, 1, 0, 0};
const olympus_master masters[][2] = {{{0, word_bytes}, {1, word_bytes}},
                                     {{2, word_bytes}, {2, word_bytes}}};
const olympus_unit units[] = {{"top", "top_1", 3e6, masters[0], master_of_parameter},
                              {"top", "top_2", 1e6, masters[1], master_of_parameter},
                              {"top", "top_3", 2e6, masters[1], master_of_parameter}};
const olympus_kernel kernel = {"affine", ParameterCount, parameters, 3, units};
const olympus_bank banks[] = {{"HBM[0]", 1 << 28}, {"HBM[1]", 1 << 28}, {"HBM[2]", 1 << 28}};
const olympus_plan plan = {"mock", "mock", plan_id, 300, 3, banks, 1, &kernel};

#pragma GCC diagnostic pop

enum class Fault { None, WrongPlan, ReadError, Hang, NoStatus, LosesAJob, Busy };

// Set it up before opening the device, and look at it afterwards.
struct Card {
  std::uint64_t bank_bytes = 1 << 28;
  std::vector<bool> present = {true, true, true};
  // Strikes the second unit.
  Fault fault = Fault::None;

  std::map<std::uint64_t, std::vector<char>> memory[3];
  std::uint64_t next_address = 0xffff0000;
  bool running[3] = {};
  std::uint64_t runs = 0, bytes_copied = 0, bytes_copied_while_running = 0;
};

inline Card card;

// The `bytes` at `address`, which must lie within one allocation in `bank`.
inline char *locate(std::uint32_t bank, std::uint64_t address, std::uint64_t bytes) {
  auto after = card.memory[bank].upper_bound(address);
  assert(after != card.memory[bank].begin());
  auto &[start, contents] = *--after;
  assert(address + bytes <= start + contents.size());
  return &contents[address - start];
}

class Memory : public detail::Memory {
 public:
  Memory(std::uint32_t unit, std::uint32_t bank, std::uint64_t bytes)
      : unit_(unit), bank_(bank), address_(card.next_address) {
    const auto in_pages = [](std::uint64_t size) { return (size + 4095) / 4096 * 4096; };
    card.next_address += in_pages(bytes);
    card.memory[bank][address_].assign(bytes, '\x5a');
    std::uint64_t used = 0;
    for (const auto &allocation : card.memory[bank]) used += in_pages(allocation.second.size());
    assert(used <= card.bank_bytes);
  }
  ~Memory() override { card.memory[bank_].erase(address_); }

  std::uint64_t address() const override { return address_; }
  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    std::memcpy(counted(offset, bytes), host, bytes);
  }
  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    std::memcpy(host, counted(offset, bytes), bytes);
  }

 private:
  char *counted(std::uint64_t offset, std::uint64_t bytes) {
    if (bytes != registers::status_bytes) card.bytes_copied += bytes;
    if (card.running[unit_]) card.bytes_copied_while_running += bytes;
    return locate(bank_, address_ + offset, bytes);
  }

  std::uint32_t unit_, bank_;
  std::uint64_t address_;
};

// Computes only when the host first looks for done, so that reusing a slot too early shows.
class Unit : public detail::RegisterUnit {
 public:
  explicit Unit(std::uint32_t index) : index_(index) {}

  std::unique_ptr<detail::Memory> allocate(std::uint32_t master, std::uint32_t,
                                           std::uint64_t bytes) override {
    return std::make_unique<Memory>(index_, units[index_].masters[master].bank, bytes);
  }

 private:
  bool has(Fault fault) const { return index_ == 1 && card.fault == fault; }

  void write_register(std::uint32_t offset, std::uint32_t value) override {
    if (offset == registers::control && value == registers::stop_bit) {
      card.running[index_] = false;
      return;
    }
    assert(!card.running[index_]);
    registers_[offset] = value;
    card.running[index_] = offset == registers::control;
    card.runs += card.running[index_];
  }

  std::uint32_t read_register(std::uint32_t offset) override {
    assert(offset == registers::control);
    if (has(Fault::Busy) || (card.running[index_] && has(Fault::Hang))) return 0;
    if (!card.running[index_]) return registers::idle_bit;
    card.running[index_] = false;
    compute(registers_[registers::jobs_offset]);
    return registers::done_bit | registers::idle_bit;
  }

  template <class T>
  T *pointer(std::uint32_t offset, std::uint32_t master, std::uint64_t count) {
    const std::uint64_t address = std::uint64_t{registers_[offset + 4]} << 32 | registers_[offset];
    assert(address % word_bytes == 0);
    const std::uint32_t bank = units[index_].masters[master].bank;
    return reinterpret_cast<T *>(locate(bank, address, count * sizeof(T)));
  }

  template <class T = std::uint32_t>
  T *buffer(Parameter parameter, std::uint64_t count) {
    return pointer<T>(parameters[parameter].offset, master_of_parameter[parameter], count);
  }

  void compute(std::uint32_t jobs) {
    const auto gain = static_cast<std::int16_t>(registers_[parameters[Gain].offset]);
    for (std::uint32_t job = 0; job < jobs; ++job) {
      std::uint32_t *y = buffer(Y, jobs * height) + job * height;
      const std::uint32_t *x = buffer(X, jobs * height) + job * height;
      const int step = static_cast<std::int16_t>(buffer<std::uint16_t>(Step, jobs)[job] << 4) >> 4;
      for (std::uint32_t at = 0; at < height; ++at) {
        y[at] = x[at] * gain + buffer(Table, height)[at] + step;
      }
      buffer(Total, jobs)[job] += y[0];
    }
    if (!has(Fault::NoStatus)) write_status(jobs);
  }

  void write_status(std::uint32_t jobs) {
    auto *record = pointer<std::uint32_t>(registers::status_offset, 0, 16);
    record[registers::magic_word] = registers::status_magic;
    record[registers::plan_id_word] = has(Fault::WrongPlan) ? 7 : plan_id;
    record[registers::errors_word] = has(Fault::ReadError);
    record[registers::jobs_finished_word] = jobs - has(Fault::LosesAJob);
    record[registers::cycles_word] = cycles_per_job * jobs;
    record[registers::cycles_word + 1] = 1;
  }

  std::uint32_t index_;
  std::map<std::uint32_t, std::uint32_t> registers_;
};

class Backend : public detail::Backend {
  std::unique_ptr<detail::UnitHandle> open_unit(std::uint32_t, std::uint32_t unit) override {
    return card.present[unit] ? std::make_unique<Unit>(unit) : nullptr;
  }
  std::uint64_t usable_bytes(const olympus_bank &) const override { return card.bank_bytes; }
};

}  // namespace mock
