// Notes the inputs of each batch for `olympus sim --run`, which gives them to the bare cores too.
//
// It does nothing outside a simulation. An entry is three 64-bit numbers: the kernel, a parameter
// and a count of bytes, which follow. One with no parameter says that so many jobs were run.

#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <mutex>

#include "words.hpp"

namespace olympus::detail {

class Recorder {
 public:
  Recorder();

  bool is_on() const { return file_ != nullptr; }
  // The parameter has this value until it gets another. For a scalar, `words` are its registers.
  void scalar(std::uint32_t kernel, std::uint32_t parameter, const Words &words);
  void input(std::uint32_t kernel, std::uint32_t parameter, const void *host, std::uint64_t bytes);
  void ran(std::uint32_t kernel, std::uint64_t jobs);

 private:
  void append(std::uint64_t kernel, std::uint64_t parameter, std::uint64_t amount, const void *host);

  std::unique_ptr<std::FILE, int (*)(std::FILE *)> file_{nullptr, std::fclose};
  std::mutex turn_;
};

}  // namespace olympus::detail
