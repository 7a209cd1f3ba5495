// Memory that the driver treats as the card's, though it lies on the host.

#pragma once

#include <cstring>

#include "backend.hpp"

namespace olympus::detail {

class HostMemory : public Memory {
 public:
  explicit HostMemory(std::uint64_t bytes) : bytes_(bytes) {}

  std::uint64_t address() const override { return reinterpret_cast<std::uintptr_t>(bytes_.data()); }
  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    std::memcpy(at(offset), host, bytes);
  }
  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    std::memcpy(host, at(offset), bytes);
  }

  char *at(std::uint64_t offset) { return bytes_.data() + offset; }

  // Where an argument points, if its memory is of this kind.
  static char *behind(const Argument &argument) {
    return static_cast<HostMemory &>(*argument.memory).at(argument.memory_offset);
  }

 private:
  std::vector<char> bytes_;
};

}  // namespace olympus::detail
