#include "numbers.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "failure.hpp"

namespace olympus::detail {
namespace {

void check_count(const olympus_parameter &parameter, std::uint64_t count) {
  const std::uint32_t lanes = parameter.coding.lanes;
  if (lanes == 0) {
    fail(OLYMPUS_BAD_ARGUMENT, quoted(parameter.name) + " holds plain numbers; use them as they are");
  }
  if (count % lanes != 0) {
    fail(OLYMPUS_BAD_ARGUMENT,
         quoted(parameter.name) + " takes numbers in groups of " + std::to_string(lanes));
  }
}

double rounded(double value, olympus_rounding rounding) {
  const double below = std::floor(value);
  if (value == below || rounding == OLYMPUS_DOWN) return below;
  if (rounding == OLYMPUS_TO_ZERO) return std::trunc(value);
  const bool tie_goes_up = rounding == OLYMPUS_TIES_UP ||
                           (rounding == OLYMPUS_TIES_TO_ZERO && value < 0) ||
                           (rounding == OLYMPUS_TIES_FROM_ZERO && value > 0) ||
                           (rounding == OLYMPUS_TIES_TO_EVEN && std::fmod(below, 2) != 0);
  return value > below + 0.5 || (value == below + 0.5 && tie_goes_up) ? below + 1 : below;
}

template <class To, class From>
To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// The message does not show the value, since it may be part of a key.
std::int64_t bits_of(const olympus_parameter &parameter, double number) {
  const olympus_coding &coding = parameter.coding;
  if (coding.type == OLYMPUS_FLOAT) {
    if (coding.bits == 64) return same_bits<std::int64_t>(number);
    if (!std::isfinite(number) || std::fabs(number) <= FLT_MAX) {
      return same_bits<std::uint32_t>(static_cast<float>(number));
    }
  } else {
    const bool is_signed = coding.type == OLYMPUS_INT;
    const double end = std::ldexp(1.0, static_cast<int>(coding.bits) - (is_signed ? 1 : 0));
    const double whole = rounded(std::ldexp(number, coding.fraction_bits), coding.rounding);
    const double held = std::clamp(whole, is_signed ? -end : 0, end - 1);
    const bool fits = coding.is_fixed ? held == whole || coding.saturates : held == number;
    if (fits && !std::isnan(number)) return static_cast<std::int64_t>(held);
  }
  fail(OLYMPUS_BAD_ARGUMENT, "a value does not fit the type of " + quoted(parameter.name));
}

double number_of(const olympus_coding &coding, std::uint64_t bits) {
  if (coding.type == OLYMPUS_FLOAT) {
    if (coding.bits == 64) return same_bits<double>(bits);
    return same_bits<float>(static_cast<std::uint32_t>(bits));
  }
  const bool is_negative = coding.type == OLYMPUS_INT && bits >> (coding.bits - 1) != 0;
  const double offset = is_negative ? std::ldexp(1.0, static_cast<int>(coding.bits)) : 0;
  return std::ldexp(static_cast<double>(bits) - offset, -coding.fraction_bits);
}

}  // namespace

void encode(const olympus_parameter &parameter, const double *numbers, std::uint64_t count,
            unsigned char *elements) {
  check_count(parameter, count);
  const std::uint32_t lanes = parameter.coding.lanes;
  const std::uint32_t stride = lanes == 1 ? 8 * parameter.element_bytes : parameter.width / lanes;
  std::fill_n(elements, count / lanes * parameter.element_bytes, 0);
  for (std::uint64_t place = 0; place < count; ++place) {
    const auto bits = static_cast<std::uint64_t>(bits_of(parameter, numbers[place]));
    unsigned char *element = elements + place / lanes * parameter.element_bytes;
    for (std::uint64_t bit = 0, at = place % lanes * stride; bit < stride; ++bit, ++at) {
      element[at / 8] |= static_cast<unsigned char>((bits >> bit & 1) << at % 8);
    }
  }
}

void decode(const olympus_parameter &parameter, const unsigned char *elements, std::uint64_t count,
            double *numbers) {
  check_count(parameter, count);
  const olympus_coding &coding = parameter.coding;
  for (std::uint64_t place = 0; place < count; ++place) {
    const unsigned char *element = elements + place / coding.lanes * parameter.element_bytes;
    std::uint64_t bits = 0, at = place % coding.lanes * (parameter.width / coding.lanes);
    for (std::uint32_t bit = 0; bit < coding.bits; ++bit, ++at) {
      bits |= static_cast<std::uint64_t>(element[at / 8] >> at % 8 & 1) << bit;
    }
    numbers[place] = number_of(coding, bits);
  }
}

}  // namespace olympus::detail
