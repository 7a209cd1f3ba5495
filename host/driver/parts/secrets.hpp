// Keys, and the entropy that they are drawn from.

#pragma once

#include <string.h>
#include <sys/random.h>

#include <array>

#include "failure.hpp"

namespace olympus::detail {

struct Key : std::array<std::uint8_t, 32> {
  ~Key() { explicit_bzero(data(), size()); }
};

template <class T>
T random_value() {
  T value;
  if (getentropy(&value, sizeof value) != 0) fail(OLYMPUS_DEVICE_ERROR, "the host has no entropy");
  return value;
}

}  // namespace olympus::detail
