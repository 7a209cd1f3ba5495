// The host's end of a unit's protected buffers.
//
// The rest of the driver reads and writes their clear text, which stays on the host. Each run gets
// new keys: its inputs are sealed as it starts, and its outputs opened once it has ended.

#pragma once

#include "backend.hpp"

namespace olympus::detail {

class Vault {
 public:
  virtual ~Vault() = default;

  // What this much text takes on the card: whole blocks, and a tag for each record.
  virtual std::uint64_t room_for(std::uint64_t text_bytes) const = 0;

  // Clear text on the host, whose records go to `room` on the card.
  virtual std::shared_ptr<Memory> allocate(std::uint64_t text_bytes, std::shared_ptr<Memory> room) = 0;

  // Takes an argument for each parameter, or none. Gives those of the hardware, with the keys.
  virtual std::vector<Argument> seal(std::uint32_t jobs, std::vector<Argument> arguments) = 0;

  // Fetches the outputs of the run that was last sealed. Fails at the first record that is forged.
  virtual void open() = 0;

  // Lets go of that run's memory and keys.
  virtual void forget() = 0;
};

}  // namespace olympus::detail
