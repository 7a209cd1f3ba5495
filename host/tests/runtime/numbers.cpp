// The driver's conversions between numbers and elements.

#include <cassert>
#include <cmath>
#include <cstdio>
#include <vector>

#include "failure.hpp"
#include "src/numbers.cpp"

namespace {

using Bytes = std::vector<unsigned char>;
using Numbers = std::vector<double>;

olympus_parameter parameter(std::uint32_t width, std::uint32_t bytes, olympus_coding coding) {
  olympus_parameter result{};
  result.name = "x", result.width = width, result.element_bytes = bytes, result.coding = coding;
  return result;
}

// Empty if it is refused.
Bytes encoded(const olympus_parameter &own, const Numbers &numbers) {
  Bytes bytes(numbers.size() / own.coding.lanes * own.element_bytes, 0x55);
  try {
    olympus::detail::encode(own, numbers.data(), numbers.size(), bytes.data());
  } catch (const olympus::detail::Failure &) {
    bytes.clear();
  }
  return bytes;
}

Numbers decoded(const olympus_parameter &own, const Bytes &bytes) {
  Numbers numbers(bytes.size() / own.element_bytes * own.coding.lanes);
  olympus::detail::decode(own, bytes.data(), numbers.size(), numbers.data());
  return numbers;
}

}  // namespace

int main() {
  const Numbers halves[] = {{3, -2, 4, -3}, {2, -2, 3, -3}, {2, -3, 3, -4}, {3, -3, 4, -4},
                            {2, -2, 4, -4}, {2, -3, 3, -4}, {2, -2, 3, -3}};
  for (int mode = OLYMPUS_TIES_UP; mode <= OLYMPUS_TO_ZERO; ++mode) {
    const auto own = parameter(5, 1, {1, 5, OLYMPUS_INT, 1, 1, olympus_rounding(mode), 0});
    Numbers back = decoded(own, encoded(own, {1.25, -1.25, 1.75, -1.75}));
    for (double &number : back) number *= 2;
    assert(back == halves[mode]);
  }

  auto pairs = parameter(16, 2, {2, 6, OLYMPUS_INT, 1, 3, OLYMPUS_DOWN, 0});
  assert((encoded(pairs, {1.5, -0.01, -4, 3.99}) == Bytes{0x0c, 0xff, 0xe0, 0x1f}));
  assert((decoded(pairs, {0xcc, 0x3f}) == Numbers{1.5, -0.125}));
  assert(encoded(pairs, {4, 0}).empty() && encoded(pairs, {0, 0, 0}).empty());
  pairs.coding.saturates = 1;
  assert((encoded(pairs, {4, -INFINITY}) == Bytes{0x1f, 0xe0}) && encoded(pairs, {NAN, 0}).empty());

  const auto triples = parameter(9, 2, {3, 3, OLYMPUS_UINT, 0, 0, OLYMPUS_TIES_UP, 0});
  assert((encoded(triples, {1, 2, 7}) == Bytes{0xd1, 0x01}));
  assert(encoded(triples, {1, 2, 8}).empty() && encoded(triples, {1, 2, 0.5}).empty());

  const auto reals = parameter(64, 8, {2, 32, OLYMPUS_FLOAT, 0, 0, OLYMPUS_TIES_UP, 0});
  assert((encoded(reals, {1, -2}) == Bytes{0, 0, 0x80, 0x3f, 0, 0, 0, 0xc0}));
  assert((decoded(reals, encoded(reals, {0.375, -2})) == Numbers{0.375, -2}));
  std::puts("all cases passed");
}
