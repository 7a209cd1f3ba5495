// A card of several kernels that differ in jobs, units, banks and packing, but compute the same:
// y[i] = 3 * x[i] + table[1] + gain and z[i] += x[i], in 12 bits. It aborts on any misuse.

#pragma once

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstring>
#include <mutex>
#include <utility>

#include "packing.hpp"
#include "registers.hpp"

namespace mixed {

namespace detail = olympus::detail;

enum Parameter : std::uint32_t { Table, X, Y, Z, Gain, Count, ParameterCount };

// Of every buffer. The table is as long, so that any buffer can take any place.
constexpr std::uint32_t size = 1152;
constexpr std::uint16_t mask = 0xfff, fatal_gain = 13;

struct Design {
  std::uint64_t height;
  std::uint32_t dense_bits;
  // For each unit, the banks of its inputs and its outputs.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> units;
  // Its arrays are direct, and `count` is their length. With one job, it is element-wise.
  bool is_direct = false;
};

enum Kernel : std::uint32_t { Alone, Pair, Triple, Odd, Dense, DensePair, Direct, Split, KernelCount };
const Design designs[] = {{192, 0, {{0, 0}}},
                          {96, 0, {{0, 1}, {2, 3}}},
                          {192, 0, {{1, 1}, {1, 1}, {3, 2}}},
                          {3, 0, {{0, 1}, {1, 1}, {2, 0}, {3, 3}, {3, 3}}},
                          {9, 12, {{0, 1}}},
                          {9, 12, {{1, 2}, {3, 3}}},
                          {144, 0, {{0, 0}, {1, 2}}, true},
                          {size, 0, {{0, 0}, {1, 1}, {2, 3}}, true}};

struct Plan : olympus_plan {
  Plan() : olympus_plan{} {
    id = 7, bank_count = 4, banks = all_banks, kernel_count = KernelCount, kernels = all_kernels;
    for (olympus_bank &bank : all_banks) bank = {"bank", 1 << 20};
    for (std::uint32_t k = 0; k < KernelCount; ++k) {
      const char *const names[] = {"table", "x", "y", "z", "gain", "count"};
      for (std::uint32_t at = 0; at < ParameterCount; ++at) {
        olympus_parameter &it = parameters[k][at];
        it.name = names[at], it.role = olympus_role(std::min<std::uint32_t>(at, Gain)), it.width = 12, it.element_bytes = 2;
        it.elements = at == Table ? size : at >= Gain ? 1 : designs[k].height;
        it.dense_bits = at == Table || at >= Gain ? 0 : designs[k].dense_bits;
        if (!designs[k].is_direct || at == Table || at == Gain) continue;
        it.grain = k == Split ? 64 : 0;
        if (at == Count) continue;
        it.elements = 0, it.most_elements = 2 * size, it.is_direct = 1;
        it.length = "count", it.length_terms = "$5";
      }
      for (std::size_t at = 0; at < designs[k].units.size(); ++at) {
        static const std::uint32_t master_of[] = {0, 0, 1, 1, 0, 0};
        masters[k][at][0] = {designs[k].units[at].first, 64};
        masters[k][at][1] = {designs[k].units[at].second, 64};
        olympus_unit &unit = units[k][at];
        unit.top = unit.instance = "unit", unit.jobs_per_second = 1e6;
        unit.masters = masters[k][at], unit.master_of_parameter = master_of;
      }
      olympus_kernel &kernel = all_kernels[k];
      kernel.name = "mix", kernel.parameter_count = ParameterCount, kernel.parameters = parameters[k];
      kernel.unit_count = designs[k].units.size(), kernel.units = units[k];
    }
  }

  olympus_bank all_banks[4]{};
  olympus_parameter parameters[KernelCount][ParameterCount]{};
  olympus_master masters[KernelCount][5][2]{};
  olympus_unit units[KernelCount][5]{};
  olympus_kernel all_kernels[KernelCount]{};
};

inline std::atomic<std::int64_t> allocations, host_bytes;
inline bool can_copy = true;
// No run of a kernel ends while a test holds its gate.
inline std::mutex gates[KernelCount];

struct Memory : detail::Memory {
  Memory(std::uint32_t bank, std::uint64_t count) : bank(bank), bytes(count, '\x5a') { ++allocations; }
  ~Memory() override { --allocations; }

  char *at(std::uint64_t offset, std::uint64_t count) {
    assert(count != 0 && offset + count <= bytes.size());
    if (bytes.size() != detail::registers::status_bytes) host_bytes += count;
    return &bytes[offset];
  }
  std::uint64_t address() const override { return 4096; }
  void write(std::uint64_t offset, const void *host, std::uint64_t count) override {
    std::memcpy(at(offset, count), host, count);
  }
  void read(std::uint64_t offset, void *host, std::uint64_t count) override {
    std::memcpy(host, at(offset, count), count);
  }
  bool copy_from(std::uint64_t offset, detail::Memory &source, std::uint64_t from,
                 std::uint64_t count) override {
    const std::vector<char> &other = static_cast<Memory &>(source).bytes;
    assert(count != 0 && offset + count <= bytes.size() && from + count <= other.size());
    if (can_copy) std::memcpy(&bytes[offset], &other[from], count);
    return can_copy;
  }

