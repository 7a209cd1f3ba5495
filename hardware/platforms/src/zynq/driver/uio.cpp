// Zynq boards under Linux: registers and the interrupt through UIO, and buffers from u-dma-buf.
// The device is a name such as `uio4`. The bitstream and its overlay are loaded beforehand.

#include "uio.hpp"

#include <poll.h>
#include <sys/file.h>

#include <algorithm>
#include <mutex>

#include "backend.hpp"
#include "pages.hpp"
#include "windows.hpp"

namespace olympus::detail {
namespace {

// The overlay gives this name to both devices.
const std::string device_name = "olympus";
const std::string uio_class = "/sys/class/uio/";
const std::string how_to_load = "load the bitstream and the overlay that vivado/Makefile builds";

// One contiguous block of memory, handed out in whole pages. The HP ports bypass the caches.
class Pool {
 public:
  enum Direction { ToDevice = 1, FromDevice = 2 };

  Pool()
      : file_("/dev/" + device_name, O_RDWR),
        mapping_(file_, read_attribute(attributes_ + "size")),
        physical_(read_attribute(attributes_ + "phys_addr")),
        pages_(bytes(), "/dev/" + device_name,
               "raise `size` in the overlay, or lower `piece_bytes`") {}

  std::uint64_t bytes() const { return mapping_.bytes(); }
  std::uint64_t physical(std::uint64_t offset) const { return physical_ + offset; }
  char *at(std::uint64_t offset) const { return mapping_.at(offset); }

  std::uint64_t take(std::uint64_t wanted) { return pages_.take(wanted); }
  void give_back(std::uint64_t start) { pages_.give_back(start); }

  // Flushes or invalidates whole cache lines, which never reach into another allocation.
  void synchronise(std::uint64_t offset, std::uint64_t length, Direction direction) {
    const std::lock_guard<std::mutex> lock(turn_);
    const std::uint64_t start = offset / line * line;
    write_attribute(attributes_ + "sync_offset", start);
    write_attribute(attributes_ + "sync_size", (offset + length + line - 1) / line * line - start);
    write_attribute(attributes_ + "sync_direction", direction);
    write_attribute(attributes_ + (direction == ToDevice ? "sync_for_device" : "sync_for_cpu"), 1);
  }

 private:
  static constexpr std::uint64_t line = 64;

  const std::string attributes_ = "/sys/class/u-dma-buf/" + device_name + "/";
  DeviceFile file_;
  Mapping mapping_;
  std::uint64_t physical_;
  Pages pages_;
  std::mutex turn_;
};

class PooledMemory : public Memory {
 public:
  PooledMemory(Pool &pool, std::uint64_t bytes) : pool_(pool), start_(pool.take(bytes)) {}
  ~PooledMemory() override { pool_.give_back(start_); }

  std::uint64_t address() const override { return pool_.physical(start_); }

  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    if (bytes == 0) return;
    std::memcpy(pool_.at(start_ + offset), host, bytes);
    pool_.synchronise(start_ + offset, bytes, Pool::ToDevice);
  }

  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    if (bytes == 0) return;
    pool_.synchronise(start_ + offset, bytes, Pool::FromDevice);
    std::memcpy(host, pool_.at(start_ + offset), bytes);
  }

 private:
  Pool &pool_;
  std::uint64_t start_;
};

