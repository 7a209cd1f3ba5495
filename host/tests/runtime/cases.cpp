// The driver's behaviour, seen through olympus.hpp. A failed assertion names its case.

#include <cstdio>
#include <random>
#include <thread>

#include "chains.hpp"
#include "mock_card.hpp"
#include "olympus.hpp"
#include "olympus_stream.hpp"

namespace {

using mock::card;
using mock::Fault;
using Words = std::vector<std::uint32_t>;
using Statuses = std::vector<olympus::UnitStatus>;

struct Device : olympus::Device {
  explicit Device(std::uint64_t piece_bytes = 0)
      : olympus::Device(mock::plan, {nullptr, nullptr, /*timeout_ms=*/20, piece_bytes}) {}
  using olympus::Device::run;

  olympus::Resident<std::uint32_t> keep(mock::Parameter parameter, std::uint64_t jobs) {
    const std::uint64_t elements = mock::parameters[parameter].elements;
    return allocate(olympus::Parameter<std::uint32_t>{0, parameter, elements}, jobs);
  }
};

// Random inputs, and the outputs that they must give.
struct Work {
  explicit Work(std::uint64_t jobs, int gain = -3)
      : jobs(jobs), gain(gain), table(mock::height), x(jobs * mock::height), y(x), total(jobs) {
    std::minstd_rand random(jobs + 1);
    for (Words *words : {&table, &x, &total}) {
      for (std::uint32_t &word : *words) word = random();
    }
    for (std::uint64_t job = 0; job < jobs; ++job) {
      step.push_back(static_cast<std::int16_t>(random() % 11) - 5);
      for (std::uint32_t at = 0; at < mock::height; ++at) {
        right_y.push_back(x[job * mock::height + at] * gain + table[at] + step[job]);
      }
      right_total.push_back(total[job] + right_y[job * mock::height]);
    }
    for (Words *words : {&table, &x, &y, &total}) arguments.push_back(Data(*words).argument());
    arguments.push_back(olympus::Data<std::int16_t>(step).argument());
    arguments.push_back(this->gain.argument());
  }

  Statuses run(Device &device) { return device.run(0, jobs, arguments); }

  Statuses run_and_compare(Device &device) {
    const Statuses units = run(device);
    assert(y == right_y && total == right_total);
    return units;
  }

