// The C++ API, on `blend.yaml`.

#include <cassert>
#include <cstdio>

#include "demo_host.hpp"

namespace kernel = demo_host::blend_kernel;

int main() {
  olympus::Options options{};
  options.timeout_ms = 60000;
  demo_host::Device device(options);

  kernel::Batch batch;
  batch.jobs = 5;
  const std::vector<std::uint8_t> w{0, 1, 2, 3, 4, 5, 6, 7}, bias{10, 20, 30, 40, 50};
  std::vector<std::int16_t> x(batch.jobs * kernel::in_x.elements);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = int(i) - 20;
  std::vector<std::int32_t> total(x.size(), 1);
  std::vector<std::uint32_t> last(batch.jobs);
  auto constant = device.allocate(kernel::constant_w);
  constant.write(w);
  auto y = device.allocate(kernel::out_y, batch.jobs);
  batch.constant_w = constant;
  batch.in_x = x;
  batch.in_bias = bias;
  batch.out_y = y;
  batch.inout_total = total;
  batch.out_return = last;
  batch.scalar_gain = 7;

  olympus::Transfer transfer{};
  transfer.burst_beats = 2;
  device.set_transfer(kernel::index, transfer);
  const std::vector<olympus::UnitStatus> units = device.run(batch);
  assert(units.size() == 1 && units[0].jobs == 5 && units[0].busy_cycles < units[0].cycles);

  const std::vector<std::int32_t> result = y.read();
  assert(result.size() == 40);
  for (std::size_t i = 0; i < result.size(); ++i) {
    assert(result[i] == 7 * x[i] + w[i % 8] + bias[i / 8]);
    assert(total[i] == result[i] + 1);
  }
  assert(last[4] == std::uint32_t(result[39]));
  assert(device.rejected_records() == 0);

  batch.scalar_gain = 11;
  try {
    device.run(batch);
    return 1;
  } catch (const olympus::Error &error) {
    assert(error.status() == OLYMPUS_BAD_ARGUMENT);
    assert(std::string(error.what()).find("gain") != std::string::npos);
  }
  std::puts("C++ agrees");
}
