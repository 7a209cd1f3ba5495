// OC-Accel cards, through libosnap. The action reads and writes this process's own memory.
// The device is the path of an AFU in /dev/ocxl; the image is flashed beforehand.
//
// Units are polled, since libosnap's wait for an interrupt has no time limit.

#include <fcntl.h>
#include <glob.h>
#include <libosnap.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>

#include "backend.hpp"
#include "windows.hpp"

namespace olympus::detail {
namespace {

// Pages of its own: a unit that outlives its timeout then faults, and cannot corrupt the heap.
// They are touched in advance, since the card is slow to have a missing page brought in.
class HostMemory : public Memory {
 public:
  explicit HostMemory(std::uint64_t bytes)
      : bytes_(bytes),
        start_(static_cast<char *>(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0))) {
    if (start_ == MAP_FAILED) {
      fail(OLYMPUS_OUT_OF_MEMORY, "the host has no room for " + std::to_string(bytes) + " bytes");
    }
  }
  ~HostMemory() override { munmap(start_, bytes_); }

  std::uint64_t address() const override { return reinterpret_cast<std::uintptr_t>(start_); }

  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    std::memcpy(start_ + offset, host, bytes);
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }

  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    std::memcpy(host, start_ + offset, bytes);
  }

 private:
  std::uint64_t bytes_;
  char *start_;
};

void check(int result, const char *verb) {
  if (result != 0) {
    fail(OLYMPUS_DEVICE_ERROR, std::string("libosnap cannot ") + verb + " a register (error " +
                                   std::to_string(result) + "); `dmesg` may have the cause");
  }
}

std::uint32_t read_word(snap_card *card, std::uint32_t address) {
  std::uint32_t value = 0;
  check(snap_action_read32(card, address, &value), "read");
  return value;
}

class ActionUnit : public RegisterUnit {
 public:
  ActionUnit(snap_card *card, std::uint32_t window) : card_(card), window_(window) {}

  std::unique_ptr<Memory> allocate(std::uint32_t, std::uint32_t, std::uint64_t bytes) override {
    return std::make_unique<HostMemory>(bytes);
  }

 private:
  std::uint32_t read_register(std::uint32_t offset) override {
    return read_word(card_, window_ + offset);
  }
  void write_register(std::uint32_t offset, std::uint32_t value) override {
    check(snap_action_write32(card_, window_ + offset, value), "write");
  }

  snap_card *card_;
  std::uint32_t window_;
};

// The action works in the address space of the card's first context, whoever starts it, so there
// must be no second. Opening the device itself would take a context, so the lock is on its folder.
class CardLock {
 public:
  explicit CardLock(const std::string &device) : path_(device) {
    const std::string folders = "/sys/class/ocxl/", name = device.substr(device.rfind('/') + 1);
    glob_t found{};
    // A bare name stands for every card that has such an AFU.
    glob((folders + name + (name == device ? ".*" : "")).c_str(), 0, nullptr, &found);
    const std::vector<std::string> cards(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    // Then libosnap says what is wrong, or reaches OC-Accel's own simulator.
    if (cards.empty()) return;
    path_ = "/dev/ocxl/" + cards[0].substr(folders.size());
    file_ = open(cards[0].c_str(), O_RDONLY | O_CLOEXEC);
    if (flock(file_, LOCK_EX | LOCK_NB) != 0) {
      close(file_);
      fail(OLYMPUS_NO_DEVICE, "another program is using " + quoted(path_));
    }
  }
  CardLock(const CardLock &) = delete;
  ~CardLock() { close(file_); }

  const std::string &path() const { return path_; }

 private:
  std::string path_;
  int file_ = -1;
};

class ActionCard : public Backend {
 public:
  ActionCard(const olympus_plan &plan, const std::string &device)
      : plan_(plan),
        lock_(device),
        card_(snap_card_alloc_dev(lock_.path().c_str(), SNAP_VENDOR_ID_IBM, SNAP_DEVICE_ID_SNAP),
              snap_card_free) {
    const std::string &path = lock_.path();
    if (!card_) {
      fail(OLYMPUS_NO_DEVICE, "libosnap cannot open " + quoted(path) + ": " + std::strerror(errno) +
                                  "; `oc_find_card -v -A ALL` lists the cards");
    }
    constexpr int attach_seconds = 10;
    action_.reset(snap_attach_action(card_.get(), registers::identity_value, snap_action_flag_t{},
                                     attach_seconds));
    if (!action_) fail(OLYMPUS_NO_DEVICE, "libosnap cannot attach the action of " + quoted(path));
    // Attaching never checks the action's type.
    check_top(plan, read_word(card_.get(), registers::identity),
              read_word(card_.get(), registers::top_plan_id),
              "flash the image that vivado/Makefile builds, with `oc-flash-script`");
    take_over(*this, plan);
  }

  std::unique_ptr<UnitHandle> open_unit(std::uint32_t kernel, std::uint32_t unit) override {
    return std::make_unique<ActionUnit>(card_.get(), window_of(unit_number(plan_, kernel, unit)));
  }

 private:
  const olympus_plan &plan_;
  CardLock lock_;
  std::unique_ptr<snap_card, void (*)(snap_card *)> card_;
  std::unique_ptr<snap_action, int (*)(snap_action *)> action_{nullptr, snap_detach_action};
};

}  // namespace

std::unique_ptr<Backend> open_card(const olympus_plan &plan, const olympus_options &options) {
  return std::make_unique<ActionCard>(plan,
                                      options.device != nullptr ? options.device : "IBM,oc-snap");
}

}  // namespace olympus::detail
