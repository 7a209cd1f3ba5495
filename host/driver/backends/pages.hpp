// Hands out one range of addresses in whole pages, for a platform that has no allocator.

#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "failure.hpp"

namespace olympus::detail {

class Pages {
 public:
  static constexpr std::uint64_t page_bytes = 4096;

  // `name` and `remedy` begin and end the message when it is full.
  Pages(std::uint64_t bytes, std::string name, std::string remedy)
      : bytes_(bytes), name_(std::move(name)), remedy_(std::move(remedy)) {}

  // The first gap that is large enough.
  std::uint64_t take(std::uint64_t wanted) {
    const std::lock_guard<std::mutex> lock(turn_);
    const std::uint64_t length = (wanted + page_bytes - 1) / page_bytes * page_bytes;
    std::uint64_t start = 0;
    for (const auto &[taken, end] : taken_) {
      if (taken - start >= length) break;
      start = end;
    }
    if (bytes_ - start < length) {
      fail(OLYMPUS_OUT_OF_MEMORY,
           name_ + " has no gap of " + std::to_string(length) + " bytes; " + remedy_);
    }
    taken_[start] = start + length;
    return start;
  }

  void give_back(std::uint64_t start) {
    const std::lock_guard<std::mutex> lock(turn_);
    taken_.erase(start);
  }

 private:
  const std::uint64_t bytes_;
  const std::string name_, remedy_;
  std::mutex turn_;
  std::map<std::uint64_t, std::uint64_t> taken_;  // the end of each allocation, by its start
};

}  // namespace olympus::detail
