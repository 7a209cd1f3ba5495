// The tuner through its C++ interface, on a supplied clock.

#include <cstdio>
#include <fstream>
#include <thread>

#include "json.cpp"
#include "margot.cpp"
#include "src/tuner.cpp"
#include "traces.hpp"

#define EXPECT(condition) \
  if (!(condition)) throw std::logic_error("line " + std::to_string(__LINE__) + ": " #condition)

namespace {

using Tuner = olympus::Tuner<double(double)>;
double now = 0;

Tuner timed() {
  Tuner tuner;
  tuner.clock = [] { return now; };
  return tuner;
}

// It takes `seconds(size)`, counts its calls, and returns `result`.
template <class Seconds>
Tuner::Function taking(Seconds seconds, unsigned *calls = nullptr, double result = 0) {
  return [=](double size) {
    now += seconds(size);
    if (calls != nullptr) ++*calls;
    return result;
  };
}

auto constant(double seconds) {
  return [=](double) { return seconds; };
}

template <class Action>
bool refused(const char *words, Action action) {
  try {
    action();
  } catch (const std::runtime_error &error) {
    if (std::strstr(error.what(), words) != nullptr) return true;
    std::puts(error.what());
  }
  return false;
}

void it_stays_near_the_best_choice_in_hindsight() {
  for (const Machine machine : {Machine{200, 0.2}, {300, 0.1}, {3000, 0.1}, {500, 3}}) {
    for (unsigned seed = 0; seed < 3; ++seed) {
      const auto calm = trace(machine, 5000, false, seed), troubled = trace(machine, 5000, true, seed);
      EXPECT(excess(calm, tuned_time(calm)) < 0.05);
      EXPECT(excess(troubled, tuned_time(troubled)) < 0.10);
    }
  }
}

void a_loser_is_tried_at_a_bounded_cost_and_can_win_later() {
  unsigned tries = 0;
  double loser = 5;
  Tuner tuner = timed();
  tuner.add("winner", taking(constant(1)));
  tuner.add("loser", taking([&](double) { return loser; }, &tries));
  for (int call = 0; call < 4000; ++call) tuner.run(1, 1);
  EXPECT(tries > 5 && tries * (loser - 1) < 0.02 * 4000);
  loser = 0.5;
  for (int call = 0; call < 400; ++call) tuner.run(1, 1);
  EXPECT(tuner.best(1) == "loser");
}

void neither_a_slow_start_nor_one_slow_call_condemns_a_variant() {
  unsigned calls = 0;
  Tuner tuner = timed();
  tuner.add("cpu", taking(constant(4)));
  tuner.add("gpu", taking([&](double) { return calls == 0 || calls == 50 ? 100 : 1; }, &calls));
  for (int call = 0; call < 300; ++call) tuner.run(1, 1);
  EXPECT(calls > 220 && tuner.best(1) == "gpu");
}

void a_prediction_decides_the_first_call() {
  Tuner tuner = timed();
  tuner.add("cpu", taking(constant(1), nullptr, 1));
  tuner.add({"fpga", 1e-6, 0, nullptr, nullptr}, taking(constant(3), nullptr, 2));
  EXPECT(tuner.run(1, 1) == 2);
  for (int call = 0; call < 10; ++call) tuner.run(1, 1);
  EXPECT(tuner.best(1) == "cpu");
}

void variants_on_the_same_hardware_fail_together() {
  unsigned failures = 0;
  const auto gone = [&](double) -> double { throw std::runtime_error("gone " + std::to_string(++failures)); };
  Tuner tuner = timed();
  for (const char *name : {"a", "b", "c"}) tuner.add({name, 1e-3, 0, "card", nullptr}, gone);
  EXPECT(refused("gone 1", [&] { tuner.run(1, 1); }) && failures == 1);
  tuner.add("cpu", taking(constant(1), nullptr, 7));
  for (int call = 0; call < 1000; ++call) EXPECT(tuner.run(1, 1) == 7);
  EXPECT(failures > 5 && failures < 200);
}

void no_trial_hands_back_a_result_that_breaks_a_constraint() {
  unsigned rough = 0;
  Tuner tuner = timed();
  tuner.add("rough", taking(constant(1), &rough, 0.5));
  tuner.add("fine", taking(constant(2), nullptr, 0.05));
  tuner.add("exact", taking(constant(9), nullptr, 0));
  tuner.add("known to be wrong", [](double) -> double { std::abort(); }, {{"error", 1}, {"time", 0.1}});
  tuner.measure = [](double error) { return olympus::Figures{{"error", error}}; };
  tuner.set_goal({{{"time", 1}}, {{"error", OLYMPUS_AT_MOST, 0.1, 0}}});
  for (int call = 0; call < 1000; ++call) EXPECT(tuner.run(1, 1) <= 0.1);
  EXPECT(rough > 1 && tuner.best(1) == "fine");
}

void constraints_apply_in_order_and_keep_the_closest() {
  Tuner tuner = timed();
  tuner.add("a", nullptr, {{"x", 1}, {"y", 9}, {"z", 2}});
  tuner.add("b", nullptr, {{"x", 2}, {"y", 5}, {"z", 8}});
  tuner.add("c", nullptr, {{"x", 3}, {"y", 5}, {"z", 3}});
  const auto best = [&](const olympus::Goal &goal) { return tuner.set_goal(goal), tuner.best(1); };
  const olympus_constraint small_x{"x", OLYMPUS_BELOW, 2, 0}, small_y{"y", OLYMPUS_AT_MOST, 4, 0};
  EXPECT(best({{{"z", 1}}, {small_x, small_y}}) == "a");
  EXPECT(best({{{"z", 1}}, {small_y, small_x}}) == "b");
  EXPECT(best({{{"z", 1}}, {small_y}}) == "c");
  EXPECT(best({{{"x", 1}, {"z", 1}}, {}, true}) == "b");
  EXPECT(best({{{"x", 2}, {"z", -1}}, {}, true, true}) == "c");
}

void what_was_learned_is_saved_by_name() {
  Tuner first = timed(), second = timed();
  const auto cpu = taking([](double size) { return size; }), card = taking(constant(100));
  first.add("the cpu\n", cpu);
  first.add("card", card);
  for (int call = 0; call < 200; ++call) first.run(1 << call % 12, 1 << call % 12);
  first.save("learned");
  second.add("card", card);
  second.add("the cpu\n", cpu);
  std::string text;
  std::getline(std::ifstream("learned"), text, '\0');
  std::ofstream("cut") << text.substr(0, text.size() - 10);
  EXPECT(refused("damaged", [&] { second.load("cut"); }));
  EXPECT(std::isnan(olympus_tuner_estimate(second.handle(), 0, "time", 1)));
  second.load("learned");
  EXPECT(second.best(10) == "the cpu\n" && second.best(1000) == "card");
  EXPECT(refused("cannot be written", [&] { first.save("no/such/folder"); }));
}

void threads_may_share_it() {
  std::atomic<unsigned> calls = 0;
  olympus::Tuner<void()> tuner{{"a", [&] { ++calls; }}, {"b", [&] { ++calls; }}};
  const auto work = [&] {
    for (int call = 0; call < 2000; ++call) tuner.run(call);
  };
  std::thread other(work);
  work();
  other.join();
  EXPECT(calls == 4000);
}

const std::string config = R"({"name": "app", "blocks": [{"name": "b",
  "monitors": [{"name": "clock", "type": "time", "constructor": ["margot::TimeUnit::MICROSECONDS", 1]}],
  "knobs": [{"name": "threads", "type": "int", "range": [1, 3]},
            {"name": "kind", "type": "string", "values": ["cpu", "f\u00e9"]}],
  "metrics": [{"name": "time", "observed_by": "clock"}, {"name": "error"}],
  "features": [{"name": "n", "comparison": "ge"}],
  "extra-functional_requirements": [
    {"name": "fast", "minimize": {"geometric_mean": [{"time": 1}]}},
    {"name": "safe", "minimize": {"linear_mean": [{"time": 1}]},
     "subject_to": [{"subject": "error", "comparison": "le", "value": "3", "confidence": 2}]}]}]})";

