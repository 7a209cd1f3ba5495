#include "json.hpp"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <string_view>

#include "failure.hpp"

namespace olympus::detail {
namespace {

constexpr std::size_t most_json_bytes = 16 << 20;
constexpr unsigned most_json_depth = 64;

class JsonParser {
 public:
  JsonParser(std::string_view text, const std::string &path) : rest_(text) {
    here_.file = std::make_shared<const std::string>(path);
  }

  Json document() {
    if (rest_.substr(0, 3) == "\xEF\xBB\xBF") rest_.remove_prefix(3);
    if (rest_.substr(0, 4).find('\0') != rest_.npos) here_.refuse("this file is UTF-16; save it as UTF-8");
    Json whole = value(0);
    skip_space();
    if (!rest_.empty()) here_.refuse("there is more after the end of the JSON");
    return whole;
  }

 private:
  bool next_is(std::string_view marks) const { return !rest_.empty() && marks.find(rest_[0]) != marks.npos; }

  void skip_space() {
    for (; next_is(" \t\r\n"); rest_.remove_prefix(1)) here_.line += rest_[0] == '\n';
    if (next_is("/#")) here_.refuse("JSON has no comments");
  }

  bool take(char mark) {
    skip_space();
    if (rest_.empty() || rest_[0] != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }

  char next_in_string() {
    if (rest_.empty() || rest_[0] == '\n') here_.refuse("this string does not end");
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    return letter;
  }

  unsigned code_unit() {
    const char digits[4] = {next_in_string(), next_in_string(), next_in_string(), next_in_string()};
    unsigned code = 0;
    if (std::from_chars(digits, digits + 4, code, 16).ptr != digits + 4 || code == 0) {
      here_.refuse("`\\u` needs the four hex digits of a character");
    }
    return code;
  }

  std::string escaped() {
    const char letter = next_in_string();
    const std::size_t at = std::string_view("\"\\/bfnrt").find(letter);
    if (at != std::string_view::npos) return {"\"\\/\b\f\n\r\t"[at]};
    if (letter != 'u') here_.refuse("JSON has no such escape; write a backslash as `\\\\`");
    unsigned code = code_unit();
    if (code >> 10 == 0x36 && rest_.substr(0, 2) == "\\u") {
      rest_.remove_prefix(2);
      code = 0x10000 + ((code & 0x3FF) << 10 | (code_unit() & 0x3FF));
    }
    if (code < 0x80) return {static_cast<char>(code)};
    const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    std::string bytes(1, static_cast<char>(0xFF80 >> tail | code >> 6 * tail));
    for (int at = tail - 1; at >= 0; --at) bytes += static_cast<char>(0x80 | (code >> 6 * at & 0x3F));
    return bytes;
  }

  // After its opening quote.
  std::string string() {
    std::string text;
    for (char letter; (letter = next_in_string()) != '"';) text += letter == '\\' ? escaped() : std::string{letter};
    return text;
  }

  void items(Json &whole, char end, unsigned depth) {
    if (depth == most_json_depth) here_.refuse("the JSON is nested too deeply");
    if (take(end)) return;
    do {
      if (take(end)) here_.refuse("JSON has no comma after the last item");
      std::string key;
      if (whole.kind == Json::Kind::object) {
        if (!take('"')) here_.refuse("expected a key in double quotes");
        key = string();
        if (whole.items.size() == 1024) here_.refuse("an object has at most 1024 keys");
        if (whole.find(key) != nullptr) here_.refuse(quoted(key) + " is given twice");
        if (!take(':')) here_.refuse("expected `:`");
      }
      whole.items.push_back(value(depth + 1));
      whole.items.back().key = key;
    } while (take(','));
    if (!take(end)) here_.refuse(std::string("expected `,` or `") + end + "`");
  }

  Json value(unsigned depth) {
    skip_space();
    Json found = here_;
    if (take('"')) {
      found.kind = Json::Kind::string;
      found.text = string();
    } else if (take('[')) {
      found.kind = Json::Kind::list;
      items(found, ']', depth);
    } else if (take('{')) {
      found.kind = Json::Kind::object;
      items(found, '}', depth);
    } else {
      found.text = rest_.substr(0, rest_.find_first_of(" \t\r\n,]}"));
      rest_.remove_prefix(found.text.size());
      if (found.text.empty()) here_.refuse("expected a value");
      if (found.text != "true" && found.text != "false" && found.text != "null") found.number();
    }
    return found;
  }

  std::string_view rest_;
  Json here_;
};

}  // namespace

Json Json::read(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  char piece[4096];
  while (file.read(piece, sizeof piece), file.gcount() > 0) {
    text.append(piece, static_cast<std::size_t>(file.gcount()));
    if (text.size() > most_json_bytes) throw std::runtime_error(path + ": the file is larger than 16 MiB");
  }
  if (!file.eof()) throw std::runtime_error(path + ": the file cannot be read");
  return JsonParser(text, path).document();
}

void Json::refuse(const std::string &message) const {
  throw std::runtime_error(*file + ":" + std::to_string(line) + ": " + message);
}

const Json *Json::find(const std::string &name) const {
  if (kind != Kind::object) refuse("expected an object, with " + quoted(name));
  for (const Json &item : items) {
    if (item.key == name) return &item;
  }
  return nullptr;
}

const Json &Json::at(const std::string &name) const {
  const Json *found = find(name);
  if (found == nullptr) refuse(quoted(name) + " is missing");
  return *found;
}

std::string Json::text_or(const std::string &name, const std::string &otherwise) const {
  return find(name) != nullptr ? at(name).as_text() : otherwise;
}

const std::vector<Json> &Json::list_at(const std::string &name) const {
  static const std::vector<Json> none;
  return find(name) != nullptr ? at(name).list() : none;
}

const std::vector<Json> &Json::list() const {
  if (kind != Kind::list) refuse("expected a list");
  return items;
}

const std::string &Json::as_text() const {
  if (kind == Kind::list || kind == Kind::object) refuse("expected a single value");
  return text;
}

double Json::number() const {
  double value = 0;
  const char *end = as_text().data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(value)) {
    refuse("expected a number, not " + quoted(text.substr(0, 40)));
  }
  return value;
}

std::string json_string(const std::string &text) {
  std::string result = "\"";
  for (const char letter : text) {
    char escape[8];
    std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned char>(letter));
    const bool is_plain = static_cast<unsigned char>(letter) >= ' ' && letter != '"' && letter != '\\';
    result += is_plain ? std::string{letter} : escape;
  }
  return result + '"';
}

}  // namespace olympus::detail
