// The C interface. No exception gets past this file.

#include <algorithm>

#include "batch.hpp"
#include "parts.hpp"

namespace detail = olympus::detail;

namespace {

thread_local std::string last_error;

template <class Action>
olympus_status guarded(Action action) {
  try {
    action();
    return OLYMPUS_OK;
  } catch (const detail::Failure &failure) {
    last_error = failure.what();
    return failure.status;
  } catch (const std::bad_alloc &) {
    last_error = "out of memory";
    return OLYMPUS_OUT_OF_MEMORY;
  } catch (const std::exception &error) {
    last_error = error.what();
    return OLYMPUS_DEVICE_ERROR;
  }
}

template <class T>
T &required(T *pointer, const char *name) {
  if (pointer == nullptr) detail::fail(OLYMPUS_BAD_ARGUMENT, detail::quoted(name) + " is null");
  return *pointer;
}

}  // namespace

const char *olympus_error(void) { return last_error.c_str(); }

olympus_status olympus_open(const olympus_plan *plan, const olympus_options *options,
                            olympus_device **device) {
  return guarded([&] {
    required(device, "device") = nullptr;
    const olympus_options chosen = options != nullptr ? *options : olympus_options{};
    *device = new olympus_device{std::make_shared<detail::Device>(required(plan, "plan"), chosen)};
  });
}

void olympus_close(olympus_device *device) { delete device; }

olympus_status olympus_resident_create(olympus_device *device, uint32_t kernel, uint32_t parameter,
                                       uint64_t jobs, olympus_resident **resident) {
  return guarded([&] {
    required(resident, "resident") = nullptr;
    *resident = new olympus_resident(required(device, "device").device, kernel, parameter, jobs);
  });
}

olympus_status olympus_resident_write(olympus_resident *resident, const void *host,
                                      uint64_t bytes) {
  return guarded([&] { required(resident, "resident").write(host, bytes); });
}

olympus_status olympus_resident_read(olympus_resident *resident, void *host, uint64_t bytes) {
  return guarded([&] { required(resident, "resident").read(host, bytes); });
}

void olympus_resident_free(olympus_resident *resident) { delete resident; }

olympus_status olympus_set_transfer(olympus_device *device, uint32_t kernel,
                                    olympus_transfer transfer) {
  return guarded([&] {
    detail::Kernel &chosen = required(device, "device").device->kernel(kernel);
    const auto turn = chosen.acquire();
    for (detail::Unit &unit : chosen.units) unit.set_transfer(transfer);
  });
}

olympus_status olympus_run(olympus_device *device, uint32_t kernel, uint64_t jobs,
                           const olympus_argument *arguments, olympus_unit_status *units) {
  return guarded([&] {
    detail::Device &opened = *required(device, "device").device;
    const detail::Batch batch{opened.kernel(kernel), jobs, arguments, opened.piece_bytes()};
    if (batch.parameter_count() != 0) required(arguments, "arguments");
    const std::vector<olympus_unit_status> statuses = batch.run();
    if (units != nullptr) std::copy(statuses.begin(), statuses.end(), units);
  });
}

olympus_status olympus_rejected_records(olympus_device *device, uint64_t *count) {
  return guarded([&] {
    required(count, "count") = required(device, "device").device->rejected_records();
  });
}

olympus_status olympus_stream_open(olympus_device *device, uint32_t kernel,
                                   const olympus_argument *settings,
                                   const olympus_stream_options *options, olympus_stream **stream) {
  return guarded([&] {
    required(stream, "stream") = nullptr;
    const olympus_stream_options chosen = options != nullptr ? *options : olympus_stream_options{};
    const std::shared_ptr<detail::Device> &opened = required(device, "device").device;
    const olympus_kernel &pipeline = opened->kernel(kernel).description;
    if (pipeline.batch == 0) {
      detail::fail(OLYMPUS_BAD_ARGUMENT,
                   detail::quoted(pipeline.name) + " is no pipeline that takes batches");
    }
    *stream = detail::part(detail::open_stream)(opened, kernel, settings, chosen).release();
  });
}

olympus_status olympus_stream_push(olympus_stream *stream, uint32_t parameter, const void *host,
                                   uint64_t bytes) {
  return guarded([&] { required(stream, "stream").push(parameter, host, bytes); });
}

olympus_status olympus_stream_flush(olympus_stream *stream) {
  return guarded([&] { required(stream, "stream").flush(); });
}

olympus_status olympus_stream_end(olympus_stream *stream) {
  return guarded([&] { required(stream, "stream").end(); });
}

olympus_status olympus_stream_pop(olympus_stream *stream, uint32_t parameter, void *host,
                                  uint64_t room, uint64_t *bytes) {
  return guarded([&] {
    std::uint64_t &taken = required(bytes, "bytes");
    taken = required(stream, "stream").pop(parameter, host, room);
  });
}

void olympus_stream_close(olympus_stream *stream) { delete stream; }
