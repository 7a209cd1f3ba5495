#include "stream.hpp"

#include <algorithm>
#include <atomic>

#include "counted.hpp"
#include "parts.hpp"
#include "registers.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

constexpr std::uint32_t usual_slots = 4;
constexpr std::uint32_t most_slots = 255;

std::uint64_t slot_bytes(const olympus_parameter &parameter) {
  const std::uint64_t grain = registers::slot_alignment;
  return (job_bytes(parameter) + grain - 1) / grain * grain;
}

}  // namespace

Stream::Stream(std::shared_ptr<Device> device, std::uint32_t kernel,
               const olympus_argument *settings, olympus_stream_options options)
    : device_(std::move(device)),
      kernel_(device_->kernel(kernel)),
      unit_(kernel_.units.front()),
      batch_steps_(options.batch != 0 ? options.batch : plan().batch),
      slots_(options.buffers != 0 ? options.buffers : usual_slots),
      is_ring_(plan().has_ring && !options.without_ring),
      queues_(plan().parameter_count) {
  if (batch_steps_ > plan().batch) {
    fail(OLYMPUS_BAD_ARGUMENT, "a batch of " + quoted(plan().name) + " holds at most " +
                                   std::to_string(plan().batch) +
                                   "; raise `batch` in the system file");
  }
  if (slots_ > most_slots) {
    fail(OLYMPUS_BAD_ARGUMENT, "a stream has at most " + std::to_string(most_slots) + " buffers");
  }
  const auto turn = kernel_.acquire();
  allocate(settings);
  if (is_ring_) {
    const std::vector<char> none_ready(slots_ * slot_bytes(plan().parameters[plan().header]));
    arguments_[plan().header].memory->write(0, none_ready.data(), none_ready.size());
    unit_.start(registers::ring_bit | slots_, arguments_);
  }
  kernel_.streaming = true;
}

void Stream::allocate(const olympus_argument *settings) {
  for (std::uint32_t at = 0; at < plan().parameter_count; ++at) {
    const olympus_parameter &parameter = plan().parameters[at];
    const olympus_argument given = settings != nullptr ? settings[at] : olympus_argument{};
    Argument argument{parameter.argument, parameter.offset, nullptr, 0, {}};
    if (parameter.role == OLYMPUS_SCALAR) {
      argument.value = scalar_words(parameter, given);
      kernel_.recorder.scalar(kernel_.index, at, argument.value);
    } else if (parameter.role == OLYMPUS_CONST) {
      check_size(parameter, 1, given.host, given.bytes);
      argument.memory = unit_.allocate(at, given.bytes);
      argument.memory->write(0, given.host, given.bytes);
      kernel_.recorder.input(kernel_.index, at, given.host, given.bytes);
    } else {
      argument.memory = unit_.allocate(at, slots_ * slot_bytes(parameter));
    }
    arguments_.push_back(std::move(argument));
  }
}

// A stream that is dropped still ends, so that the operators begin the next one afresh.
Stream::~Stream() {
  try {
    if (!ended_ && !failed_) send(0, true);
    while (!failed_ && retired_ < sent_) retire();
  } catch (const std::exception &) {
    // The kernel's next use meets whatever state the unit is in, and reports that.
  }
  const std::lock_guard<std::mutex> lock(kernel_.turn);
  kernel_.streaming = false;
}

bool Stream::is_input(std::uint32_t at) const {
  return at < plan().parameter_count && at != plan().header &&
         plan().parameters[at].role == OLYMPUS_IN;
}

std::uint64_t Stream::step_bytes(std::uint32_t at) const {
  return job_bytes(plan().parameters[at]) / plan().batch;
}

std::uint64_t Stream::slot_offset(std::uint32_t at, std::uint64_t batch) const {
  return batch % slots_ * slot_bytes(plan().parameters[at]);
}

std::uint64_t Stream::steps_waiting() const {
  std::uint64_t steps = UINT64_MAX;
  for (std::uint32_t at = 0; at < plan().parameter_count; ++at) {
    if (is_input(at)) steps = std::min<std::uint64_t>(steps, queues_[at].size() / step_bytes(at));
  }
  return steps;
}

void Stream::refuse_if_ended() const {
  if (failed_) fail(OLYMPUS_DEVICE_ERROR, "the stream has failed; close it");
  if (ended_) fail(OLYMPUS_BAD_ARGUMENT, "the stream has ended; open another");
}

void Stream::push(std::uint32_t parameter, const void *host, std::uint64_t bytes) {
  const std::lock_guard<std::mutex> lock(turn_);
  refuse_if_ended();
  if (!is_input(parameter)) fail(OLYMPUS_BAD_ARGUMENT, "that is no input of the stream");
  const olympus_parameter &input = plan().parameters[parameter];
  if (bytes % input.element_bytes != 0 || (host == nullptr && bytes != 0)) {
    fail(OLYMPUS_BAD_ARGUMENT, quoted(input.name) + " takes whole elements of " +
                                   std::to_string(input.element_bytes) + " bytes");
  }
  const char *first = static_cast<const char *>(host);
  queues_[parameter].insert(queues_[parameter].end(), first, first + bytes);
  while (steps_waiting() >= batch_steps_) send(batch_steps_, false);
}

