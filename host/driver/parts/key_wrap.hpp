// Keys on their way over a network: wrapped under the root key, and bound to a node's challenge.

#pragma once

#include "network_card.hpp"
#include "parts.hpp"

namespace olympus::detail {

// Who may unwrap the keys, and for what.
struct Recipient {
  std::uint32_t node;
  // The addresses of the word whose bit 0 says that there is a challenge, and of the challenge.
  std::uint32_t ready;
  std::uint32_t challenge;
  std::uint64_t identity;
  // The epoch of a link, or the jobs of a run.
  std::uint32_t occasion;
};

struct Wrapped {
  Words nonce, keys, tag;
};

// A part of its own, since only a network with something protected needs the cipher.
[[gnu::weak]] Wrapped wrap_keys(Network &network, NetworkClient &client, const Recipient &recipient,
                                const Words &keys);

}  // namespace olympus::detail
