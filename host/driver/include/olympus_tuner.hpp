// The tuner over C++ functions. olympus_tuner.h explains its parts.

#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <map>

#include "olympus.hpp"
#include "olympus_variants.h"

namespace olympus {

using Figures = std::map<std::string, double>;

struct Goal {
  std::vector<olympus_term> rank;  // Default: `time`
  std::vector<olympus_constraint> subject_to{};
  bool maximizes = false;
  bool is_product = false;
};

template <class Signature>
class Tuner;

// Threads may share it once it has its variants and its goal.
template <class Result, class... Arguments>
class Tuner<Result(Arguments...)> {
 public:
  using Function = std::function<Result(Arguments...)>;

  Tuner(std::initializer_list<std::pair<const char *, Function>> variants = {}) {
    if (!handle_) throw std::bad_alloc();
    for (const auto &[name, function] : variants) add(name, function);
  }

  // `make` gives the function for an operating point, from a function that gives its knobs by name.
  template <class Make>
  static Tuner from_margot(const olympus_margot &files, Make make) {
    Tuner tuner;
    olympus_tuner *read = nullptr;
    refuse(olympus_tuner_from_margot(&files, &read));
    tuner.handle_.reset(read);
    for (std::uint32_t at = 0; olympus_tuner_variant(read, at) != nullptr; ++at) {
      tuner.functions_.push_back(make([=](const char *knob) { return olympus_tuner_estimate(read, at, knob, 1); }));
    }
    return tuner;
  }

  // `assumed` has its knobs, and figures that hold until it reports them.
  void add(const olympus_variant &variant, Function function, const Figures &assumed = {}) {
    refuse(olympus_tuner_add(handle(), &variant));
    const auto added = static_cast<std::uint32_t>(functions_.size());
    functions_.push_back(std::move(function));
    for (const auto &[name, value] : assumed) refuse(olympus_tuner_assume(handle(), added, name.c_str(), value, 0));
  }
  void add(const std::string &name, Function function, const Figures &assumed = {}) {
    add({name.c_str(), 0, 0, nullptr, nullptr}, std::move(function), assumed);
  }

  void set_goal(const Goal &goal) {
    const olympus_goal given{static_cast<std::uint32_t>(goal.rank.size()), goal.rank.data(),
                             goal.is_product, goal.maximizes,
                             static_cast<std::uint32_t>(goal.subject_to.size()), goal.subject_to.data()};
    refuse(olympus_tuner_set_goal(handle(), &given));
  }

  void set_exploration(double share) { refuse(olympus_tuner_set_exploration(handle(), share)); }

  // Calls one variant, and another if that throws. If all do, it throws what the last one did.
  Result run(double size, Arguments... arguments) { return run_for(nullptr, size, arguments...); }

  // The same with the input's features, for mARGOt's operating points.
  Result run_for(const double *features, double size, Arguments... arguments) {
    olympus_choice call{};
    call.size = size;
    call.features = features;
    std::optional<Outcome> outcome;
    std::exception_ptr failure;
    while (olympus_tuner_next(handle(), &call)) {
      const double start = clock();
      bool worked = true;
      try {
        outcome.emplace(invoke(functions_[call.variant], arguments...));
      } catch (const std::exception &) {
        failure = std::current_exception();
        worked = false;
      }
      const double seconds = clock() - start;
      if (worked && measure) {
        for (const auto &[name, value] : measure(*outcome)) {
          refuse(olympus_tuner_report(handle(), &call, name.c_str(), value));
        }
      }
      olympus_tuner_end(handle(), &call, worked, seconds);
    }
    if (!outcome && failure) std::rethrow_exception(failure);
    if (!outcome) refuse("the tuner has no variant");
    if constexpr (!std::is_void_v<Result>) return std::move(*outcome);
  }

  // The name of the variant that meets the goal best, by what is known now.
  std::string best(double size, const double *features = nullptr) const {
    const int variant = olympus_tuner_best(handle(), size, features);
    if (variant < 0) refuse("the tuner has no variant");
    return olympus_tuner_variant(handle(), static_cast<std::uint32_t>(variant))->name;
  }

  void save(const std::string &path) const { refuse(olympus_tuner_save(handle(), path.c_str()), path + ": "); }
  void load(const std::string &path) { refuse(olympus_tuner_load(handle(), path.c_str()), path + ": "); }

  olympus_tuner *handle() const { return handle_.get(); }

  // What a variant returned; `nullptr` stands for nothing.
  using Outcome = std::conditional_t<std::is_void_v<Result>, std::nullptr_t, Result>;

  // Gives the figures of a result, such as its error. Its own time is not counted.
  std::function<Figures(const Outcome &)> measure;

  // In seconds.
  std::function<double()> clock = [] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  };

 private:
  static Outcome invoke(const Function &function, Arguments &...arguments) {
    if constexpr (std::is_void_v<Result>) {
      function(arguments...);
      return nullptr;
    } else {
      return function(arguments...);
    }
  }

  static void refuse(const char *error, const std::string &place = "") {
    if (error != nullptr) throw Error(OLYMPUS_BAD_ARGUMENT, place + error);
  }

  std::unique_ptr<olympus_tuner, void (*)(olympus_tuner *)> handle_{olympus_tuner_create(), olympus_tuner_free};
  std::vector<Function> functions_;
};

}  // namespace olympus