  using Data = olympus::Data<std::uint32_t>;
  std::uint64_t jobs;
  olympus::Scalar<std::int16_t> gain;
  Words table, x, y, total, right_y, right_total;
  std::vector<std::int16_t> step;
  std::vector<olympus_argument> arguments;
};

void a_batch_is_split_by_rate() {
  Device device;
  const Statuses units = Work(600).run_and_compare(device);
  assert(units[0].jobs == 300 && units[1].jobs == 100 && units[2].jobs == 200);
  assert(units[1].runs == 1 && units[1].cycles == (1ull << 32) + 100 * mock::cycles_per_job);
  for (std::uint64_t jobs = 1; jobs < 20; ++jobs) Work(jobs).run_and_compare(device);
}

void absent_units_get_nothing() {
  card.present = {false, true, true};
  Device device;
  const Statuses units = Work(9).run_and_compare(device);
  assert(!units[0].present && units[0].jobs == 0 && units[1].jobs == 3 && units[2].jobs == 6);
}

void no_jobs_start_nothing() {
  Device device;
  card.runs = 0;
  const Statuses units = Work(0).run_and_compare(device);
  assert(card.runs == 0 && card.bytes_copied == 0 && units[2].present && units[2].runs == 0);
}

void pieces_overlap_copying_with_computing() {
  Device device(/*piece_bytes=*/3000);
  const Statuses units = Work(6000).run_and_compare(device);
  assert(units[0].runs == 30 && units[0].jobs == 3000);
  assert(card.bytes_copied_while_running > card.bytes_copied * 9 / 10);
}

// The shared bank needs two status records, two tables, and four buffers for each slot.
void a_batch_larger_than_its_banks_runs_in_pieces() {
  for (const std::uint64_t pages : {12, 13, 19, 20, 21, 40}) {
    card = {};
    card.bank_bytes = pages * 4096;
    Device device;
    assert(Work(20001).run_and_compare(device)[2].runs > 1);
  }
  card.bank_bytes = 11 * 4096;
  Device device;
  assert(fails(OLYMPUS_OUT_OF_MEMORY, "HBM[2]", [&] { Work(6).run(device); }));
  Work(1).run_and_compare(device);
}

void resident_buffers_are_not_copied_again() {
  Device device;
  Work work(100);
  auto table = device.keep(mock::Table, 1), x = device.keep(mock::X, 100);
  auto y = device.keep(mock::Y, 100), total = device.keep(mock::Total, 100);
  table.write(work.table);
  x.write(work.x);
  total.write(work.total);
  work.arguments[mock::Table] = Work::Data(table).argument();
  work.arguments[mock::X] = Work::Data(x).argument();
  work.arguments[mock::Y] = Work::Data(y).argument();
  work.arguments[mock::Total] = Work::Data(total).argument();
  card.bytes_copied = 0;
  work.run(device);
  work.run(device);
  assert(card.bytes_copied == 2 * 100 * sizeof work.step[0]);
  assert(y.read() == work.right_y && table.read() == work.table);
  assert(total.read()[99] == work.right_total[99] + work.right_y[99 * mock::height]);
}

void pieces_start_on_bus_words_of_resident_buffers() {
  for (const std::uint64_t piece_bytes : {1, 700, 1000}) {
    Device device(piece_bytes);
    Work work(1001);
    auto x = device.keep(mock::X, 1001);
    x.write(work.x);
    work.arguments[mock::X] = Work::Data(x).argument();
    assert(work.run_and_compare(device)[0].runs > 1);
  }
}

void a_resident_buffer_has_one_size_and_outlives_its_device() {
  auto device = std::make_unique<Device>();
  auto x = device->keep(mock::X, 6);
  Work fewer(5), work(6);
  fewer.arguments[mock::X] = Work::Data(x).argument();
  assert(fails(OLYMPUS_BAD_ARGUMENT, "holds 18 elements, but the batch needs 15", [&] { fewer.run(*device); }));
  assert(fails(OLYMPUS_BAD_ARGUMENT, "needs 72", [&] { x.write(fewer.x); }));
  assert(fails(OLYMPUS_BAD_ARGUMENT, "not a buffer", [&] { device->keep(mock::Gain, 1); }));
  assert(fails(OLYMPUS_OUT_OF_MEMORY, "for `x`", [&] { device->keep(mock::X, 1ull << 40); }));
  device.reset();
  x.write(work.x);
  assert(x.read() == work.x);
}

void scalars_are_checked_and_have_defaults() {
  Device device;
  for (const int gain : {-100, 100}) Work(2, gain).run_and_compare(device);
  for (const int gain : {-101, 101, 512}) {
    assert(fails(OLYMPUS_BAD_ARGUMENT, "`gain` is outside its range, -100 to 100",
                 [&] { Work(2, gain).run(device); }));
  }
  assert(fails(OLYMPUS_BAD_ARGUMENT, "the value does not fit", [] { Work(2, 65538); }));
  assert(fails(OLYMPUS_BAD_ARGUMENT, "the value does not fit", [] { olympus::Scalar<unsigned>{-1}; }));
  assert(fails(OLYMPUS_BAD_ARGUMENT, "the value does not fit", [] { olympus::Scalar<float>{1e300}; }));
  assert(fails(OLYMPUS_BAD_ARGUMENT, "the value does not fit", [] { olympus::Scalar<float>{1e-60}; }));
  Work work(4, 2);
  work.arguments[mock::Gain] = {};
  work.step[1] ^= 0x5000;  // spare bits
  work.run_and_compare(device);
  work.step[3] = -6;
  assert(fails(OLYMPUS_BAD_ARGUMENT, "`step` of job 3", [&] { work.run(device); }));
}

void bad_arguments_reach_no_unit() {
  Device device;
  card.runs = 0;
  Work work(4);
  work.arguments[mock::Y].bytes -= 4;
  assert(fails(OLYMPUS_BAD_ARGUMENT, "`y` has 44 bytes, but needs 48", [&] { work.run(device); }));
  work.jobs = UINT64_MAX / 2;
  assert(fails(OLYMPUS_BAD_ARGUMENT, "fit no memory", [&] { work.run(device); }));
  work.arguments[mock::Table] = {};
  assert(fails(OLYMPUS_BAD_ARGUMENT, "`table` was not given", [&] { work.run(device); }));
  assert(olympus_run(device.handle(), 1, 0, nullptr, nullptr) == OLYMPUS_BAD_ARGUMENT);
  assert(olympus_run(nullptr, 0, 0, nullptr, nullptr) == OLYMPUS_BAD_ARGUMENT);
  assert(card.runs == 0);
}

void another_bitstream_is_refused() {
  card.fault = Fault::WrongPlan;
  assert(fails(OLYMPUS_WRONG_PLAN, "`top_2` was built from plan 0x00000007", [] { Device(); }));
  card.fault = Fault::Busy;
  assert(fails(OLYMPUS_DEVICE_ERROR, "`top_2` did not start: it is busy", [] { Device(); }));
  card.present = {false, false, false};
  assert(fails(OLYMPUS_WRONG_PLAN, "no unit of kernel `affine`", [] { Device(); }));
}

// The other units are still running when the error is seen, and need their memory to the end.
void the_device_recovers_from_errors() {
  const std::pair<Fault, const char *> faults[] = {
      {Fault::ReadError, "answered a read with an error"},
      {Fault::NoStatus, "`top_2` ended without writing its status"},
      {Fault::LosesAJob, "stopped after 9 of 10 jobs"}};
  Device device(/*piece_bytes=*/300);
  for (const auto &[fault, words] : faults) {
    Work(600).run_and_compare(device);
    card.fault = fault;
    assert(fails(OLYMPUS_DEVICE_ERROR, words, [&] { Work(600).run(device); }));
    assert(card.running[2]);
    card.fault = Fault::None;
  }
}

void a_hang_times_out() {
  Device device;
  card.fault = Fault::Hang;
  assert(fails(OLYMPUS_TIMEOUT, "`top_2` did not finish 1 jobs in 20 ms", [&] { Work(6).run(device); }));
  assert(fails(OLYMPUS_TIMEOUT, "never finished an earlier run", [&] { Work(1).run(device); }));
  card.running[1] = card.running[2] = false;
}

void a_stream_needs_a_pipeline() {
  Device device;
  assert(fails(OLYMPUS_BAD_ARGUMENT, "is no pipeline that takes batches",
               [&] { olympus::Stream(device, 0, {}, {}); }));
}

// This program has no vault, and must not run a protected buffer in the clear for that.
void a_plan_that_uses_a_missing_part_is_refused() {
  std::vector<olympus_parameter> parameters(std::begin(mock::parameters), std::end(mock::parameters));
  parameters[mock::X].protection = OLYMPUS_CONFIDENTIAL;
  olympus_kernel kernel = mock::kernel;
  kernel.parameters = parameters.data();
  olympus_plan plan = mock::plan;
  plan.kernels = &kernel;
  assert(fails(OLYMPUS_WRONG_PLAN, "lacks a part", [&] { olympus::Device{plan}; }));
}

void threads_take_turns() {
  Device device(/*piece_bytes=*/300);
  std::vector<std::thread> threads;
  for (int jobs = 3000; jobs < 3004; ++jobs) {
    threads.emplace_back([&device, jobs] { Work(jobs).run_and_compare(device); });
  }
  for (std::thread &thread : threads) thread.join();
}

}  // namespace

std::unique_ptr<olympus::detail::Backend> olympus::detail::open_card(const olympus_plan &plan,
                                                                     const olympus_options &) {
  if (plan.id == mock::plan_id) return std::make_unique<mock::Backend>();
  return std::make_unique<mixed::Backend>(plan);
}

int main() {
  for (const auto test :
       {a_batch_is_split_by_rate, absent_units_get_nothing, no_jobs_start_nothing,
        pieces_overlap_copying_with_computing, a_batch_larger_than_its_banks_runs_in_pieces,
        resident_buffers_are_not_copied_again, pieces_start_on_bus_words_of_resident_buffers,
        a_resident_buffer_has_one_size_and_outlives_its_device, scalars_are_checked_and_have_defaults,
        bad_arguments_reach_no_unit, another_bitstream_is_refused, the_device_recovers_from_errors,
        a_hang_times_out, a_stream_needs_a_pipeline, a_plan_that_uses_a_missing_part_is_refused,
        threads_take_turns}) {
    card = {};
    test();
    for (const auto &bank : card.memory) assert(bank.empty());
    for (const bool running : card.running) assert(!running);
  }
  mixed::run_all();
  std::puts("all cases passed");
}
