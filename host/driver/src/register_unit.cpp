// The ap_ctrl_hs protocol, for back ends that can read and write registers.

#include <unistd.h>

#include <chrono>

#include "backend.hpp"
#include "registers.hpp"

namespace olympus::detail {

void RegisterUnit::start(const std::vector<Argument> &arguments) {
  // This read also clears a done bit that an earlier program left.
  if (!(read_register(registers::control) & registers::idle_bit)) {
    fail(OLYMPUS_DEVICE_ERROR, "it is busy with another program's run");
  }
  for (const Argument &argument : arguments) {
    const Words words =
        argument.memory ? words_of(argument.memory->address() + argument.memory_offset) : argument.value;
    for (std::uint32_t word = 0; word < words.size(); ++word) {
      write_register(argument.register_offset + 4 * word, words[word]);
    }
  }
  if (uses_interrupt()) {
    clear_interrupt();
    write_register(registers::interrupt_enable, 1);
    write_register(registers::global_interrupt_enable, 1);
  }
  write_register(registers::control, registers::start_bit);
}

bool RegisterUnit::wait(std::uint64_t timeout_ms) {
  using namespace std::chrono;
  const auto began = steady_clock::now();
  while (!(read_register(registers::control) & registers::done_bit)) {
    const std::uint64_t waited = duration_cast<milliseconds>(steady_clock::now() - began).count();
    if (waited >= timeout_ms) return false;
    pause(timeout_ms - waited);
  }
  if (uses_interrupt()) clear_interrupt();
  return true;
}

void RegisterUnit::stop() {
  using namespace std::chrono;
  if (read_register(registers::control) & registers::idle_bit) return;
  write_register(registers::control, registers::stop_bit);
  const auto deadline = steady_clock::now() + seconds(10);
  while (read_register(registers::control) != registers::idle_bit) {
    if (steady_clock::now() > deadline) {
      fail(OLYMPUS_DEVICE_ERROR,
           "a unit does not stop, since its memory does not answer; load the bitstream again");
    }
  }
}

// A ring counts its batches among the finished jobs alone.
bool RegisterUnit::has_run_jobs() {
  return read_register(registers::jobs_started) != 0 || read_register(registers::ring_progress) != 0;
}

// A read is short, and is what makes time pass in a simulation.
void RegisterUnit::linger() { read_register(registers::ring_progress); }

void RegisterUnit::pause(std::uint64_t) { usleep(20); }

// A written 1 toggles its bit, so only those that are set may be written.
void RegisterUnit::clear_interrupt() {
  const std::uint32_t raised = read_register(registers::interrupt_status);
  if (raised != 0) write_register(registers::interrupt_status, raised);
}

void take_over(Backend &backend, const olympus_plan &plan) {
  for (std::uint32_t kernel = 0; kernel < plan.kernel_count; ++kernel) {
    const olympus_kernel &description = plan.kernels[kernel];
    for (std::uint32_t at = 0; at < description.unit_count; ++at) {
      const std::unique_ptr<UnitHandle> unit = backend.open_unit(kernel, at);
      if (!unit) continue;
      unit->stop();
      if (description.needs_power_up && unit->has_run_jobs()) {
        fail(OLYMPUS_NO_DEVICE,
             quoted(description.name) + " holds state from an earlier opening, and its core has "
             "power-up values that a reset may not bring back; load the bitstream again");
      }
    }
  }
}

}  // namespace olympus::detail
