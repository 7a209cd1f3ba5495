// Resident buffers that pass from kernel to kernel, and calls that are started without waiting.

#pragma once

#include <random>

#include "fails.hpp"
#include "mixed_card.hpp"
#include "olympus.hpp"

namespace mixed {

using Values = std::vector<std::uint16_t>;
using Buffer = olympus::Resident<std::uint16_t>;
using Data = olympus::Data<std::uint16_t>;

struct Device : olympus::Device {
  explicit Device(const Plan &plan, std::uint64_t piece_bytes = 0)
      : olympus::Device(plan, {nullptr, nullptr, 0, piece_bytes}) {}

  Buffer buffer(std::uint32_t kernel, std::uint32_t at) {
    const std::uint64_t elements = at == Table ? size : designs[kernel].height;
    return allocate(olympus::Parameter<std::uint16_t>{kernel, at, elements}, size / elements);
  }

  // The scalars are gone before the call runs. A `count` shortens each job of a direct kernel.
  olympus::Call start(std::uint32_t kernel, Data table, Data x, Data y, Data z, std::uint16_t gain = 1,
                      std::optional<std::uint16_t> count = {}) {
    using Scalar = olympus::Scalar<std::uint16_t>;
    return olympus::Device::start(kernel, size / designs[kernel].height,
                                  {table.argument(), x.argument(), y.argument(), z.argument(),
                                   Scalar(gain).argument(),
                                   Scalar(count.value_or(designs[kernel].height)).argument()});
  }
};

inline void model(Values table, Values x, Values &y, Values &z, std::uint16_t gain, std::size_t elements) {
  for (std::size_t at = 0; at < elements; ++at) {
    y[at] = (3 * x[at] + table[1] + gain) & mask;
    z[at] = (z[at] + x[at]) & mask;
  }
}

inline Values random_values(std::minstd_rand &random) {
  Values values(size);
  for (std::uint16_t &value : values) value = random() & mask;
  return values;
}

// Any buffer takes any place of any kernel, and nothing waits but reads and writes.
inline void random_chains_equal_arrays_on_the_host() {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::minstd_rand random(seed);
    Plan plan;
    plan.has_one_memory = seed % 3 == 0;
    can_copy = seed % 4 != 0;
    Device device(plan, seed % 2 * 1000);
    std::vector<Buffer> buffers;
    for (int count = 0; count < 4; ++count) {
      const std::uint32_t kernel = random() % KernelCount;
      buffers.push_back(device.buffer(kernel, random() % Gain));
    }
    // The last two stand for arrays on the host, which no call may both read and write.
    std::vector<Values> expected(6, Values(size)), arrays(2, Values(size));
    const auto data = [&](std::size_t at) { return at < 4 ? Data(buffers[at]) : Data(arrays[at - 4]); };
    std::vector<olympus::Call> calls;
    for (int step = 0; step < 120; ++step) {
      const std::size_t table = random() % 4, x = random() % 6, y = random() % 6, z = random() % 6;
      if (step % 11 == 0) buffers[table].write(expected[table] = random_values(random));
      if (step % 7 == 0) assert(buffers[x % 4].read() == expected[x % 4]);
      if (y == z || (x >= 4 && (x == y || x == z))) continue;
      const std::uint32_t kernel = random() % KernelCount;
      const std::uint64_t height = designs[kernel].height;
      // Some lengths end on a boundary of the card's memory, and some are 0.
      const bool is_short = designs[kernel].is_direct && std::max({x, y, z}) < 4;
      const std::uint64_t any = random() % height, count = !is_short ? height : step % 2 ? any : any / 64 * 64;
      calls.push_back(device.start(kernel, data(table), data(x), data(y), data(z), step * 2, count));
      model(expected[table], expected[x], expected[y], expected[z], step * 2, size / height * count);
    }
    device.wait();
    for (std::size_t at = 0; at < 6; ++at) {
      assert((at < 4 ? buffers[at].read() : arrays[at - 4]) == expected[at]);
    }
  }
  can_copy = true;
}