void Stream::flush() {
  const std::lock_guard<std::mutex> lock(turn_);
  refuse_if_ended();
  if (steps_waiting() != 0) send(steps_waiting(), false);
}

void Stream::end() {
  const std::lock_guard<std::mutex> lock(turn_);
  refuse_if_ended();
  const std::uint64_t steps = steps_waiting();
  for (std::uint32_t at = 0; at < plan().parameter_count; ++at) {
    if (is_input(at) && queues_[at].size() != steps * step_bytes(at)) {
      fail(OLYMPUS_BAD_ARGUMENT, quoted(plan().parameters[at].name) +
                                     " has elements that make no whole step with the other inputs");
    }
  }
  send(steps, true);
}

std::uint64_t Stream::pop(std::uint32_t parameter, void *host, std::uint64_t room) {
  const std::lock_guard<std::mutex> lock(turn_);
  if (failed_) refuse_if_ended();
  if (parameter >= plan().parameter_count || !plan().parameters[parameter].counted) {
    fail(OLYMPUS_BAD_ARGUMENT, "that is no output of the stream");
  }
  const std::uint64_t size = plan().parameters[parameter].element_bytes;
  if (host == nullptr || room < size) fail(OLYMPUS_BAD_ARGUMENT, "there is no room for an element");
  std::deque<char> &queue = queues_[parameter];
  while (queue.empty() && retired_ < sent_) retire();
  const std::uint64_t bytes = std::min<std::uint64_t>(queue.size(), room / size * size);
  std::copy_n(queue.begin(), bytes, static_cast<char *>(host));
  queue.erase(queue.begin(), queue.begin() + bytes);
  return bytes;
}

void Stream::send(std::uint64_t steps, bool ends) {
  if (sent_ - retired_ == slots_) retire();
  failed_ = true;
  for (std::uint32_t at = 0; at < plan().parameter_count; ++at) {
    if (!is_input(at)) continue;
    const auto last = queues_[at].begin() + steps * step_bytes(at);
    const std::vector<char> elements(queues_[at].begin(), last);
    kernel_.recorder.input(kernel_.index, at, elements.data(), elements.size());
    if (steps == 0) continue;
    arguments_[at].memory->write(slot_offset(at, sent_), elements.data(), elements.size());
    queues_[at].erase(queues_[at].begin(), last);
  }
  // In a ring the header hands the slot over, so the elements must be there first.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  const bool is_odd_lap = sent_ / slots_ % 2 == 1;
  const std::uint32_t header = static_cast<std::uint32_t>(steps) |
                               (ends ? registers::end_of_stream_bit : 0) |
                               (is_odd_lap ? 0 : registers::ready_bit);
  arguments_[plan().header].memory->write(slot_offset(plan().header, sent_), &header, sizeof header);
  kernel_.recorder.input(kernel_.index, plan().header, &header, sizeof header);
  kernel_.recorder.ran(kernel_.index, 1);
  if (!is_ring_ && sent_ == retired_) start(sent_);
  ++sent_;
  ended_ = ends;
  failed_ = false;
}

void Stream::start(std::uint64_t batch) {
  std::vector<Argument> arguments = arguments_;
  for (std::uint32_t at = 0; at < plan().parameter_count; ++at) {
    if (repeats_each_job(plan().parameters[at])) arguments[at].memory_offset = slot_offset(at, batch);
  }
  unit_.start(1, std::move(arguments));
}

void Stream::retire() {
  failed_ = true;
  const std::uint64_t batch = retired_++;
  olympus_unit_status unused{};
  if (is_ring_) {
    unit_.await_batches(static_cast<std::uint32_t>(retired_), ended_ && retired_ == sent_);
  } else {
    unit_.finish(unused);
    if (retired_ < sent_) start(retired_);
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
  for (std::uint32_t at = 0; at < plan().parameter_count; ++at) {
    const olympus_parameter &output = plan().parameters[at];
    if (!output.counted) continue;
    std::uint32_t count = 0;
    arguments_[at + 1].memory->read(slot_offset(at + 1, batch), &count, sizeof count);
    std::vector<char> elements(counted_bytes(output, count));
    if (count != 0) arguments_[at].memory->read(slot_offset(at, batch), elements.data(), elements.size());
    queues_[at].insert(queues_[at].end(), elements.begin(), elements.end());
  }
  failed_ = false;
}

std::unique_ptr<olympus_stream> open_stream(std::shared_ptr<Device> device, std::uint32_t kernel,
                                            const olympus_argument *settings,
                                            olympus_stream_options options) {
  return std::make_unique<Stream>(std::move(device), kernel, settings, options);
}

}  // namespace olympus::detail
