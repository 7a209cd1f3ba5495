// The back end for boards that are reached by datagrams, whatever carries those.

#pragma once

#include "backend.hpp"
#include "network_client.hpp"
#include "secrets.hpp"

namespace olympus::detail {

// A transport, with what only a simulation knows.
class Network : public Transport {
 public:
  // Asked for only if a link or a buffer is protected.
  virtual Key root_key() const = 0;

  virtual bool has_unit(std::uint32_t /*kernel*/, std::uint32_t /*unit*/) const { return true; }

  // Lets a simulation run until the unit's interrupt is high. False where the host must poll.
  virtual bool skip_to_interrupt(std::uint32_t /*kernel*/, std::uint32_t /*unit*/) { return false; }
};

// Reads a register until these bits of it have this value, or patience runs out. Returns the last.
std::uint32_t await_bits(Network &network, NetworkClient &client, std::uint32_t node,
                         std::uint32_t address, std::uint32_t bits, std::uint32_t value);

std::unique_ptr<Backend> open_network_card(const olympus_plan &plan,
                                           std::unique_ptr<Network> network);

}  // namespace olympus::detail
