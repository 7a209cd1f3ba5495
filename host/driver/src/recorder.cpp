#include "recorder.hpp"

#include <fcntl.h>

#include <cstdlib>
#include <string>

#include "failure.hpp"

namespace olympus::detail {
namespace {

constexpr std::uint64_t no_parameter = UINT64_MAX;

}  // namespace

Recorder::Recorder() {
  const char *folder = std::getenv("OLYMPUS_SIMULATOR_RECORDS");
  if (folder == nullptr || std::getenv("OLYMPUS_SIMULATOR") == nullptr) return;
  std::string path = std::string(folder) + "/XXXXXX";
  file_.reset(fdopen(mkostemp(path.data(), O_CLOEXEC), "wb"));
  if (!file_) fail(OLYMPUS_NO_DEVICE, "cannot write to the simulator's folder " + quoted(folder));
}

void Recorder::scalar(std::uint32_t kernel, std::uint32_t parameter, const Words &words) {
  input(kernel, parameter, words.data(), words.size() * sizeof words[0]);
}

void Recorder::input(std::uint32_t kernel, std::uint32_t parameter, const void *host,
                     std::uint64_t bytes) {
  append(kernel, parameter, bytes, host);
}

void Recorder::ran(std::uint32_t kernel, std::uint64_t jobs) {
  append(kernel, no_parameter, jobs, nullptr);
}

void Recorder::append(std::uint64_t kernel, std::uint64_t parameter, std::uint64_t amount,
                      const void *host) {
  if (!is_on()) return;
  const std::lock_guard<std::mutex> lock(turn_);
  const std::uint64_t head[] = {kernel, parameter, amount};
  std::fwrite(head, 1, sizeof head, file_.get());
  if (host != nullptr) std::fwrite(host, 1, amount, file_.get());
  if (std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0) {
    fail(OLYMPUS_DEVICE_ERROR, "cannot record the inputs for the simulator; is its disk full?");
  }
}

}  // namespace olympus::detail
