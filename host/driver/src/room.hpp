// The allocations that hold parts of a resident buffer, and which units can use them as they are.

#pragma once

#include "steps.hpp"

namespace olympus::detail {

// What one unit takes of a buffer, for one parameter.
struct Need : Extent {
  Unit *unit;
  std::uint32_t index;

  // Whether its elements lie on the card as in host memory.
  bool is_plain() const;
};

class Room {
 public:
  // Holds `needs[at]`, and as many of the next as can share one allocation with it.
  Room(const std::vector<Need> &needs, std::size_t at);

  // Whether the unit of `need` can take its elements where they lie in this.
  bool suits(const Need &need, bool to_write) const;
  bool was_made_for(const Need &need) const;

  const std::shared_ptr<Memory> &memory() const { return memory_; }
  std::uint64_t offset_of(std::uint64_t element) const;

  // Each takes a need that this suits for writing.
  void write(const Need &need, const char *host);
  void zero(const Need &need);

  void read(std::uint64_t first, std::uint64_t end, char *host);

  // False if only the host can move these elements.
  bool copy_from(Room &source, std::uint64_t first, std::uint64_t end);

 private:
  bool starts_job(std::uint64_t element) const;
  bool has_form_of(const Need &other) const;
  bool is_protected() const { return holds_.parameter.protection != OLYMPUS_UNPROTECTED; }

  Need holds_;
  std::uint64_t bytes_;
  std::shared_ptr<Memory> memory_;
};

}  // namespace olympus::detail
