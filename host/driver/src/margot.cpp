// Makes a tuner from a block of mARGOt's margot.json and its operating points.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "failure.hpp"
#include "json.hpp"
#include "olympus_tuner/state.h"
#include "olympus_variants.h"

namespace olympus::detail {
namespace {

void check_at(const Json &place, const char *error) {
  if (error != nullptr) place.refuse(error);
}

// The one called `name`, or the first if that is null.
const Json &named_in(const Json &list, const char *name, const std::string &what) {
  std::string known;
  for (const Json &item : list.list()) {
    if (name == nullptr || item.at("name").as_text() == name) return item;
    known += (known.empty() ? "; there is " : ", ") + quoted(item.at("name").text);
  }
  list.refuse("there is no " + what + (name != nullptr ? " " + quoted(name) : "") + known);
}

template <class Value>
Value meaning_of(const Json &word, std::initializer_list<std::pair<const char *, Value>> meanings) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter; };
  const auto is_like = [&](char a, char b) { return lower(a) == lower(b); };
  std::string known;
  for (const auto &[text, value] : meanings) {
    if (std::equal(word.as_text().begin(), word.text.end(), text, text + std::strlen(text), is_like)) return value;
    known += (known.empty() ? "" : ", ") + quoted(text);
  }
  word.refuse(quoted(word.text) + " is none of " + known);
}

// Twelve digits hide the rounding in the steps of a range.
std::string number_text(double value) {
  char text[40];
  const int digits = value == std::floor(value) ? 17 : 12;
  return {text, std::to_chars(text, text + sizeof text, value, std::chars_format::general, digits).ptr};
}

bool is_string_knob(const Json &knob) { return knob.text_or("type", "") == "string"; }

std::vector<Json> values_of(const Json &knob) {
  if (!knob.list_at("values").empty()) return knob.list_at("values");
  const std::vector<Json> &range = knob.list_at("range");
  if (range.size() != 2 && range.size() != 3) knob.refuse("this knob needs `values`, or `range: [min, max, step]`");
  const double first = range[0].number(), step = range.size() == 3 ? range[2].number() : 1;
  const double count = std::ceil((range[1].number() - first) / step - 1e-9);
  if (!(step > 0 && count >= 1 && count <= OLYMPUS_MOST_VARIANTS)) knob.refuse("a range must have 1 to 4096 values");
  std::vector<Json> values(static_cast<std::size_t>(count), range[0]);
  for (std::size_t at = 0; at < values.size(); ++at) {
    values[at].text = number_text(first + step * static_cast<double>(at));
  }
  return values;
}

class MargotBlock {
 public:
  MargotBlock(const Json &block, olympus_tuner &tuner) : block_(block), tuner_(tuner) {
    for (const Json &knob : block.list_at("knobs")) declare(knob);
    for (const Json &metric : block.list_at("metrics")) observe(metric, declare(metric));
  }

  void add_points(const Json &points) {
    const std::vector<Json> &features = block_.list_at("features");
    if (features.size() > OLYMPUS_MOST_FIGURES) block_.refuse("a block has at most 32 features");
    for (const Json &feature : features) {
      const Json *comparison = feature.find("comparison");
      tuner_.matches[tuner_.feature_count++] = comparison == nullptr ? OLYMPUS_MATCH_ANY :
          meaning_of<olympus_match>(*comparison, {{"le", OLYMPUS_MATCH_AT_MOST}, {"ge", OLYMPUS_MATCH_AT_LEAST},
                                                  {"=", OLYMPUS_MATCH_EQUAL}, {"-", OLYMPUS_MATCH_ANY}});
    }
    if (const Json *distance = block_.find("feature_distance")) {
      tuner_.normalizes_features = meaning_of<int>(*distance, {{"euclidean", 0}, {"normalized", 1}});
    }
    if (points.list().empty()) points.refuse("this block has no operating point");
    for (const Json &point : points.items) add_point(point);
  }

  void add_combinations(std::vector<Json> chosen = {}) {
    const std::vector<Json> &knobs = block_.list_at("knobs");
    if (knobs.empty()) block_.refuse("this block has no knob, so there is nothing to choose");
    if (chosen.size() == knobs.size()) return add_variant(block_, chosen, {});
    const std::vector<Json> values = values_of(knobs[chosen.size()]);
    chosen.emplace_back();
    for (const Json &value : values) {
      chosen.back() = value;
      add_combinations(chosen);
    }
  }

