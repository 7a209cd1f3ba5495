#include "values.hpp"

#include <cstring>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "host buffers are little-endian");

namespace olympus::detail {
namespace {

template <class Real>
bool real_at_most(const void *left, const void *right) {
  Real a, b;
  std::memcpy(&a, left, sizeof a);
  std::memcpy(&b, right, sizeof b);
  return a <= b;
}

// Compares the low `width` bits of two integers.
bool integer_at_most(const void *left, const void *right, std::uint32_t width, bool is_signed) {
  const std::uint32_t top = (width - 1) / 8;
  const unsigned top_bit = 1u << (width - 1) % 8;
  const auto byte = [&](const void *value, std::uint32_t at) -> unsigned {
    const unsigned bits = static_cast<const std::uint8_t *>(value)[at];
    // With its sign flipped, a signed number sorts like an unsigned one.
    return at != top ? bits : (bits & (2 * top_bit - 1)) ^ (is_signed ? top_bit : 0);
  };
  for (std::uint32_t at = top + 1; at-- > 0;) {
    if (byte(left, at) != byte(right, at)) return byte(left, at) < byte(right, at);
  }
  return true;
}

bool in_range(const olympus_parameter &parameter, const void *value, std::uint32_t width) {
  const auto at_most = [&](const void *left, const void *right) {
    if (parameter.type != OLYMPUS_FLOAT) {
      return integer_at_most(left, right, width, parameter.type == OLYMPUS_INT);
    }
    return width == 32 ? real_at_most<float>(left, right) : real_at_most<double>(left, right);
  };
  return at_most(parameter.least, value) && at_most(value, parameter.greatest);
}

}  // namespace

std::uint64_t batch_bytes(const olympus_parameter &parameter, std::uint64_t jobs) {
  if (!repeats_each_job(parameter)) return job_bytes(parameter);
  std::uint64_t bytes = 0;
  if (__builtin_mul_overflow(jobs, job_bytes(parameter), &bytes)) {
    fail(OLYMPUS_BAD_ARGUMENT,
         std::to_string(jobs) + " jobs of " + quoted(parameter.name) + " fit no memory");
  }
  return bytes;
}

void check_size(const olympus_parameter &parameter, std::uint64_t jobs, const void *host,
                std::uint64_t bytes) {
  const std::uint64_t wanted = batch_bytes(parameter, jobs);
  if (host == nullptr && wanted != 0) {
    fail(OLYMPUS_BAD_ARGUMENT, quoted(parameter.name) + " was not given");
  }
  if (bytes != wanted) {
    const std::string times = repeats_each_job(parameter) ? std::to_string(jobs) + " jobs of " : "";
    const std::string reason =
        parameter.length != nullptr ? ", since its length is " + quoted(parameter.length) : "";
    fail(OLYMPUS_BAD_ARGUMENT, quoted(parameter.name) + " has " + std::to_string(bytes) +
                                   " bytes, but needs " + std::to_string(wanted) + ": " + times +
                                   std::to_string(parameter.elements) + " elements of " +
                                   std::to_string(parameter.element_bytes) + " bytes" + reason);
  }
}

void check_range(const olympus_parameter &parameter, const void *host, std::uint64_t bytes) {
  if (parameter.range == nullptr) return;
  for (std::uint64_t at = 0; at < bytes; at += parameter.element_bytes) {
    // The spare high bits of a buffer's elements are ignored.
    if (!in_range(parameter, static_cast<const char *>(host) + at, parameter.width)) {
      fail(OLYMPUS_BAD_ARGUMENT, quoted(parameter.name) + " of job " +
                                     std::to_string(at / job_bytes(parameter)) +
                                     " is outside its range, " + parameter.range);
    }
  }
}

Words scalar_words(const olympus_parameter &parameter, const olympus_argument &argument,
                   std::uint64_t jobs) {
  const void *value = argument.host != nullptr ? argument.host : parameter.default_value;
  if (value == nullptr) {
    fail(OLYMPUS_BAD_ARGUMENT, "scalar " + quoted(parameter.name) + " has no value and no default");
  }
  if (argument.host != nullptr) check_size(parameter, 1, argument.host, argument.bytes);
  std::uint32_t length = 0;
  if (argument.host == nullptr && parameter.default_is_per_job) {
    std::memcpy(&length, value, sizeof length);
    if (__builtin_mul_overflow(length, jobs, &length)) {
      fail(OLYMPUS_BAD_ARGUMENT, "the series are too long for scalar " + quoted(parameter.name));
    }
    value = &length;
  }
  if (parameter.range != nullptr && !in_range(parameter, value, 8 * parameter.element_bytes)) {
    fail(OLYMPUS_BAD_ARGUMENT,
         "scalar " + quoted(parameter.name) + " is outside its range, " + parameter.range);
  }
  Words words((parameter.element_bytes + 3) / 4);
  std::memcpy(words.data(), value, parameter.element_bytes);
  return words;
}

}  // namespace olympus::detail
