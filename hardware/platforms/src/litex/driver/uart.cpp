// A LiteX SoC at the end of a serial line, such as /dev/ttyUSB0. The bitstream is loaded beforehand.

#include <chrono>
#include <thread>

#include "backend.hpp"
#include "pages.hpp"
#include "uart_bridge.hpp"
#include "windows.hpp"

namespace olympus::detail {
namespace {

const std::string how_to_load = "run `make load` in litex/";

// litex/soc.py has the same figures.
constexpr std::uint32_t sdram_base = 0x4000'0000, top_base = 0x8000'0000;
constexpr int kept_bytes_shift = 26;
constexpr std::uint32_t cas_latency = 2;

// What LiteX's BIOS would do: the power-up sequence of an SDR SDRAM, by LiteDRAM's registers.
void start_sdram(Bridge &bridge) {
  constexpr std::uint32_t control = 0x800, command = 0x804;
  constexpr std::uint32_t by_controller = 1, clock_enabled = 0xe;
  constexpr std::uint32_t select = 1, we = 2, cas = 4, ras = 8;
  constexpr std::uint32_t all_banks = 1 << 10;
  // A write returns once it has taken effect, so each pause counts from there.
  const auto issue = [&](std::uint32_t pins, std::uint32_t address) {
    bridge.write(command + 8, {address, /*bank=*/0});
    bridge.write(command, {select | pins, /*issue=*/1});
    std::this_thread::sleep_for(std::chrono::microseconds(1));  // above tRP, tRFC and tMRD
  };
  bridge.write(control, {clock_enabled});
  // The chips that a ULX3S comes with want up to 200 us of a steady clock, and eight refreshes.
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  issue(ras | we, all_banks);
  for (int refresh = 0; refresh < 8; ++refresh) issue(ras | cas, 0);
  issue(ras | cas | we, cas_latency << 4);  // the mode, with bursts of one word
  bridge.write(control, {by_controller});
}

class SdramMemory : public Memory {
 public:
  SdramMemory(Bridge &bridge, Pages &pages, std::uint64_t bytes)
      : bridge_(bridge), pages_(pages), start_(pages.take(bytes)) {}
  ~SdramMemory() override { pages_.give_back(start_); }

  std::uint64_t address() const override { return start_; }

  // A unit may be writing the other bytes of a word, so they are masked and not read back.
  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    const auto *next = static_cast<const char *>(host);
    while (bytes != 0) {
      const std::uint64_t lead = offset % 4;
      const bool is_whole = lead == 0 && bytes >= 4;
      const std::uint64_t part = is_whole ? bytes / 4 * 4 : std::min(bytes, 4 - lead);
      const std::uint32_t kept = is_whole ? 0 : 0xf ^ ((1u << part) - 1) << lead;
      std::vector<std::uint32_t> words((part + 3) / 4);
      std::memcpy(reinterpret_cast<char *>(words.data()) + lead, next, part);
      bridge_.write(word_of(offset) | kept << kept_bytes_shift, words);
      offset += part, next += part, bytes -= part;
    }
  }

  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    if (bytes == 0) return;
    const auto words = bridge_.read(word_of(offset), (offset % 4 + bytes + 3) / 4);
    std::memcpy(host, reinterpret_cast<const char *>(words.data()) + offset % 4, bytes);
  }

 private:
  std::uint32_t word_of(std::uint64_t offset) const {
    return sdram_base + static_cast<std::uint32_t>(start_ + offset) / 4 * 4;
  }

  Bridge &bridge_;
  Pages &pages_;
  std::uint64_t start_;
};

class LitexUnit : public RegisterUnit {
 public:
  LitexUnit(Bridge &bridge, Pages &pages, std::uint32_t number)
      : bridge_(bridge), pages_(pages), window_(top_base + window_of(number)) {}

  std::unique_ptr<Memory> allocate(std::uint32_t, std::uint32_t, std::uint64_t bytes) override {
    return std::make_unique<SdramMemory>(bridge_, pages_, bytes);
  }

 private:
  std::uint32_t read_register(std::uint32_t offset) override {
    return bridge_.read(window_ + offset);
  }
  void write_register(std::uint32_t offset, std::uint32_t value) override {
    bridge_.write(window_ + offset, {value});
  }

  Bridge &bridge_;
  Pages &pages_;
  std::uint32_t window_;
};

class LitexBoard : public Backend {
 public:
  LitexBoard(const olympus_plan &plan, const std::string &device)
      : plan_(plan),
        bridge_(device, how_to_load),
        pages_(plan.banks[0].bytes, "the SDRAM", "free a resident buffer, or lower `piece_bytes`") {
    const std::uint32_t identity = bridge_.read(top_base + registers::identity);
    check_top(plan, identity, bridge_.read(top_base + registers::top_plan_id), how_to_load);
    take_over(*this, plan);
    start_sdram(bridge_);
  }

  std::unique_ptr<UnitHandle> open_unit(std::uint32_t kernel, std::uint32_t unit) override {
    return std::make_unique<LitexUnit>(bridge_, pages_, unit_number(plan_, kernel, unit));
  }

 private:
  const olympus_plan &plan_;
  Bridge bridge_;
  Pages pages_;
};

}  // namespace

std::unique_ptr<Backend> open_card(const olympus_plan &plan, const olympus_options &options) {
  if (options.bitstream != nullptr) {
    fail(OLYMPUS_BAD_ARGUMENT, "this driver loads no bitstream, so give none; " + how_to_load);
  }
  // A guess could send commands to some other instrument.
  if (options.device == nullptr) {
    fail(OLYMPUS_NO_DEVICE, "OLYMPUS_DEVICE must name the board's serial line, such as /dev/ttyUSB0");
  }
  return std::make_unique<LitexBoard>(plan, options.device);
}

}  // namespace olympus::detail
