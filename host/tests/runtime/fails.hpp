// Whether an action throws the error that a test expects. Any other is printed.

#pragma once

#include <cstdio>
#include <cstring>

#include "olympus.hpp"

template <class Action>
bool fails(olympus_status status, const char *words, Action action) {
  try {
    action();
  } catch (const olympus::Error &error) {
    if (error.status() == status && std::strstr(error.what(), words) != nullptr) return true;
    std::fprintf(stderr, "status %d: %s\n", error.status(), error.what());
  }
  return false;
}
