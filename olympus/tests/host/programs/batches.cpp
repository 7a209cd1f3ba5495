// The C++ API: host buffers, pieces, resident buffers, and calls that are started.

#include <cassert>
#include <cstdio>

#include "shell_host.hpp"

namespace kernel = shell_host::increment_kernel;

int main() try {
  olympus::Options options{};
  options.piece_bytes = 2000;
  shell_host::Device device(options);

  kernel::Batch batch;
  batch.jobs = 500;
  std::vector<std::uint8_t> x(batch.jobs * kernel::in_x.elements), y(x.size()), expected(x.size());
  for (std::size_t at = 0; at < x.size(); ++at) expected[at] = (x[at] = at * at / 7) + 1;
  batch.in_x = x;
  batch.out_y = y;
  batch.scalar_pause = 1;
  assert(device.run(batch)[0].runs > 1);
  assert(y == expected);

  auto left = device.allocate(kernel::out_y, batch.jobs);
  batch.out_y = left;
  assert(device.run(batch)[0].runs > 1);
  assert(left.read() == expected);

  // An output is the next input, of the same call too.
  auto further = device.allocate(kernel::in_x, batch.jobs);
  batch.in_x = left;
  batch.out_y = further;
  const olympus::Call first = device.start(batch);
  batch.in_x = further;
  const olympus::Call second = device.start(batch);
  assert(second.wait()[0].jobs > 0 && first.is_done());
  for (std::uint8_t &value : expected) value += 2;
  assert(further.read() == expected && left.moved().bytes_through_host == 0);
  std::puts("all right");
} catch (const olympus::Error &error) {
  std::fprintf(stderr, "status %d: %s\n", error.status(), error.what());
  return 1;
}