// What moves when `first` writes a buffer that `second` then reads twice.
inline olympus_moved handed_over(const Plan &plan, Kernel first, Kernel second) {
  Device device(plan);
  Buffer between = device.buffer(first, Y), table = device.buffer(first, Table);
  Buffer x = device.buffer(first, X), y = device.buffer(second, Y), z = device.buffer(first, Z);
  Buffer total = device.buffer(second, Z);
  const auto chain = [&] {
    device.start(first, table, x, between, z).wait();
    for (int times = 0; times < 2; ++times) device.start(second, table, between, y, total).wait();
  };
  chain();
  const olympus_moved moved = between.moved();
  const std::int64_t held = allocations;
  host_bytes = 0;
  chain();
  assert((host_bytes == 0) == (moved.bytes_through_host == 0) && allocations == held);
  return moved;
}

inline void an_output_reaches_the_next_kernel_by_the_shortest_way() {
  Plan plan;
  const auto moves = [&](Kernel first, Kernel second, std::uint64_t on_card, std::uint64_t by_host) {
    const olympus_moved moved = handed_over(plan, first, second);
    return moved.bytes_on_card == on_card && moved.bytes_through_host == by_host;
  };
  const std::uint64_t all = 2 * size;
  assert(moves(Alone, Alone, 0, 0) && moves(Alone, Pair, all / 2, 0) && moves(Pair, Pair, all, 0));
  assert(moves(Pair, Odd, all, 0) && moves(DensePair, Dense, all, 0) && moves(Dense, Pair, 0, all));
  assert(moves(Split, Split, all / 3, 0) && moves(Alone, Split, all / 3 * 2, 0));
  assert(moves(Direct, Direct, all / 2, 0) && moves(Alone, Direct, 0, all));
  plan.has_one_memory = true;
  assert(moves(Split, Pair, 0, 0) && moves(Triple, Split, 0, 0) && moves(Direct, Direct, 0, 0));
  assert(moves(Pair, Triple, 0, 0) && moves(Triple, Alone, 0, 0) && moves(Dense, Dense, 0, 0));
}

inline void a_buffer_is_refused_where_it_would_change() {
  Plan plan;
  plan.parameters[Pair][X].type = OLYMPUS_INT;
  plan.parameters[Triple][X].width = 11;
  plan.parameters[DensePair][X].coding = {1, 12, OLYMPUS_UINT, 1, 4, {}, 0};
  plan.parameters[Odd][X].width = plan.parameters[Odd][Y].width = 13;
  olympus_parameter &ranged = plan.parameters[Dense][X];
  ranged.least = "\0\0", ranged.greatest = "\4\0", ranged.range = "0 to 4";
  Device device(plan), other(plan);
  Buffer kept = device.buffer(Alone, Y), foreign = other.buffer(Alone, Y);
  Values zeros(size), y(size), z(size);
  const auto refused = [&](const char *words, Kernel kernel, Data in, Data out, Data inout) {
    return fails(OLYMPUS_BAD_ARGUMENT, words, [&] { device.start(kernel, zeros, in, out, inout).wait(); });
  };
  assert(refused("`x` (int12) was made for `y` (uint12): the types differ", Pair, kept, y, z));
  assert(refused("high bits would be lost", Triple, kept, y, z));
  assert(refused("high bits would be lost", Odd, zeros, kept, z));
  assert(refused("fixed-point formats differ", DensePair, kept, y, z));
  assert(refused("another device", Alone, foreign, y, z));
  assert(refused("is the output `y` too", Alone, zeros, kept, kept));
  assert(fails(OLYMPUS_BAD_ARGUMENT, "`x` holds 1152 elements, but the batch needs 1153",
               [&] { device.start(Split, zeros, kept, y, z, 1, size + 1).wait(); }));
  for (const std::uint16_t gain : {4, 5}) {
    device.start(Alone, zeros, zeros, kept, z, gain).wait();
    device.start(Odd, zeros, kept, y, z).wait();
    if (gain == 4) device.start(Dense, zeros, kept, y, z).wait();
  }
  assert(refused("outside its range, 0 to 4", Dense, kept, y, z));
}

