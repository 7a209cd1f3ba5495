// An open device: its kernels, their units, and the buffers that stay on it.

#pragma once

#include <deque>
#include <mutex>

#include "cards.hpp"
#include "recorder.hpp"

namespace olympus::detail {

// The consecutive jobs of a batch that one unit takes.
struct Share {
  std::uint64_t first;
  std::uint64_t jobs;
};

struct Kernel {
  Kernel(const olympus_kernel &description, std::uint32_t index, Recorder &recorder)
      : description(description), index(index), recorder(recorder) {}

  // One share for each of `units`, in proportion to their rates.
  std::vector<Share> split(std::uint64_t jobs) const;

  // Takes this kernel's turn, with none of its units running.
  std::unique_lock<std::mutex> acquire();

  const olympus_kernel &description;
  const std::uint32_t index;
  Recorder &recorder;
  // Those that are present, in the plan's order.
  std::deque<Unit> units;
  std::mutex turn;
  bool streaming = false;
};

class Device {
 public:
  Device(const olympus_plan &plan, olympus_options options);
  ~Device();

  Kernel &kernel(std::uint32_t index);
  std::uint64_t piece_bytes() const { return piece_bytes_; }
  std::uint64_t rejected_records() const;

 private:
  std::uint64_t piece_bytes_;
  std::deque<Card> cards_;
  Recorder recorder_;
  std::deque<Kernel> kernels_;
};

// One parameter's data, spread over the units as a batch of `jobs` is.
class Resident {
 public:
  Resident(std::shared_ptr<Device> device, std::uint32_t kernel, std::uint32_t parameter,
           std::uint64_t jobs);

  void write(const void *host, std::uint64_t bytes);
  void read(void *host, std::uint64_t bytes);

  // Refuses a use that it was not made for.
  void check_use(const Kernel &kernel, std::uint32_t parameter, std::uint64_t jobs) const;

  // By the unit's place in Kernel::units. Null if that unit has no job.
  const std::shared_ptr<Memory> &memory_of(std::size_t unit) const;

  // What the host last wrote, if the recorder is on.
  const std::vector<char> &recorded() const { return recorded_; }

 private:
  struct Part {
    std::shared_ptr<Memory> memory;
    std::uint64_t host_offset;
    std::uint64_t bytes;
    // Nothing has been written, so the memory holds what its last owner left, in any program.
    mutable bool is_blank = true;
  };

  std::uint64_t room_for(std::uint64_t bytes) const;
  void zero_if_blank(const Part &part) const;

  const olympus_parameter &description() const;

  std::shared_ptr<Device> device_;
  Kernel &kernel_;
  std::uint32_t parameter_;
  std::uint64_t jobs_;
  std::vector<Part> parts_;
  std::vector<char> recorded_;
};

}  // namespace olympus::detail

// The handles of the C interface.
struct olympus_device {
  std::shared_ptr<olympus::detail::Device> device;
};

struct olympus_resident : olympus::detail::Resident {
  using Resident::Resident;
};

struct olympus_stream {
  virtual ~olympus_stream() = default;
  virtual void push(std::uint32_t parameter, const void *host, std::uint64_t bytes) = 0;
  virtual void flush() = 0;
  virtual void end() = 0;
  virtual std::uint64_t pop(std::uint32_t parameter, void *host, std::uint64_t room) = 0;
};