  std::uint32_t bank;
  std::vector<char> bytes;
};

class Unit : public detail::UnitHandle {
 public:
  Unit(const olympus_plan &plan, std::uint32_t kernel, std::uint32_t unit)
      : plan_(plan), kernel_(kernel), unit_(plan.kernels[kernel].units[unit]) {}

  std::unique_ptr<detail::Memory> allocate(std::uint32_t master, std::uint32_t,
                                           std::uint64_t bytes) override {
    return std::make_unique<Memory>(unit_.masters[master].bank, bytes);
  }
  void start(const std::vector<detail::Argument> &arguments) override { arguments_ = arguments; }

  bool wait(std::uint64_t) override {
    const std::lock_guard<std::mutex> gate(gates[kernel_]);
    const std::vector<detail::Argument> given = std::exchange(arguments_, {});
    const std::uint32_t jobs = given.end()[-2].value[0], gain = jobs != 0 ? given[Gain].value[0] : 0;
    const bool is_sized = designs[kernel_].is_direct && jobs != 0;
    const std::uint64_t height = height_ = is_sized ? given[Count].value[0] : designs[kernel_].height;
    assert(jobs == 0 || (given[X].memory && given[Y].memory));
    for (std::uint64_t at = 0; at < jobs * height; ++at) {
      // Backwards and output first, which shows if an output lies on an input.
      const std::uint64_t i = jobs * height - 1 - at;
      set(given, Y, i, 0);
      set(given, Y, i, 3 * get(given, X, i) + get(given, Table, 1) + gain);
      set(given, Z, i, get(given, Z, i) + 1);
      set(given, Z, i, get(given, Z, i) + get(given, X, i) - 1);
    }
    std::uint32_t record[detail::registers::status_bytes / 4] = {};
    record[detail::registers::magic_word] = detail::registers::status_magic;
    record[detail::registers::plan_id_word] = plan_.id;
    record[detail::registers::jobs_finished_word] = jobs;
    record[detail::registers::errors_word] = gain == fatal_gain;
    given.end()[-3].memory->write(0, record, sizeof record);
    return true;
  }

 private:
  using Given = const std::vector<detail::Argument> &;

  olympus_parameter parameter(Parameter at) const {
    olympus_parameter sized = plan_.kernels[kernel_].parameters[at];
    if (at != Table) sized.elements = height_;
    return sized;
  }

  // The two bytes that hold an element, and its place in them.
  std::pair<char *, unsigned> locate(Given given, Parameter at, std::uint64_t index) const {
    Memory &memory = static_cast<Memory &>(*given[at].memory);
    assert(plan_.has_one_memory || memory.bank == unit_.masters[unit_.master_of_parameter[at]].bank);
    const olympus_parameter own = parameter(at);
    const std::uint64_t bit = index % own.elements * (own.dense_bits != 0 ? 12 : 16);
    const std::uint64_t job = index / own.elements * detail::card_job_bytes(own);
    const std::uint64_t byte = given[at].memory_offset + job + bit / 8;
    assert(given[at].memory_offset % 64 == 0 && byte + 2 <= memory.bytes.size());
    assert(given[at].memory_offset + job + detail::card_job_bytes(own) <= memory.bytes.size());
    assert(!own.is_direct || given[at].memory_offset % 128 == 0);
    return {&memory.bytes[byte], bit % 8};
  }

  std::uint16_t get(Given given, Parameter at, std::uint64_t index) const {
    const auto [bytes, shift] = locate(given, at, index);
    std::uint16_t pair;
    std::memcpy(&pair, bytes, 2);
    return pair >> shift & mask;
  }

  void set(Given given, Parameter at, std::uint64_t index, std::uint32_t value) const {
    const auto [bytes, shift] = locate(given, at, index);
    std::uint16_t pair = 0;
    if (parameter(at).dense_bits != 0) std::memcpy(&pair, bytes, 2);
    pair = (pair & ~(mask << shift)) | (value & mask) << shift;
    std::memcpy(bytes, &pair, 2);
  }

  const olympus_plan &plan_;
  std::uint32_t kernel_;
  const olympus_unit &unit_;
  std::vector<detail::Argument> arguments_;
  std::uint64_t height_ = 0;
};

struct Backend : detail::Backend {
  explicit Backend(const olympus_plan &plan) : plan(plan) {}
  std::unique_ptr<detail::UnitHandle> open_unit(std::uint32_t kernel, std::uint32_t unit) override {
    return std::make_unique<Unit>(plan, kernel, unit);
  }
  const olympus_plan &plan;
};

}  // namespace mixed
