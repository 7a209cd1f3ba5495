#include "call.hpp"

#include "batch.hpp"
#include "resident.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

std::vector<Use> uses_of(const Batch &batch) {
  std::vector<Use> uses{Use::of(batch.kernel, true)};
  // After an error it would start afresh, which is not the state that this batch was meant to meet.
  uses[0].inherits = batch.kernel.description.stateful;
  for (std::uint32_t at = 0; at < batch.parameter_count(); ++at) {
    const olympus_parameter &parameter = batch.parameter(at);
    const olympus_argument &given = batch.arguments[at];
    if (given.resident != nullptr) {
      uses.push_back(Use::of(*given.resident, is_stored(parameter)));
    } else if (parameter.role != OLYMPUS_SCALAR) {
      uses.push_back(Use::of_host(given.host, given.bytes, is_loaded(parameter), is_stored(parameter)));
    }
  }
  return uses;
}

// Owns all of a batch but the memory of its host buffers.
class StartedBatch : public Task {
 public:
  StartedBatch(const Batch &checked, olympus_call &call)
      : arguments_(checked.arguments, checked.arguments + checked.parameter_count()),
        batch_(checked),
        call_(call) {
    batch_.arguments = arguments_.data();
    for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
      olympus_argument &given = arguments_[at];
      if (given.resident != nullptr) {
        residents_.push_back(given.resident->handle);
      } else if (batch_.parameter(at).role == OLYMPUS_SCALAR && given.host != nullptr) {
        given.host = scalars_.emplace_back(scalar_words(batch_.parameter(at), given)).data();
      }
    }
  }

  void run() override { call_.units = batch_.run(); }

  void give_up(const Failure &failure) override {
    if (failure.status == OLYMPUS_SHARING_SUSPECTED) return;
    for (std::uint32_t at = 0; at < batch_.parameter_count(); ++at) {
      Resident *resident = arguments_[at].resident;
      if (resident != nullptr && is_stored(batch_.parameter(at))) resident->spoil(failure);
    }
  }

 private:
  std::vector<olympus_argument> arguments_;
  Batch batch_;
  std::deque<Words> scalars_;
  std::vector<std::shared_ptr<Resident>> residents_;
  olympus_call &call_;
};

}  // namespace

std::vector<olympus_unit_status> run_batch(Device &device, Kernel &kernel, std::uint64_t jobs,
                                           const olympus_argument *arguments) {
  const Batch batch{kernel, jobs, arguments, device.piece_bytes()};
  batch.check();
  std::vector<olympus_unit_status> units;
  device.schedule.run(uses_of(batch), [&] { units = batch.run(); });
  return units;
}

std::unique_ptr<olympus_call> start_batch(Device &device, Kernel &kernel, std::uint64_t jobs,
                                          const olympus_argument *arguments) {
  const Batch batch{kernel, jobs, arguments, device.piece_bytes()};
  batch.check();
  auto call = std::make_unique<olympus_call>();
  call->outcome = device.schedule.start(kernel.description, uses_of(batch),
                                        std::make_unique<StartedBatch>(batch, *call));
  return call;
}

}  // namespace olympus::detail
