// The part of XRT that the driver uses, forwarded to the simulator, for a system of one kernel.
//
// Like XRT, it knows the hardware only from kernel.xml and the link configuration, whose folder
// stands for the .xclbin. A buffer has a host copy and a card copy, which only sync() makes equal.
// A millisecond lasts a hundred looks at the done bit.

#include <xrt/xrt_bo.h>
#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>

#include <fstream>
#include <map>
#include <sstream>

#include "simulator.hpp"

using olympus::detail::SimulatorLink;

namespace {

constexpr unsigned groups_per_unit = 100;
std::map<std::string, std::string> settings;

void require(bool holds, const std::string &rule) {
  if (!holds) throw std::runtime_error(rule);
}

std::string read_file(const std::string &path) {
  std::ifstream file(path);
  require(file.good(), "no such file");
  return (std::ostringstream() << file.rdbuf()).str();
}

// The text between `before` and the next `after`.
std::string between(const std::string &text, const std::string &before, char after) {
  const std::size_t at = text.find(before);
  require(at != std::string::npos, "no " + before);
  const std::string rest = text.substr(at + before.size());
  return rest.substr(0, rest.find(after));
}

}  // namespace

extern "C" int xrtIniStringSet(const char *key, const char *value) {
  std::printf("%s=%s\n", key, value);
  settings[key] = value;
  return 0;
}

namespace xrt_core {

class device {
 public:
  // An attribute of an argument in kernel.xml.
  std::string argument(int index, const std::string &attribute) const {
    const std::string line = between(kernel_xml, " id=\"" + std::to_string(index) + '"', '>');
    return between(line, ' ' + attribute + "=\"", '"');
  }

  SimulatorLink link{std::getenv("STAND_IN_SIMULATOR")};
  std::string kernel_xml, link_config;
};

}  // namespace xrt_core

namespace xrt {

device::device(unsigned index) : handle(std::make_shared<xrt_core::device>()) {
  require(index == 0, "no such card");
  std::puts("stand-in for XRT");
}

device::operator xclDeviceHandle() const { return handle.get(); }

uuid device::load_xclbin(const std::string &folder) {
  handle->kernel_xml = read_file(folder + "/kernel.xml");
  handle->link_config = read_file(folder + "/link.cfg");
  return {};
}

class bo_impl {
 public:
  struct Whole {
    ~Whole() { link.free(port, address); }
    SimulatorLink &link;
    SimulatorLink::Port port;
    std::uint64_t address;
    std::vector<char> host;
  };

  char *host(std::size_t bytes, std::size_t at) const {
    require(at + bytes <= size, "beyond the buffer");
    return whole->host.data() + offset + at;
  }

