// A JSON document whose values know their lines. The driver depends on no library that could read it.

#pragma once

#include <memory>
#include <string>
#include <vector>

namespace olympus::detail {

// All errors are a std::runtime_error that starts with `FILE:LINE: `.
struct Json {
  enum class Kind { word, string, list, object };

  static Json read(const std::string &path);

  [[noreturn]] void refuse(const std::string &message) const;

  // Of an object. The first gives null for a key that is absent.
  const Json *find(const std::string &name) const;
  const Json &at(const std::string &name) const;
  std::string text_or(const std::string &name, const std::string &otherwise) const;
  // Empty for a key that is absent.
  const std::vector<Json> &list_at(const std::string &name) const;

  const std::vector<Json> &list() const;
  const std::string &as_text() const;
  // A number may be in quotes.
  double number() const;

  Kind kind = Kind::word;
  std::string text;         // of a string, a number, `true`, `false` or `null`
  std::vector<Json> items;  // of a list or an object
  std::string key;          // in the object that holds it
  std::shared_ptr<const std::string> file;
  unsigned line = 1;
};

std::string json_string(const std::string &text);

}  // namespace olympus::detail
