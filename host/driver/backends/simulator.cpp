// The Verilated system that `olympus sim` serves. Every driver has this back end beside its own.

#include "simulator.hpp"

#include <algorithm>

#include "parts.hpp"
#include "registers.hpp"

namespace olympus::detail {
namespace {

class SimulatedMemory : public Memory {
 public:
  SimulatedMemory(SimulatorLink &link, SimulatorLink::Port port, std::uint64_t bytes)
      : link_(link), port_(port), address_(link.allocate(port, bytes)) {}

  ~SimulatedMemory() override {
    try {
      link_.free(port_, address_);
    } catch (const Failure &) {
      // The simulator keeps its own record of what it refused.
    }
  }

  std::uint64_t address() const override { return address_; }
  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    link_.write(port_, address_ + offset, host, bytes);
  }
  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    link_.read(port_, address_ + offset, host, bytes);
  }
  bool copy_from(std::uint64_t offset, Memory &source, std::uint64_t source_offset,
                 std::uint64_t bytes) override {
    link_.copy(port_, address_ + offset, source.address() + source_offset, bytes);
    return true;
  }

 private:
  SimulatorLink &link_;
  SimulatorLink::Port port_;
  std::uint64_t address_;
};

class SimulatedUnit : public RegisterUnit {
 public:
  SimulatedUnit(SimulatorLink &link, SimulatorLink::UnitId id) : link_(link), id_(id) {}

  std::unique_ptr<Memory> allocate(std::uint32_t master, std::uint32_t,
                                   std::uint64_t bytes) override {
    return std::make_unique<SimulatedMemory>(link_, SimulatorLink::Port{id_, master}, bytes);
  }

  // The wall clock says nothing about a simulation, whose limit is in cycles.
  bool wait(std::uint64_t) override {
    link_.wait(id_);
    if (RegisterUnit::wait(0)) return true;
    fail(OLYMPUS_DEVICE_ERROR, "a unit raised its interrupt without being done");
  }

 private:
  std::uint32_t read_register(std::uint32_t offset) override {
    return link_.read_register(id_, offset);
  }
  void write_register(std::uint32_t offset, std::uint32_t value) override {
    link_.write_register(id_, offset, value);
  }
  bool uses_interrupt() const override { return true; }

  SimulatorLink &link_;
  SimulatorLink::UnitId id_;
};

class Simulator : public Backend {
 public:
  Simulator(std::shared_ptr<SimulatorLink> link, std::uint32_t card)
      : link_(std::move(link)), first_kernel_(card * registers::kernels_per_card) {}

  std::unique_ptr<UnitHandle> open_unit(std::uint32_t kernel, std::uint32_t unit) override {
    for (const SimulatorLink::UnitId &id : link_->units()) {
      if (id.kernel != first_kernel_ + kernel || id.unit != unit) continue;
      return std::make_unique<SimulatedUnit>(*link_, id);
    }
    return nullptr;
  }

 private:
  std::shared_ptr<SimulatorLink> link_;
  std::uint32_t first_kernel_;
};

}  // namespace

std::vector<std::unique_ptr<Backend>> open_simulator(const olympus_plan &plan, const char *socket) {
  std::vector<std::unique_ptr<Backend>> cards;
  if (plan.node_count != 0) {
    cards.push_back(part(open_simulated_network)(plan, socket));
    return cards;
  }
  const auto link = std::make_shared<SimulatorLink>(socket);
  for (std::uint32_t card = 0; card < std::max(plan.card_count, 1u); ++card) {
    cards.push_back(std::make_unique<Simulator>(link, card));
    take_over(*cards.back(), plan.card_count != 0 ? *plan.cards[card] : plan);
  }
  return cards;
}

}  // namespace olympus::detail