  void set_goal(const Json &given) {
    olympus_goal goal{};
    std::vector<olympus_term> terms;
    std::vector<olympus_constraint> constraints;
    for (const Json &direction : given.items) {
      if (direction.key == "name" || direction.key == "subject_to") continue;
      goal.maximizes = direction.key == "maximize";
      if (!goal.maximizes && direction.key != "minimize") direction.refuse("a goal has no " + quoted(direction.key));
      if (!terms.empty() || direction.items.size() != 1) direction.refuse("a goal has one rank, with one mean");
      goal.is_product = direction.find("geometric_mean") != nullptr;
      for (const Json &term : direction.at(goal.is_product ? "geometric_mean" : "linear_mean").list()) {
        if (term.kind != Json::Kind::object || term.items.size() != 1) term.refuse("expected `{\"name\": weight}`");
        terms.push_back({declared(term, term.items[0].key), term.items[0].number()});
      }
    }
    for (const Json &rule : given.list_at("subject_to")) {
      const auto comparison = meaning_of<olympus_comparison>(
          rule.at("comparison"),
          {{"le", OLYMPUS_AT_MOST}, {"ge", OLYMPUS_AT_LEAST}, {"lt", OLYMPUS_BELOW}, {"gt", OLYMPUS_ABOVE}});
      const double confidence = rule.find("confidence") != nullptr ? rule.at("confidence").number() : 0;
      const char *subject = declared(rule.at("subject"), rule.at("subject").as_text());
      constraints.push_back({subject, comparison, rule.at("value").number(), confidence});
    }
    // Without a rank, mARGOt takes the least value of the first knob.
    if (terms.empty() && !names_.empty()) terms.push_back({names_[0].c_str(), 1});
    goal.term_count = static_cast<std::uint32_t>(terms.size());
    goal.terms = terms.data();
    goal.constraint_count = static_cast<std::uint32_t>(constraints.size());
    goal.constraints = constraints.data();
    check_at(given, olympus_tuner_set_goal(&tuner_, &goal));
  }

 private:
  olympus_figure &declare(const Json &field) {
    const std::string &name = field.at("name").as_text();
    if (std::count(names_.begin(), names_.end(), name) != 0) field.refuse(quoted(name) + " is declared twice");
    names_.push_back(name);
    // The block's `time` or `throughput` need not be ours, which gives up its name.
    const int taken = olympus_figure_find(&tuner_, name.c_str());
    if (taken >= 0) tuner_.figures[taken].name[0] = '_';
    std::uint32_t number;
    check_at(field, olympus_figure_number(&tuner_, name.c_str(), &number));
    return tuner_.figures[number];
  }

  const char *declared(const Json &place, const std::string &name) const {
    if (std::count(names_.begin(), names_.end(), name) == 0) place.refuse(quoted(name) + " is no knob or metric");
    return name.c_str();
  }

  // Our clock stands in for a monitor of time or throughput. The program reports all others.
  void observe(const Json &metric, olympus_figure &figure) const {
    const std::string name = metric.text_or("observed_by", "");
    if (name.empty()) return;
    const Json &monitor = named_in(block_.at("monitors"), name.c_str(), "monitor");
    const std::string type = monitor.at("type").as_text();
    figure.source = type == "time" ? OLYMPUS_TIMED : type == "throughput" ? OLYMPUS_RATED : OLYMPUS_REPORTED;
    figure.scale = type == "time" ? 1e3 : 1;
    for (Json unit : monitor.list_at("constructor")) {
      const std::size_t last = unit.text.rfind("TimeUnit::");
      if (type != "time" || last == std::string::npos) continue;
      unit.text.erase(0, last + 10);
      figure.scale = meaning_of<double>(
          unit, {{"SECONDS", 1}, {"MILLISECONDS", 1e3}, {"MICROSECONDS", 1e6}, {"NANOSECONDS", 1e9}});
    }
  }

