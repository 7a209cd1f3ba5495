// Calls on a supplied clock, for the tuner's test and its benchmark. Times are in microseconds.

#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "olympus_tuner.hpp"

// A CPU that takes one microsecond an item, beside a card that needs time to start.
struct Machine {
  double start, per_item;

  double cpu(double size) const { return size; }
  double card(double size) const { return start + per_item * size; }
};

struct TracedCall {
  double size, cpu, card;
  bool card_fails;  // after the time that it needs to start
};

// Sizes from 10 to 10,000, evenly on a logarithmic scale, and times within 5 % of the machine's. With
// trouble, the card is eight times slower in the second fifth of the calls and fails in the fourth.
inline std::vector<TracedCall> trace(Machine machine, unsigned calls, bool has_trouble, unsigned seed) {
  std::mt19937 random(seed);
  const auto uniform = [&] { return static_cast<double>(random()) / 4294967296.0; };
  std::vector<TracedCall> made;
  for (unsigned at = 0; at < calls; ++at) {
    const unsigned fifth = has_trouble ? at * 5 / calls : 0;
    const double size = std::round(10 * std::pow(1000, uniform()));
    const double cpu = machine.cpu(size) * (0.95 + uniform() / 10);
    const double card = fifth == 3 ? machine.start : machine.card(size) * (0.95 + uniform() / 10);
    made.push_back({size, cpu, fifth == 1 ? 8 * card : card, fifth == 3});
  }
  return made;
}

// By how much `total` exceeds the time of the best choice for each call.
inline double excess(const std::vector<TracedCall> &calls, double total) {
  double best = 0;
  for (const TracedCall &call : calls) best += call.card_fails ? call.cpu : std::min(call.cpu, call.card);
  return total / best - 1;
}

// The tuner starts with no prediction. It throws if a call gives no result, or that of another.
inline double tuned_time(const std::vector<TracedCall> &calls) {
  double now = 0;
  const auto on_cpu = [&](const TracedCall &call) { return now += call.cpu, &call; };
  const auto on_card = [&](const TracedCall &call) {
    now += call.card;
    return call.card_fails ? throw std::runtime_error("the card is gone") : &call;
  };
  olympus::Tuner<const TracedCall *(const TracedCall &)> tuner{{"cpu", on_cpu}, {"fpga", on_card}};
  tuner.clock = [&] { return now / 1e6; };
  for (const TracedCall &call : calls) {
    if (tuner.run(call.size, call) != &call) throw std::logic_error("a call was lost");
  }
  return now;
}
