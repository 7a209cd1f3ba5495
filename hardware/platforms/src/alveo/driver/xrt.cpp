// Alveo cards, through XRT's managed kernels, which take arguments and hide their registers.
// The device is named by its index or its PCI address; the bitstream is an .xclbin.

#include "xrt.hpp"

#include <unistd.h>
#include <xrt/xrt_bo.h>
#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>

#include <algorithm>

#include "backend.hpp"

// Newer XRT prefers xrt::hw_context, which the XRT of Debian 12 lacks.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace olympus::detail {
namespace {

class XrtMemory : public Memory {
 public:
  XrtMemory(const xrt::device &device, std::uint64_t bytes, xrt::memory_group group)
      : buffer_(device, bytes, group) {}

  std::uint64_t address() const override { return buffer_.address(); }

  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    buffer_.write(host, bytes, offset);
    buffer_.sync(XCL_BO_SYNC_BO_TO_DEVICE, bytes, offset);
  }

  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    buffer_.sync(XCL_BO_SYNC_BO_FROM_DEVICE, bytes, offset);
    buffer_.read(host, bytes, offset);
  }

  // On a shell without an engine for this, XRT goes through the host itself, and warns of that.
  bool copy_from(std::uint64_t offset, Memory &source, std::uint64_t source_offset,
                 std::uint64_t bytes) override {
    buffer_.copy(static_cast<XrtMemory &>(source).buffer_, bytes, source_offset, offset);
    return true;
  }

  xrt::bo from(std::uint64_t offset) const {
    return offset == 0 ? buffer_ : xrt::bo(buffer_, buffer_.size() - offset, offset);
  }

 private:
  xrt::bo buffer_;
};

class XrtUnit : public UnitHandle {
 public:
  // Exclusive, since a core may keep state from one run to the next.
  XrtUnit(const xrt::device &device, const xrt::uuid &bitstream, const std::string &name)
      : device_(device),
        name_(name),
        kernel_(device, bitstream, name, xrt::kernel::cu_access_mode::exclusive),
        run_(kernel_) {}

  // From XRT 2.23, destroying a run that is under way aborts the process.
  ~XrtUnit() override {
    try {
      stop();
    } catch (const std::exception &) {
      static_cast<void>(new xrt::run(run_));
    }
  }

  std::unique_ptr<Memory> allocate(std::uint32_t, std::uint32_t argument,
                                   std::uint64_t bytes) override {
    const auto group = static_cast<xrt::memory_group>(kernel_.group_id(static_cast<int>(argument)));
    return std::make_unique<XrtMemory>(device_, bytes, group);
  }

  void start(const std::vector<Argument> &arguments) override {
    for (const Argument &argument : arguments) {
      const int index = static_cast<int>(argument.index);
      if (argument.memory) {
        run_.set_arg(index, static_cast<XrtMemory &>(*argument.memory).from(argument.memory_offset));
      } else {
        const void *value = argument.value.data();
        run_.set_arg(index, value, 4 * argument.value.size());
      }
    }
    run_.start();
    is_running_ = true;
  }

  void stop() override {
    if (is_running_) run_.abort();
    is_running_ = false;
  }

  bool wait(std::uint64_t timeout_ms) override {
    // XRT passes the timeout on as an int.
    const std::chrono::milliseconds timeout(std::min<std::uint64_t>(timeout_ms, INT32_MAX));
    switch (const ert_cmd_state state = run_.wait(timeout)) {
      case ERT_CMD_STATE_COMPLETED:
        is_running_ = false;
        return true;
      case ERT_CMD_STATE_NEW:
      case ERT_CMD_STATE_QUEUED:
      case ERT_CMD_STATE_SUBMITTED:
      case ERT_CMD_STATE_RUNNING:
      case ERT_CMD_STATE_TIMEOUT:
        return false;
      default:
        fail(OLYMPUS_DEVICE_ERROR, "XRT ended the run of " + quoted(name_) + " in command state " +
                                       std::to_string(state) + "; `dmesg` has the cause");
    }
  }

 private:
  xrt::device device_;
  std::string name_;
  xrt::kernel kernel_;
  xrt::run run_;
  bool is_running_ = false;
};

// XRT 2.18 renamed its tool.
std::string tool(const std::string &command) {
  return "`xrt-smi " + command + "` or `xbutil " + command + "`";
}

xrt::device open_xrt_device(const std::string &name) {
  try {
    if (name.find_first_not_of("0123456789") != std::string::npos) return xrt::device(name);
    return xrt::device(std::stoi(name));
  } catch (const std::exception &error) {
    fail(OLYMPUS_NO_DEVICE, "XRT cannot open card " + quoted(name) + ": " + error.what() + "; " +
                                tool("examine") + " lists the cards");
  }
}

// XRT knows the kernels only of a file that this process has loaded, whatever the card holds.
xrt::uuid load_bitstream(xrt::device &device, const std::string &path) {
  if (access(path.c_str(), R_OK) != 0) {
    fail(OLYMPUS_NO_DEVICE, "cannot read " + quoted(path) +
                                "; run `make` in vivado/, or set OLYMPUS_BITSTREAM to the .xclbin");
  }
  try {
    return device.load_xclbin(path);
  } catch (const std::exception &error) {
    fail(OLYMPUS_NO_DEVICE, "XRT cannot load " + quoted(path) + ": " + error.what() +
                                "; after a run that hung, the card needs " + tool("reset"));
  }
}

class XrtCard : public Backend {
 public:
  XrtCard(const olympus_plan &plan, const olympus_options &options)
      : plan_(plan),
        device_(open_xrt_device(options.device != nullptr ? options.device : "0")),
        bitstream_(load_bitstream(
            device_, options.bitstream != nullptr ? options.bitstream : built_bitstream(plan))) {}

  std::unique_ptr<UnitHandle> open_unit(std::uint32_t kernel, std::uint32_t unit) override {
    const olympus_unit &description = plan_.kernels[kernel].units[unit];
    const std::string name = std::string(description.top) + ":{" + description.instance + "}";
    try {
      return std::make_unique<XrtUnit>(device_, bitstream_, name);
    } catch (const std::exception &error) {
      fail(OLYMPUS_WRONG_PLAN, "XRT cannot open unit " + quoted(description.instance) + ": " +
                                   error.what() +
                                   "; the bitstream was built from another plan, or another "
                                   "program is using it");
    }
  }

 private:
  const olympus_plan &plan_;
  xrt::device device_;
  xrt::uuid bitstream_;
};

}  // namespace

std::unique_ptr<Backend> open_card(const olympus_plan &plan, const olympus_options &options) {
  prepare_xrt(plan);
  return std::make_unique<XrtCard>(plan, options);
}

}  // namespace olympus::detail
