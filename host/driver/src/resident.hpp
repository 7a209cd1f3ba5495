// A buffer that stays on the device: so many elements of one type, which any kernel may take.

#pragma once

#include "batch.hpp"
#include "placement.hpp"

namespace olympus::detail {

// The schedule keeps a writer apart from all other users. Readers may come from several threads.
class Resident {
 public:
  // Has the type of this parameter, and lies at first where a batch of `jobs` wants it. Each has
  // `elements`, or if that is 0, as many as the plan says.
  Resident(std::shared_ptr<Device> device, std::uint32_t kernel, std::uint32_t parameter,
           std::uint64_t jobs, std::uint64_t elements);

  void write(const void *host, std::uint64_t bytes);
  void read(void *host, std::uint64_t bytes);
  olympus_moved moved();

  // Refuses a use that would not give what an array in host memory gives, or would show a secret.
  void check_use(const Batch &batch, std::uint32_t at) const;

  // A started call has not written it. Reading it fails likewise, until all of it is written.
  void spoil(const Failure &failure);

 private:
  friend class Bindings;

  void settle();
  const std::vector<char> &contents();
  void written(const std::vector<Need> &needs, const Rooms &rooms);

  std::shared_ptr<Device> device_;
  // The parameter that it was made for.
  olympus_parameter type_;
  std::uint64_t jobs_;
  std::uint64_t elements_;

  std::mutex turn_;
  Placement placement_;
  // The host writes to where it was last read.
  std::vector<Need> home_;
  std::optional<Failure> spoilt_;
  // A kernel whose batch failed, so that some of its units may still be writing.
  Kernel *unsettled_ = nullptr;
  // A copy on the host, if the recorder or the check of a range has asked for one since a write.
  std::optional<std::vector<char>> known_;
};

// The resident buffers of one batch, each where the batch's units can use it.
class Bindings {
 public:
  // Comes before the kernel's turn, and records the inputs.
  explicit Bindings(const Batch &batch);

  // Sets the memory of the resident arguments of one unit.
  void point(Unit &unit, std::vector<Argument> &arguments) const;

  // The units have written all outputs.
  void commit();

 private:
  struct Bound {
    Resident *resident;
    std::uint32_t at;
    std::vector<Need> needs;
    Rooms rooms;
  };

  void bind(std::uint32_t at);

  const Batch &batch_;
  std::vector<Bound> bound_;
};

// So many jobs that no unit goes without.
constexpr std::uint64_t every_unit = std::uint64_t{1} << 48;

// What each unit that has a job takes of a buffer.
std::vector<Need> needs_of(Kernel &kernel, std::uint32_t index, const olympus_parameter &parameter,
                           Steps steps);

void refuse_if_never_resident(const olympus_kernel &kernel, std::uint32_t index);

}  // namespace olympus::detail

// The handle of the C interface, which a started call may outlast.
struct olympus_resident : olympus::detail::Resident {
  using Resident::Resident;

  std::shared_ptr<olympus_resident> handle;
};