  void add_point(const Json &point) {
    std::vector<Json> knobs;
    std::vector<double> features;
    for (const Json &knob : block_.list_at("knobs")) knobs.push_back(point.at("knobs").at(knob.at("name").text));
    for (const Json &feature : block_.list_at("features")) {
      features.push_back(point.at("features").at(feature.at("name").as_text()).number());
    }
    add_variant(point, knobs, features);
    for (const Json &metric : block_.list_at("metrics")) {
      const Json &value = point.at("metrics").at(metric.at("name").text);
      const bool is_pair = value.kind == Json::Kind::list;
      if (is_pair && value.items.size() != 2) value.refuse("expected a number, or `[mean, deviation]`");
      const double mean = (is_pair ? value.items[0] : value).number();
      const double deviation = is_pair ? value.items[1].number() : 0;
      check_at(value, olympus_tuner_assume(&tuner_, tuner_.count - 1, value.key.c_str(), mean, deviation));
    }
  }

  void add_variant(const Json &place, const std::vector<Json> &values, const std::vector<double> &features) {
    std::string name, settings[2];
    const auto note = [&](std::string &object, const std::string &key, const std::string &text, bool is_string) {
      name += (name.empty() ? "" : " ") + key + "=" + text;
      object += (object.empty() ? "" : ", ") + json_string(key) + ": " + (is_string ? json_string(text) : text);
    };
    std::vector<double> numbers;
    for (std::size_t at = 0; at < values.size(); ++at) {
      const Json &knob = block_.list_at("knobs")[at];
      const bool is_string = is_string_knob(knob);
      numbers.push_back(is_string ? place_among(knob, values[at]) : values[at].number());
      note(settings[0], names_[at], is_string ? values[at].text : number_text(numbers[at]), is_string);
    }
    for (std::size_t at = 0; at < features.size(); ++at) {
      note(settings[1], block_.list_at("features")[at].at("name").text, number_text(features[at]), false);
    }
    const std::string json = "{\"knobs\": {" + settings[0] + "}, \"features\": {" + settings[1] + "}}";
    const olympus_variant variant{name.c_str(), 0, 0, nullptr, json.c_str()};
    check_at(place, olympus_tuner_add(&tuner_, &variant));
    const std::uint32_t added = tuner_.count - 1;
    for (std::size_t at = 0; at < values.size(); ++at) {
      check_at(values[at], olympus_tuner_assume(&tuner_, added, names_[at].c_str(), numbers[at], 0));
    }
    olympus_entry &entry = *tuner_.entries[added];
    std::copy(features.begin(), features.end(), entry.features);
    while (!std::equal(features.begin(), features.end(), tuner_.entries[entry.group]->features)) ++entry.group;
  }

  static double place_among(const Json &knob, const Json &value) {
    const std::vector<Json> &known = knob.list_at("values");
    const auto is_it = [&](const Json &each) { return each.as_text() == value.as_text(); };
    const auto found = std::find_if(known.begin(), known.end(), is_it);
    if (found == known.end() && !known.empty()) value.refuse(quoted(value.text) + " is not among the knob's `values`");
    return static_cast<double>(found - known.begin());
  }

  const Json &block_;
  olympus_tuner &tuner_;
  std::vector<std::string> names_;  // of the knobs, and then of the metrics
};

void read_margot(const olympus_margot &files, olympus_tuner &tuner) {
  if (files.config == nullptr) throw std::runtime_error("the path of margot.json is null");
  const Json config = Json::read(files.config);
  const Json &block = named_in(config.at("blocks"), files.block, "block");
  MargotBlock reader(block, tuner);
  if (files.points != nullptr) {
    reader.add_points(Json::read(files.points).at(block.at("name").as_text()));
  } else {
    reader.add_combinations();
  }
  const char *const goals = "extra-functional_requirements";
  if (files.goal != nullptr || !block.list_at(goals).empty()) {
    reader.set_goal(named_in(block.at(goals), files.goal, "goal"));
  }
}

}  // namespace
}  // namespace olympus::detail

const char *olympus_tuner_from_margot(const olympus_margot *files, olympus_tuner **tuner) {
  thread_local std::string message;
  *tuner = olympus_tuner_create();
  if (*tuner == nullptr) return "out of memory";
  try {
    olympus::detail::read_margot(*files, **tuner);
    return nullptr;
  } catch (const std::exception &error) {
    olympus_tuner_free(*tuner);
    *tuner = nullptr;
    message = error.what();
    return message.c_str();
  }
}
