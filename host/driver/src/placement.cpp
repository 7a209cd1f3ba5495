#include "placement.hpp"

#include <algorithm>

namespace olympus::detail {
namespace {

bool is_among(const Rooms &rooms, const std::shared_ptr<Room> &room) {
  return std::find(rooms.begin(), rooms.end(), room) != rooms.end();
}

template <class T, class Test>
void erase_where(std::vector<T> &items, Test test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

}  // namespace

Rooms Placement::holding(const std::vector<Need> &needs, const Rooms &taken) {
  Rooms rooms;
  for (std::size_t at = 0; at < needs.size(); ++at) {
    const Need &need = needs[at];
    rooms.push_back(find_holding(need, taken, is_stored(need.parameter)));
    if (rooms.back()) continue;
    rooms.back() = find_or_make(needs, at, taken);
    fill(need, *rooms.back());
    copies_.push_back({rooms.back(), need.first, need.end()});
  }
  keep_only(rooms, taken, needs);
  return rooms;
}

Rooms Placement::empty(const std::vector<Need> &needs, const Rooms &taken) {
  Rooms rooms;
  for (std::size_t at = 0; at < needs.size(); ++at) rooms.push_back(find_or_make(needs, at, taken));
  keep_only(rooms, taken, needs);
  return rooms;
}

std::shared_ptr<Room> Placement::find_holding(const Need &need, const Rooms &taken,
                                              bool to_write) const {
  for (const auto *spans : {&originals_, &copies_}) {
    for (const Span &span : *spans) {
      if (span.first > need.first || span.end < need.end() || is_among(taken, span.room)) continue;
      if (span.room->suits(need, to_write)) return span.room;
    }
  }
  return nullptr;
}

std::shared_ptr<Room> Placement::find_or_make(const std::vector<Need> &needs, std::size_t at,
                                              const Rooms &taken) {
  for (const auto &room : rooms_) {
    if (!is_among(taken, room) && room->suits(needs[at], true)) return room;
  }
  std::shared_ptr<Room> made;
  try {
    made = std::make_shared<Room>(needs, at);
  } catch (const Failure &failure) {
    if (failure.status != OLYMPUS_OUT_OF_MEMORY) throw;
    release_idle();
    made = std::make_shared<Room>(needs, at);
  }
  rooms_.push_back(made);
  return made;
}

void Placement::fill(const Need &need, Room &room) {
  const std::uint64_t written = originals_.empty() ? 0 : originals_.back().end;
  if (written <= need.first) return room.zero(need);
  bool is_filled = written >= need.end();
  for (const Span &source : originals_) {
    const std::uint64_t first = std::max(source.first, need.first);
    const std::uint64_t end = std::min(source.end, need.end());
    if (!is_filled || first >= end || source.room.get() == &room) continue;
    is_filled = room.copy_from(*source.room, first, end);
    if (is_filled) moved_.bytes_on_card += (end - first) * element_bytes_;
  }
  if (is_filled) return;
  std::vector<char> host((need.end() - need.first) * element_bytes_);
  read(need.first, need.end(), host.data());
  room.write(need, host.data());
  moved_.bytes_through_host += host.size();
}

// A parameter keeps the rooms of its last batch alone, so calls of many sizes pile up none.
void Placement::keep_only(const Rooms &used, const Rooms &taken, const std::vector<Need> &needs) {
  const auto is_outdated = [&](const std::shared_ptr<Room> &room) {
    return !needs.empty() && room->was_made_for(needs[0]) && !is_among(used, room) &&
           !is_among(taken, room);
  };
  erase_where(rooms_, is_outdated);
  erase_where(copies_, [&](const Span &copy) { return is_outdated(copy.room); });
}

// Those of a batch under way have another owner, and so do the originals.
void Placement::release_idle() {
  copies_.clear();
  erase_where(rooms_, [](const std::shared_ptr<Room> &room) { return room.use_count() == 1; });
}

void Placement::written(const std::vector<Need> &needs, const Rooms &rooms) {
  std::vector<Span> spans;
  const auto append = [&](Span span) {
    span.first = std::max(span.first, spans.empty() ? 0 : spans.back().end);
    if (span.first >= span.end) return false;
    if (!spans.empty() && spans.back().room == span.room) {
      spans.back().end = span.end;
    } else {
      spans.push_back(span);
    }
    return true;
  };
  copies_.clear();
  for (std::size_t at = 0; at < needs.size(); ++at) {
    const Span span{rooms[at], needs[at].first, needs[at].end()};
    // Each unit has all of a constant.
    if (!append(span)) copies_.push_back(span);
  }
  for (const Span &earlier : originals_) append(earlier);
  originals_ = std::move(spans);
}

void Placement::read(std::uint64_t first, std::uint64_t end, char *host) {
  std::uint64_t next = first;
  for (const Span &span : originals_) {
    const std::uint64_t last = std::min(span.end, end);
    if (next >= last) continue;
    span.room->read(next, last, host + (next - first) * element_bytes_);
    next = last;
  }
  std::fill_n(host + (next - first) * element_bytes_, (end - next) * element_bytes_, 0);
}

}  // namespace olympus::detail