  std::shared_ptr<Whole> whole;
  std::size_t offset, size;
};

bo::bo(xclDeviceHandle card, size_t bytes, bo::flags, memory_group group) {
  SimulatorLink &link = static_cast<xrt_core::device *>(card)->link;
  const SimulatorLink::Port port{{0, group / groups_per_unit}, group % groups_per_unit};
  const std::shared_ptr<bo_impl::Whole> whole(
      new bo_impl::Whole{link, port, link.allocate(port, bytes), std::vector<char>(bytes)});
  handle = std::make_shared<bo_impl>(bo_impl{whole, 0, bytes});
}

bo::bo(const bo &parent, size_t bytes, size_t at) {
  parent.handle->host(bytes, at);
  handle = std::make_shared<bo_impl>(bo_impl{parent.handle->whole, parent.handle->offset + at, bytes});
}

size_t bo::size() const { return handle->size; }
uint64_t bo::address() const { return handle->whole->address + handle->offset; }
void bo::write(const void *from, size_t bytes, size_t at) { std::memcpy(handle->host(bytes, at), from, bytes); }
void bo::read(void *to, size_t bytes, size_t at) { std::memcpy(to, handle->host(bytes, at), bytes); }

void bo::sync(xclBOSyncDirection direction, size_t bytes, size_t at) {
  const bo_impl::Whole &whole = *handle->whole;
  if (direction == XCL_BO_SYNC_BO_TO_DEVICE) {
    whole.link.write(whole.port, address() + at, handle->host(bytes, at), bytes);
  } else {
    whole.link.read(whole.port, address() + at, handle->host(bytes, at), bytes);
  }
}

void bo::copy(const bo &source, size_t bytes, size_t source_at, size_t at) {
  require(bytes != 0 && at + bytes <= size() && source_at + bytes <= source.size(), "bad copy");
  handle->whole->link.copy(handle->whole->port, address() + at, source.address() + source_at, bytes);
}

class kernel_impl {
 public:
  std::shared_ptr<xrt_core::device> card;
  SimulatorLink::UnitId unit;
  std::string top;
};

kernel::kernel(const device &card, const uuid &, const std::string &name, cu_access_mode) {
  require(!card.get_handle()->link_config.empty(), "xclbin id mismatch");
  const std::string top = name.substr(0, name.find(':'));
  const std::uint64_t number = std::stoul(between(name, '{' + top + '_', '}'));
  const std::string count = between(card.get_handle()->link_config, "nk=" + top + ':', '\n');
  require(number <= std::stoul(count), "no such compute unit");
  handle = std::make_shared<kernel_impl>(kernel_impl{card.get_handle(), {0, number - 1}, top});
}

int kernel::group_id(int index) const {
  const std::string master = between(handle->card->argument(index, "port"), "m_axi_gmem", '"');
  return static_cast<int>(handle->unit.unit * groups_per_unit + std::stoul(master));
}

class run_impl {
 public:
  explicit run_impl(std::shared_ptr<kernel_impl> kernel) : kernel(std::move(kernel)) {}
  // As from XRT 2.23.
  ~run_impl() {
    if (is_running) std::abort();
  }

  std::uint32_t read(std::uint32_t offset) {
    return kernel->card->link.read_register(kernel->unit, offset);
  }
  void write(std::uint32_t offset, std::uint32_t value) {
    kernel->card->link.write_register(kernel->unit, offset, value);
  }

  std::shared_ptr<kernel_impl> kernel;
  std::map<std::uint32_t, std::uint32_t> registers;
  bool is_running = false;
};

run::run(const kernel &kernel) : handle(std::make_shared<run_impl>(kernel.get_handle())) {}

void run::set_arg_at_index(int index, const void *value, size_t bytes) {
  const xrt_core::device &card = *handle->kernel->card;
  require(bytes == std::stoul(card.argument(index, "size"), nullptr, 16), "bad argument size");
  const std::uint32_t offset = std::stoul(card.argument(index, "offset"), nullptr, 16);
  for (std::size_t at = 0; at < bytes; at += 4) {
    std::memcpy(&handle->registers[offset + at], static_cast<const char *>(value) + at, 4);
  }
}

void run::set_arg_at_index(int index, const bo &buffer) {
  const std::uint64_t address = buffer.address();
  set_arg_at_index(index, &address, sizeof address);
}

void run::start() {
  for (const auto &[offset, value] : handle->registers) handle->write(offset, value);
  for (const std::uint32_t enable_then_start : {0x8, 0x4, 0x0}) handle->write(enable_then_start, 1);
  handle->is_running = true;
}

ert_cmd_state run::wait(const std::chrono::milliseconds &timeout) const {
  constexpr std::uint32_t done = 2;
  if (timeout > std::chrono::seconds(1)) handle->kernel->card->link.wait(handle->kernel->unit);
  for (auto looks = 100 * timeout.count(); !(handle->read(0x0) & done); --looks) {
    if (looks == 0) return ERT_CMD_STATE_TIMEOUT;
  }
  handle->write(0xc, handle->read(0xc));
  handle->is_running = false;
  return ERT_CMD_STATE_COMPLETED;
}

// XRT resets only a kernel that it was told has the bit. Otherwise it gives up the whole card.
ert_cmd_state run::abort() {
  constexpr std::uint32_t reset = 1 << 8;
  const std::string &top = handle->kernel->top;
  if (settings["Runtime.sw_reset_kernels"].find('/' + top + '/') == std::string::npos) std::abort();
  handle->write(0x0, reset);
  while (handle->read(0x0) & reset) continue;
  std::printf("after the reset, the control register is %u\n", handle->read(0x0));
  handle->is_running = false;
  return ERT_CMD_STATE_ABORT;
}

}  // namespace xrt