inline void calls_wait_only_for_what_they_need() {
  Plan plan;
  Device device(plan);
  Buffer table = device.buffer(Alone, Table), between = device.buffer(Alone, Y);
  std::vector<Values> host(6, Values(size));
  std::unique_lock<std::mutex> gate(gates[Alone]);
  const olympus::Call held = device.start(Alone, table, host[0], between, host[1]);
  const olympus::Call follower = device.start(Pair, table, between, host[2], host[3]);
  device.start(Triple, table, host[0], host[4], host[5]).wait();
  device.buffer(Alone, X).write(host[0]);
  assert(!held.is_done() && !follower.is_done() && table.read() == host[0]);
  gate.unlock();
  assert(follower.wait()[1].jobs == 6 && held.is_done() && host[2] == Values(size, 4));
}

inline void handles_may_go_in_any_order() {
  Plan plan;
  Values zeros(size), y(size), z(size);
  auto device = std::make_unique<Device>(plan);
  std::unique_lock<std::mutex> gate(gates[Alone]);
  std::vector<olympus::Call> calls;
  {
    Buffer between = device->buffer(Alone, Y);
    calls.push_back(device->start(Alone, zeros, zeros, between, z));
    calls.push_back(device->start(Pair, zeros, between, y, z));
  }
  gate.unlock();
  // More than may wait at once.
  for (int count = 0; count < 100; ++count) calls.push_back(device->start(Odd, y, y, z, zeros));
  device.reset();
  assert(allocations == 0 && y == Values(size, 4) && zeros == Values(size, 400));
  assert(calls.back().is_done() && calls.back().wait().size() == 5);
}

inline void an_error_reaches_all_that_needed_the_results() {
  Plan plan;
  plan.all_kernels[Dense].stateful = true;
  Device device(plan);
  Buffer first = device.buffer(Pair, Y), second = device.buffer(Alone, Y);
  std::vector<Values> host(9, Values(size));
  const auto inherits = [](auto action) {
    return fails(OLYMPUS_DEVICE_ERROR, "a started call of `mix` failed: unit", action);
  };
  const olympus::Call failed = device.start(Pair, host[0], host[0], first, host[1], fatal_gain);
  const olympus::Call by_buffer = device.start(Alone, host[0], first, second, host[2]);
  const olympus::Call by_array = device.start(Odd, host[0], host[1], host[3], host[4]);
  device.start(Pair, host[0], host[0], host[5], host[6]).wait();
  assert(inherits([&] { by_buffer.wait(); }) && inherits([&] { by_array.wait(); }));
  assert(inherits([&] { second.read(); }) && host[3] == host[0]);
  device.wait();
  assert(inherits([&] { failed.wait(); }) && inherits([&] { first.read(); }));
  first.write(host[5]);
  device.start(Alone, host[0], first, second, host[2]).wait();
  assert(second.read() == Values(size, 4));

  // A dropped handle loses no error, and a stateful kernel does not start afresh unnoticed.
  static_cast<void>(device.start(Dense, host[0], host[0], host[7], host[8], fatal_gain));
  device.start(Odd, host[0], host[7], host[3], host[4]).wait();
  const olympus::Call next = device.start(Dense, host[0], host[0], host[3], host[4]);
  assert(inherits([&] { device.wait(); }) && inherits([&] { next.wait(); }));
  device.wait();
  device.start(Dense, host[0], host[0], host[3], host[4]).wait();
}

inline void run_all() {
  for (const auto test :
       {random_chains_equal_arrays_on_the_host, an_output_reaches_the_next_kernel_by_the_shortest_way,
        a_buffer_is_refused_where_it_would_change, calls_wait_only_for_what_they_need,
        handles_may_go_in_any_order, an_error_reaches_all_that_needed_the_results}) {
    test();
    assert(allocations == 0);
  }
}

}  // namespace mixed
