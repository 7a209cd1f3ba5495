// Works out a `length` from the scalars of a batch, on signed numbers of 64 bits.

#include <algorithm>
#include <optional>
#include <sstream>

#include "parts.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

// Empty after an overflow, or a division by zero.
using Number = std::optional<std::int64_t>;

Number value_of(const olympus_parameter &scalar, const olympus_argument &argument) {
  Words words = scalar_words(scalar, argument);
  words.resize(2);
  const unsigned spare = 64 - 8 * scalar.element_bytes;
  const auto high = static_cast<std::int64_t>((std::uint64_t{words[1]} << 32 | words[0]) << spare);
  if (scalar.type == OLYMPUS_INT) return high >> spare;
  if (spare == 0 && high < 0) return {};
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(high) >> spare);
}

Number apply(char operation, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (operation) {
    case '+': return __builtin_add_overflow(a, b, &result) ? Number{} : result;
    case '-': return __builtin_sub_overflow(a, b, &result) ? Number{} : result;
    case '*': return __builtin_mul_overflow(a, b, &result) ? Number{} : result;
    case '<': return std::min(a, b);
    case '>': return std::max(a, b);
    default: break;
  }
  if (b == 0 || (a == INT64_MIN && b == -1)) return {};
  return operation == '%' ? a % b : a / b + (operation == '^' && a % b > 0);
}

Number evaluate(const olympus_kernel &kernel, const char *terms, const olympus_argument *arguments) {
  std::vector<std::int64_t> stack;
  std::istringstream text(terms);
  for (std::string term; text >> term;) {
    Number value;
    if (term[0] == '$') {
      const unsigned long at = std::stoul(term.substr(1));
      value = value_of(kernel.parameters[at], arguments[at]);
    } else if (term.back() >= '0' && term.back() <= '9') {
      value = std::stoll(term);
    } else {
      value = apply(term[0], stack[stack.size() - 2], stack.back());
      stack.resize(stack.size() - 2);
    }
    if (!value) return {};
    stack.push_back(*value);
  }
  return stack.back();
}

}  // namespace

std::uint64_t length_of(const olympus_kernel &kernel, std::uint32_t parameter,
                        const olympus_argument *arguments) {
  const olympus_parameter &buffer = kernel.parameters[parameter];
  const Number length = evaluate(kernel, buffer.length_terms, arguments);
  // A stream has no way to tell of a job without elements.
  const std::int64_t least = buffer.is_direct ? 0 : 1;
  if (!length || *length < least || static_cast<std::uint64_t>(*length) > buffer.most_elements) {
    fail(OLYMPUS_BAD_ARGUMENT,
         "the length of " + quoted(buffer.name) + ", " + quoted(buffer.length) + ", is " +
             (length ? std::to_string(*length) : "no count of elements") + "; it must be from " +
             std::to_string(least) + " to " + std::to_string(buffer.most_elements));
  }
  return *length;
}

}  // namespace olympus::detail
