// Prints a row for each trace, and the time of a choice. Columns are separated by tabs.

#include <cstdio>
#include <ctime>

#include "src/tuner.cpp"
#include "traces.hpp"

// mARGOt's rules, given the true times of a calm machine at every size. One factor corrects the limits
// of all variants, and the rank ignores it, so the choice never changes. A failed call is run again on
// the CPU, as EVEREST's wrapper does.
double margot_time(Machine machine, const std::vector<TracedCall> &calls) {
  double total = 0;
  for (const TracedCall &call : calls) {
    const bool takes_card = machine.card(call.size) < machine.cpu(call.size);
    total += takes_card ? call.card + (call.card_fails ? call.cpu : 0) : call.cpu;
  }
  return total;
}

// A choice together with the learning from its run, in CPU time.
double nanoseconds_per_choice(unsigned variants) {
  olympus_tuner *tuner = olympus_tuner_create();
  for (unsigned at = 0; at < variants; ++at) {
    const std::string name = std::to_string(at);
    const olympus_variant variant{name.c_str(), 0, 0, nullptr, nullptr};
    olympus_tuner_add(tuner, &variant);
  }
  const auto calls = trace({200, 0.2}, 1000000, false, 0);
  const std::clock_t start = std::clock();
  for (const TracedCall &traced : calls) {
    olympus_choice call{};
    call.size = traced.size;
    while (olympus_tuner_next(tuner, &call)) {
      olympus_tuner_end(tuner, &call, 1, (call.variant == 0 ? traced.cpu : traced.card * call.variant) / 1e6);
    }
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  olympus_tuner_free(tuner);
  return 1e9 * seconds / static_cast<double>(calls.size());
}

int main() {
  constexpr unsigned seeds = 20, calls = 5000;
  for (const bool has_trouble : {false, true}) {
    for (const Machine machine : {Machine{100, 0.5}, {200, 0.2}, {3000, 0.1}, {100, 0.02}}) {
      double mean = 0, worst = 0, margot = 0;
      for (unsigned seed = 0; seed < seeds; ++seed) {
        const auto traced = trace(machine, calls, has_trouble, seed);
        const double ours = 100 * excess(traced, tuned_time(traced));
        mean += ours / seeds;
        worst = std::max(worst, ours);
        margot += 100 * excess(traced, margot_time(machine, traced)) / seeds;
      }
      std::printf("%s, card %g + %g n us\t%.1f\t%.1f\t%d\t%.1f\n", has_trouble ? "trouble" : "calm", machine.start,
                  machine.per_item, mean, worst, has_trouble ? 10 : 5, margot);
    }
  }
  for (const unsigned variants : {2u, 5u}) {
    const double first = nanoseconds_per_choice(variants), second = nanoseconds_per_choice(variants);
    std::printf("ns for a choice among %u\t%.0f\t%.0f\t1000\t\n", variants, (first + second) / 2,
                std::max(first, second));
  }
}
