// Unbounded streams in C++ and through the C interface, on `pipeline.yaml`.

#include "flow_host.hpp"

namespace kernel = flow_host::detect_kernel;

std::vector<std::uint32_t> typed(flow_host::Device &device, const std::vector<std::uint32_t> &readings) {
  kernel::Batch settings;
  settings.scalar_parse_offset = 5;
  olympus::StreamOptions options{};
  options.batch = 16;
  options.buffers = 4;
  options.without_ring = 1;
  olympus::Stream stream = device.stream(settings, options);
  stream.push(kernel::in_readings, readings);
  stream.flush();
  stream.end();
  return stream.pop(kernel::out_found);
}

std::uint64_t plain(olympus_device *device, std::uint32_t word) {
  olympus_stream *stream = nullptr;
  std::uint64_t bytes = 0;
  olympus::check(olympus_stream_open(device, kernel::index, nullptr, nullptr, &stream));
  olympus::check(olympus_stream_push(stream, kernel::in_readings.index, &word, sizeof word));
  olympus::check(olympus_stream_flush(stream));
  olympus::check(olympus_stream_end(stream));
  olympus::check(olympus_stream_pop(stream, kernel::out_found.index, &word, sizeof word, &bytes));
  olympus_stream_close(stream);
  return bytes;
}
