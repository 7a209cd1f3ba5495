// How errors travel inside the driver. The C interface turns them into a status and a message.

#pragma once

#include <atomic>
#include <memory>
#include <stdexcept>
#include <string>

#include "olympus.h"

namespace olympus::detail {

struct Failure : std::runtime_error {
  Failure(olympus_status status, const std::string &message)
      : std::runtime_error(message), status(status) {}

  // Notes that the program has been told.
  void hear() const {
    if (is_heard) *is_heard = true;
  }

  olympus_status status;
  // Only that of a started call has one, which it shares with all the failures that follow from it.
  std::shared_ptr<std::atomic<bool>> is_heard;
};

[[noreturn]] inline void fail(olympus_status status, const std::string &message) {
  throw Failure(status, message);
}

// The exception that is being handled, as the caller is to see it.
inline Failure current_failure() {
  try {
    throw;
  } catch (const Failure &failure) {
    return failure;
  } catch (const std::bad_alloc &) {
    return {OLYMPUS_OUT_OF_MEMORY, "out of memory"};
  } catch (const std::exception &error) {
    return {OLYMPUS_DEVICE_ERROR, error.what()};
  }
}

inline std::string quoted(const std::string &name) { return "`" + name + "`"; }

}  // namespace olympus::detail
