// One unit's progress through its share of a batch.

#pragma once

#include "batch.hpp"

namespace olympus::detail {

class Lane {
 public:
  // `arguments` has the scalars' values and the resident buffers. This copies the other constants.
  Lane(const Batch &batch, std::size_t unit, Share share, std::vector<Argument> arguments);

  const Unit &unit() const { return unit_; }
  const olympus_unit_status &status() const { return status_; }
  std::uint32_t suspects() const { return suspects_; }
  bool is_finished() const { return !exists(piece_); }

  void plan(const std::vector<const Unit *> &busy);
  void allocate_slots();
  void begin();
  void upload_ahead();
  void finish_and_restart();
  void download_and_advance();

 private:
  bool exists(std::uint64_t piece) const { return piece <= (share_.jobs - 1) / pieces_.steps_each; }
  bool overlaps() const { return pieces_.slots == 2 && exists(piece_ + 1); }
  Share steps_of(std::uint64_t piece) const;
  char *host_of(std::uint32_t at, const Extent &extent) const;

  const std::vector<Argument> &slot_of(std::uint64_t piece) const {
    return slots_[piece % pieces_.slots];
  }

  void upload(std::uint64_t piece);
  void download(std::uint64_t piece);
  void start(std::uint64_t piece);

  const Batch &batch_;
  Unit &unit_;
  Share share_;
  // The arguments that are the same for every piece.
  std::vector<Argument> fixed_;
  Pieces pieces_{};
  std::vector<std::vector<Argument>> slots_;
  // The oldest piece whose outputs are not yet on the host.
  std::uint64_t piece_ = 0;
  olympus_unit_status status_{};
  std::uint32_t suspects_ = 0;
};

}  // namespace olympus::detail
