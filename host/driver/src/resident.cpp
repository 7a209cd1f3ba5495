#include "device.hpp"
#include "packing.hpp"
#include "values.hpp"

namespace olympus::detail {

Resident::Resident(std::shared_ptr<Device> device, std::uint32_t kernel, std::uint32_t parameter,
                   std::uint64_t jobs)
    : device_(std::move(device)),
      kernel_(device_->kernel(kernel)),
      parameter_(parameter),
      jobs_(jobs) {
  if (parameter >= kernel_.description.parameter_count || description().role == OLYMPUS_SCALAR) {
    fail(OLYMPUS_BAD_ARGUMENT, "parameter " + std::to_string(parameter) + " of " +
                                   quoted(kernel_.description.name) + " is not a buffer");
  }
  const bool holds_lengths = parameter > 0 && kernel_.description.parameters[parameter - 1].counted;
  if (description().role == OLYMPUS_OUT && (description().counted || holds_lengths)) {
    fail(OLYMPUS_BAD_ARGUMENT, quoted(description().name) +
                                   " belongs to a stream of varying length, and cannot be resident");
  }
  const auto turn = kernel_.acquire();
  const std::vector<Share> shares = kernel_.split(jobs);
  for (std::size_t unit = 0; unit < shares.size(); ++unit) {
    const std::uint64_t bytes = batch_bytes(description(), shares[unit].jobs);
    const std::uint64_t offset =
        repeats_each_job(description()) ? batch_bytes(description(), shares[unit].first) : 0;
    parts_.push_back({nullptr, offset, bytes});
    if (bytes != 0) parts_.back().memory = kernel_.units[unit].allocate(parameter, room_for(bytes));
  }
}

const olympus_parameter &Resident::description() const {
  return kernel_.description.parameters[parameter_];
}

std::uint64_t Resident::room_for(std::uint64_t bytes) const {
  return bytes / job_bytes(description()) * card_job_bytes(description());
}

void Resident::zero_if_blank(const Part &part) const {
  if (part.is_blank && part.memory) write_zeros(*part.memory, 0, room_for(part.bytes));
  part.is_blank = false;
}

const std::shared_ptr<Memory> &Resident::memory_of(std::size_t unit) const {
  if (is_loaded(description())) zero_if_blank(parts_[unit]);
  parts_[unit].is_blank = false;
  return parts_[unit].memory;
}

void Resident::write(const void *host, std::uint64_t bytes) {
  check_size(description(), jobs_, host, bytes);
  check_range(description(), host, bytes);
  const auto turn = kernel_.acquire();
  if (kernel_.recorder.is_on()) {
    recorded_.assign(static_cast<const char *>(host), static_cast<const char *>(host) + bytes);
  }
  for (const Part &part : parts_) {
    if (!part.memory) continue;
    const char *start = static_cast<const char *>(host) + part.host_offset;
    write_jobs(description(), *part.memory, start, part.bytes);
    part.is_blank = false;
  }
}

void Resident::read(void *host, std::uint64_t bytes) {
  check_size(description(), jobs_, host, bytes);
  const auto turn = kernel_.acquire();
  for (const Part &part : parts_) {
    if (!part.memory) continue;
    zero_if_blank(part);
    read_jobs(description(), *part.memory, static_cast<char *>(host) + part.host_offset, part.bytes);
    if (!repeats_each_job(description())) return;
  }
}

void Resident::check_use(const Kernel &kernel, std::uint32_t parameter, std::uint64_t jobs) const {
  const std::string given =
      "the resident buffer given for " + quoted(kernel.description.parameters[parameter].name);
  if (&kernel != &kernel_) {
    fail(OLYMPUS_BAD_ARGUMENT, given + " belongs to another kernel or device");
  }
  if (parameter != parameter_) {
    fail(OLYMPUS_BAD_ARGUMENT, given + " was made for " + quoted(description().name));
  }
  if (repeats_each_job(description()) && jobs != jobs_) {
    fail(OLYMPUS_BAD_ARGUMENT, given + " holds " + std::to_string(jobs_) +
                                   " jobs, but the batch has " + std::to_string(jobs));
  }
}

}  // namespace olympus::detail