const std::string points = R"({"b": [
  {"features": {"n": 10}, "knobs": {"threads": 1, "kind": "cpu"}, "metrics": {"time": 5, "error": 0}},
  {"features": {"n": 90}, "knobs": {"threads": 1, "kind": "cpu"}, "metrics": {"time": 90, "error": 0}},
  {"features": {"n": 90}, "knobs": {"threads": 2, "kind": "fé"}, "metrics": {"time": 20, "error": [2, 1]}}]})";

// Each variant returns its `threads`, and the one with two takes 160 microseconds.
Tuner margot(const std::string &text, const char *goal = nullptr, const char *points_file = "ops.json") {
  std::ofstream("margot.json") << text;
  std::ofstream("ops.json") << points;
  Tuner tuner = Tuner::from_margot({"margot.json", points_file, nullptr, goal}, [](auto knob) {
    return taking(constant(knob("threads") == 2 ? 160e-6 : 90e-6), nullptr, knob("threads"));
  });
  tuner.clock = [] { return now; };
  return tuner;
}

std::string with(std::string text, const std::string &old, const std::string &fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

void it_reads_margot() {
  const double small = 10, middle = 11;
  Tuner tuner = margot("\xEF\xBB\xBF" + with(config, "\n", "\r\n\t"));
  EXPECT(tuner.best(1, &small) == "threads=1 kind=cpu n=10");
  EXPECT(tuner.best(1, &middle) == "threads=2 kind=fé n=90");
  EXPECT(margot(config, "safe").best(1, &middle) == "threads=1 kind=cpu n=90");
  EXPECT(tuner.run_for(&middle, 1, 1) == 2 && tuner.best(1, &middle) == "threads=1 kind=cpu n=90");
  Tuner all = margot(config, nullptr, nullptr);
  EXPECT(olympus_tuner_variant(all.handle(), 3) != nullptr && olympus_tuner_variant(all.handle(), 4) == nullptr);

  EXPECT(refused("margot.json:7: there is no goal `x`; there is `fast`, `safe`", [] { margot(config, "x"); }));
  EXPECT(refused("margot.json:8: `tim` is no knob", [] { margot(with(config, "{\"time\": 1", "{\"tim\": 1")); }));
  EXPECT(refused("margot.json:8: a goal has no `minimise`", [] { margot(with(config, "minimize", "minimise")); }));
  EXPECT(refused("ops.json:4: `fé` is not among", [] { margot(with(config, "f\\u00e9", "fpga")); }));
  EXPECT(refused("1 to 4096 values", [] { margot(with(config, "[1, 3]", "[1, 1e18]"), nullptr, nullptr); }));
  EXPECT(refused("nested too deeply", [] { margot(std::string(100000, '[')); }));
  for (std::size_t end = 0; end < config.size(); end += 7) {
    EXPECT(refused("margot.json:", [&] { margot(config.substr(0, end)); }));
  }
}

}  // namespace

int main() {
  it_stays_near_the_best_choice_in_hindsight();
  a_loser_is_tried_at_a_bounded_cost_and_can_win_later();
  neither_a_slow_start_nor_one_slow_call_condemns_a_variant();
  a_prediction_decides_the_first_call();
  variants_on_the_same_hardware_fail_together();
  no_trial_hands_back_a_result_that_breaks_a_constraint();
  constraints_apply_in_order_and_keep_the_closest();
  what_was_learned_is_saved_by_name();
  threads_may_share_it();
  it_reads_margot();
  std::puts("all cases passed");
}
