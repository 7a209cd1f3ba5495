// The C interface. No exception gets past this file.

#include <algorithm>
#include <cstdio>
#include <utility>

#include "call.hpp"
#include "numbers.hpp"
#include "parts.hpp"
#include "resident.hpp"
#include "steps.hpp"

namespace detail = olympus::detail;

namespace {

thread_local std::string last_error;

template <class Action>
olympus_status guarded(Action action) {
  try {
    action();
    return OLYMPUS_OK;
  } catch (const std::exception &) {
    const detail::Failure failure = detail::current_failure();
    failure.hear();
    last_error = failure.what();
    return failure.status;
  }
}

template <class T>
T &required(T *pointer, const char *name) {
  if (pointer == nullptr) detail::fail(OLYMPUS_BAD_ARGUMENT, detail::quoted(name) + " is null");
  return *pointer;
}

detail::Kernel &kernel_for(olympus_device *device, uint32_t index, const olympus_argument *arguments) {
  detail::Kernel &kernel = required(device, "device").device->kernel(index);
  if (kernel.description.parameter_count != 0) required(arguments, "arguments");
  return kernel;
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

void olympus_close(olympus_device *device) {
  if (device == nullptr) return;
  guarded([&] {
    for (const detail::Failure &failure : device->device->schedule.drain()) {
      std::fprintf(stderr, "olympus: nothing waited for this error: %s\n", failure.what());
    }
  });
  delete device;
}

olympus_status olympus_resident_create(olympus_device *device, uint32_t kernel, uint32_t parameter,
                                       uint64_t jobs, olympus_resident **resident) {
  return olympus_resident_create_sized(device, kernel, parameter, jobs, 0, resident);
}

olympus_status olympus_resident_create_sized(olympus_device *device, uint32_t kernel,
                                             uint32_t parameter, uint64_t jobs, uint64_t elements,
                                             olympus_resident **resident) {
  return guarded([&] {
    required(resident, "resident") = nullptr;
    const auto made = std::make_shared<olympus_resident>(required(device, "device").device, kernel,
                                                         parameter, jobs, elements);
    made->handle = made;
    *resident = made.get();
  });
}

olympus_status olympus_resident_write(olympus_resident *resident, const void *host,
                                      uint64_t bytes) {
  return guarded([&] { required(resident, "resident").write(host, bytes); });
}

olympus_status olympus_resident_read(olympus_resident *resident, void *host, uint64_t bytes) {
  return guarded([&] { required(resident, "resident").read(host, bytes); });
}

olympus_status olympus_resident_moved(olympus_resident *resident, olympus_moved *moved) {
  return guarded([&] { required(moved, "moved") = required(resident, "resident").moved(); });
}

void olympus_resident_free(olympus_resident *resident) {
  if (resident != nullptr) std::exchange(resident->handle, nullptr);
}

olympus_status olympus_elements(const olympus_kernel *kernel, uint32_t parameter,
                                const olympus_argument *arguments, uint64_t *elements) {
  return guarded([&] {
    if (parameter >= required(kernel, "kernel").parameter_count) {
      detail::fail(OLYMPUS_BAD_ARGUMENT, "there is no parameter number " + std::to_string(parameter));
    }
    required(elements, "elements") =
        detail::sized(*kernel, parameter, &required(arguments, "arguments")).elements;
  });
}

olympus_status olympus_set_transfer(olympus_device *device, uint32_t kernel,
                                    olympus_transfer transfer) {
  return guarded([&] {
    detail::Device &opened = *required(device, "device").device;
    detail::Kernel &chosen = opened.kernel(kernel);
    opened.schedule.run({detail::Use::of(chosen, true)}, [&] {
      const auto turn = chosen.acquire();
      for (detail::Unit &unit : chosen.units) unit.set_transfer(transfer);
    });
  });
}

olympus_status olympus_run(olympus_device *device, uint32_t kernel, uint64_t jobs,
                           const olympus_argument *arguments, olympus_unit_status *units) {
  return guarded([&] {
    detail::Kernel &chosen = kernel_for(device, kernel, arguments);
    const auto statuses = detail::run_batch(*device->device, chosen, jobs, arguments);
    if (units != nullptr) std::copy(statuses.begin(), statuses.end(), units);
  });
}

olympus_status olympus_start(olympus_device *device, uint32_t kernel, uint64_t jobs,
                             const olympus_argument *arguments, olympus_call **call) {
  return guarded([&] {
    required(call, "call") = nullptr;
    detail::Kernel &chosen = kernel_for(device, kernel, arguments);
    *call = detail::start_batch(*device->device, chosen, jobs, arguments).release();
  });
}

olympus_call_state olympus_call_poll(olympus_call *call) {
  return call != nullptr ? call->outcome->state() : OLYMPUS_CALL_FAILED;
}

olympus_status olympus_call_wait(olympus_call *call, olympus_unit_status *units) {
  return guarded([&] {
    if (const detail::Failure *failure = required(call, "call").outcome->wait()) throw *failure;
    if (units != nullptr) std::copy(call->units.begin(), call->units.end(), units);
  });
}

void olympus_call_free(olympus_call *call) {
  if (call == nullptr) return;
  call->outcome->wait();
  call->outcome->is_dropped = true;
  delete call;
}

olympus_status olympus_wait(olympus_device *device) {
  return guarded([&] {
    const std::vector<detail::Failure> unheard = required(device, "device").device->schedule.drain();
    if (!unheard.empty()) throw unheard.front();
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
    opened->schedule.run({detail::Use::of(opened->kernel(kernel), true)}, [&] {
      *stream = detail::part(detail::open_stream)(opened, kernel, settings, chosen).release();
    });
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

olympus_status olympus_encode(const olympus_parameter *parameter, const double *numbers,
                              uint64_t count, void *elements) {
  return guarded([&] {
    if (count == 0) return;
    detail::encode(required(parameter, "parameter"), &required(numbers, "numbers"), count,
                   &required(static_cast<unsigned char *>(elements), "elements"));
  });
}

olympus_status olympus_decode(const olympus_parameter *parameter, const void *elements,
                              uint64_t count, double *numbers) {
  return guarded([&] {
    if (count == 0) return;
    detail::decode(required(parameter, "parameter"),
                   &required(static_cast<const unsigned char *>(elements), "elements"), count,
                   &required(numbers, "numbers"));
  });
}
