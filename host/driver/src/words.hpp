// The values of registers. Any may be a key, so every copy is erased as it is freed.

#pragma once

#include <string.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace olympus::detail {

template <class T>
struct ErasingAllocator {
  using value_type = T;

  T *allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T *first, std::size_t count) {
    explicit_bzero(first, count * sizeof(T));
    std::allocator<T>().deallocate(first, count);
  }

  bool operator==(const ErasingAllocator &) const { return true; }
  bool operator!=(const ErasingAllocator &) const { return false; }
};

using Words = std::vector<std::uint32_t, ErasingAllocator<std::uint32_t>>;

inline Words words_of(std::uint64_t number) {
  return {static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32)};
}

// Of one or two words.
inline std::uint64_t number_in(const Words &words) {
  return words[0] | (words.size() > 1 ? std::uint64_t{words[1]} << 32 : 0);
}

}  // namespace olympus::detail