// The top module's control port.
class ControlPort {
 public:
  explicit ControlPort(const std::string &uio)
      : path_("/dev/" + uio),
        file_(path_, O_RDWR),
        mapping_(file_, read_attribute(uio_class + uio + "/maps/map0/size")) {
    if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0) {
      fail(OLYMPUS_NO_DEVICE, "another program is using " + quoted(path_));
    }
  }

  const std::string &path() const { return path_; }
  std::uint32_t read(std::uint32_t address) const { return word(address); }
  void write(std::uint32_t address, std::uint32_t value) const { word(address) = value; }

  // Only units that a thread waits for may raise the shared interrupt, or it would never fall.
  void watch(std::uint32_t number, bool watched) {
    const std::lock_guard<std::mutex> lock(turn_);
    watched_ = (watched_ & ~(1u << number)) | std::uint32_t{watched} << number;
    write(registers::watched, watched_);
  }

 private:
  volatile std::uint32_t &word(std::uint32_t address) const {
    if (address >= mapping_.bytes()) {
      fail(OLYMPUS_WRONG_PLAN, "the overlay maps too few registers; " + how_to_load);
    }
    return *reinterpret_cast<volatile std::uint32_t *>(mapping_.at(address));
  }

  std::string path_;
  DeviceFile file_;
  Mapping mapping_;
  std::mutex turn_;
  std::uint32_t watched_ = 0;
};

class ZynqUnit : public RegisterUnit {
 public:
  ZynqUnit(ControlPort &control, Pool &pool, std::uint32_t number)
      : control_(control), pool_(pool), number_(number), events_(control.path(), O_RDWR) {}

  std::unique_ptr<Memory> allocate(std::uint32_t, std::uint32_t, std::uint64_t bytes) override {
    return std::make_unique<PooledMemory>(pool_, bytes);
  }

 private:
  std::uint32_t read_register(std::uint32_t offset) override {
    return control_.read(window_of(number_) + offset);
  }
  void write_register(std::uint32_t offset, std::uint32_t value) override {
    control_.write(window_of(number_) + offset, value);
  }
  bool uses_interrupt() const override { return true; }

  // An interrupt masks itself and wakes every waiting thread, each of which unmasks it again.
  void pause(std::uint64_t most_ms) override {
    control_.watch(number_, true);
    std::uint32_t count = 1;
    events_.write_all(&count, sizeof count);
    pollfd event{events_.number(), POLLIN, 0};
    if (poll(&event, 1, static_cast<int>(std::min<std::uint64_t>(most_ms, INT32_MAX))) > 0) {
      events_.require(::read(event.fd, &count, sizeof count) == sizeof count, "read");
    }
    control_.watch(number_, false);
  }

  ControlPort &control_;
  Pool &pool_;
  std::uint32_t number_;
  DeviceFile events_;  // its own, since each descriptor counts the interrupts for itself
};

std::string find_uio_device() {
  constexpr int most_devices = 64;
  for (int index = 0; index < most_devices; ++index) {
    const std::string uio = "uio" + std::to_string(index), name = uio_class + uio + "/name";
    if (access(name.c_str(), F_OK) != 0) continue;
    // Some kernels add the node's address to its name.
    const std::string node = DeviceFile(name, O_RDONLY).read_line();
    if (node.substr(0, node.find('@')) == device_name) return uio;
  }
  fail(OLYMPUS_NO_DEVICE, "no UIO device is called " + quoted(device_name) + "; " + how_to_load +
                              ", and boot with uio_pdrv_genirq.of_id=generic-uio");
}

class ZynqBoard : public Backend {
 public:
  ZynqBoard(const olympus_plan &plan, const std::string &uio) : plan_(plan), control_(uio) {
    check_top(plan, control_.read(registers::identity), control_.read(registers::top_plan_id),
              how_to_load);
    take_over(*this, plan);
  }

  std::unique_ptr<UnitHandle> open_unit(std::uint32_t kernel, std::uint32_t unit) override {
    return std::make_unique<ZynqUnit>(control_, pool_, unit_number(plan_, kernel, unit));
  }

  // All ports reach the same memory.
  std::uint64_t usable_bytes(const olympus_bank &) const override {
    return pool_.bytes() / plan_.bank_count;
  }

 private:
  const olympus_plan &plan_;
  ControlPort control_;
  Pool pool_;
};

}  // namespace

std::unique_ptr<Backend> open_card(const olympus_plan &plan, const olympus_options &options) {
  return std::make_unique<ZynqBoard>(
      plan, options.device != nullptr ? options.device : find_uio_device());
}

}  // namespace olympus::detail
