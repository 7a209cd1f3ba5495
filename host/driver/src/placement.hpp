// Where the elements of a resident buffer are.
//
// They stay wherever they were last written. A unit that cannot use them there gets a copy, which
// lasts until the next write. Rooms are kept for the next call that has the same needs.

#pragma once

#include "room.hpp"

namespace olympus::detail {

using Rooms = std::vector<std::shared_ptr<Room>>;

class Placement {
 public:
  explicit Placement(std::uint32_t element_bytes) : element_bytes_(element_bytes) {}

  // Each gives a room for each need, and none of those that are `taken`.
  Rooms holding(const std::vector<Need> &needs, const Rooms &taken = {});
  Rooms empty(const std::vector<Need> &needs, const Rooms &taken = {});

  // Before some rooms are written, and once they have been. Needs start at the first element.
  void forget_copies() { copies_.clear(); }
  void written(const std::vector<Need> &needs, const Rooms &rooms);

  void forget_all() {
    originals_.clear();
    copies_.clear();
  }

  // What was never written is zero.
  void read(std::uint64_t first, std::uint64_t end, char *host);

  olympus_moved moved() const { return moved_; }

 private:
  struct Span {
    std::shared_ptr<Room> room;
    std::uint64_t first, end;
  };

  std::shared_ptr<Room> find_holding(const Need &need, const Rooms &taken, bool to_write) const;
  std::shared_ptr<Room> find_or_make(const std::vector<Need> &needs, std::size_t at,
                                     const Rooms &taken);
  void fill(const Need &need, Room &room);
  void keep_only(const Rooms &used, const Rooms &taken, const std::vector<Need> &needs);
  void release_idle();

  std::uint32_t element_bytes_;
  // In order and without gaps, from the first element to the last that was ever written.
  std::vector<Span> originals_;
  std::vector<Span> copies_;
  Rooms rooms_;
  olympus_moved moved_{};
};

}  // namespace olympus::detail
