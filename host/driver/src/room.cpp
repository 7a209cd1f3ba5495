#include "room.hpp"

#include <algorithm>

#include "packing.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

// Units share a room only at multiples of this, so that no bus word or cache line has two writers.
constexpr std::uint64_t room_grain = 128;

// The rest of an allocation, from an offset.
class Tail : public Memory {
 public:
  Tail(Memory &whole, std::uint64_t start) : whole_(whole), start_(start) {}

  std::uint64_t address() const override { return whole_.address() + start_; }
  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    whole_.write(start_ + offset, host, bytes);
  }
  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    whole_.read(start_ + offset, host, bytes);
  }

 private:
  Memory &whole_;
  std::uint64_t start_;
};

Bank &bank_for(const Need &need) { return need.unit->bank_of(need.index); }

bool reach_one_memory(const Need &one, const Need &other) {
  const Bank &a = bank_for(one), &b = bank_for(other);
  return &a == &b || (a.card == b.card && a.card->has_one_memory);
}

// One room for several units suits other splits of the jobs too.
Need joined(const std::vector<Need> &needs, std::size_t at) {
  Need whole = needs[at];
  while (++at < needs.size() && whole.parameter.protection == OLYMPUS_UNPROTECTED) {
    const Need &next = needs[at];
    const std::uint64_t bytes = whole.jobs * job_bytes(whole.parameter);
    const bool adjoins = next.first == whole.end() && bytes % room_grain == 0;
    // The whole counts against the first unit's bank, which must keep room for other buffers.
    const bool is_small = bytes + next.card_bytes() <= bank_for(whole).free_bytes / 2;
    if (!adjoins || !is_small || !whole.is_plain() || !next.is_plain()) break;
    if (!reach_one_memory(whole, next)) break;
    whole.parameter.elements = next.end() - whole.first;
    whole.jobs = 1;
  }
  return whole;
}

}  // namespace

bool Need::is_plain() const {
  return parameter.dense_bits == 0 && (jobs == 1 || card_job_bytes(parameter) == job_bytes(parameter));
}

Room::Room(const std::vector<Need> &needs, std::size_t at)
    : holds_(joined(needs, at)), bytes_(holds_.card_bytes()) {
  // A direct array, of this kernel or another, takes whole grains, and may show its core the rest.
  const std::uint64_t used = holds_.is_plain() ? holds_.host_bytes() : bytes_;
  if (!is_protected()) bytes_ += -bytes_ % room_grain;
  memory_ = holds_.unit->allocate(holds_.index, bytes_);
  write_zeros(*memory_, used, bytes_ - used);
}

bool Room::was_made_for(const Need &need) const {
  return &holds_.unit->kernel() == &need.unit->kernel() && holds_.index == need.index;
}

bool Room::starts_job(std::uint64_t element) const {
  return (element - holds_.first) % holds_.parameter.elements == 0;
}

bool Room::has_form_of(const Need &other) const {
  if (holds_.is_plain() && other.is_plain()) return true;
  const olympus_parameter &a = holds_.parameter, &b = other.parameter;
  return a.elements == b.elements && a.dense_bits == b.dense_bits &&
         card_job_bytes(a) == card_job_bytes(b);
}

std::uint64_t Room::offset_of(std::uint64_t element) const {
  const olympus_parameter &own = holds_.parameter;
  if (holds_.is_plain()) return (element - holds_.first) * own.element_bytes;
  return (element - holds_.first) / own.elements * card_job_bytes(own);
}

bool Room::suits(const Need &need, bool to_write) const {
  if (need.first < holds_.first || need.end() > holds_.end() || !has_form_of(need)) return false;
  const bool is_own = need.unit == holds_.unit && need.index == holds_.index;
  if (is_own && need.first == holds_.first && need.end() == holds_.end()) return true;
  // A protected buffer's room on the card takes the records of one argument of one run.
  if (is_protected() || need.parameter.protection != OLYMPUS_UNPROTECTED) return false;
  if (!reach_one_memory(holds_, need) || !(holds_.is_plain() || starts_job(need.first))) return false;
  const std::uint64_t offset = offset_of(need.first), end = offset + need.card_bytes();
  if ((memory_->address() + offset) % need.unit->master_of(need.index).word_bytes != 0) return false;
  if (offset % room_grain != 0 || end > bytes_) return false;
  return !to_write || need.end() == holds_.end() ||
         (end == offset_of(need.end()) && end % room_grain == 0);
}

void Room::write(const Need &need, const char *host) {
  Tail tail(*memory_, offset_of(need.first));
  write_jobs(need.parameter, tail, host, need.jobs * job_bytes(need.parameter));
}

void Room::zero(const Need &need) { write_zeros(*memory_, offset_of(need.first), need.card_bytes()); }

void Room::read(std::uint64_t first, std::uint64_t end, char *host) {
  const olympus_parameter &own = holds_.parameter;
  const std::uint64_t bytes = (end - first) * own.element_bytes;
  Tail tail(*memory_, offset_of(first));
  if (holds_.is_plain()) return tail.read(0, host, bytes);
  if (starts_job(first) && starts_job(end)) return read_jobs(own, tail, host, bytes);
  const std::uint64_t before = (first - holds_.first) % own.elements;
  const std::uint64_t jobs = (before + end - first - 1) / own.elements + 1;
  std::vector<char> whole(jobs * job_bytes(own));
  read_jobs(own, tail, whole.data(), whole.size());
  std::copy_n(&whole[before * own.element_bytes], bytes, host);
}

bool Room::copy_from(Room &source, std::uint64_t first, std::uint64_t end) {
  const olympus_plan *card = bank_for(holds_).card;
  // Memory that is the host's own has no engine to copy with.
  if (card != bank_for(source.holds_).card || card->has_one_memory) return false;
  if (is_protected() || source.is_protected() || !has_form_of(source.holds_)) return false;
  const bool is_plain = holds_.is_plain() && source.holds_.is_plain();
  for (const Room *room : {this, &source}) {
    if (!is_plain && !(room->starts_job(first) && room->starts_job(end))) return false;
  }
  const std::uint64_t bytes = std::min(offset_of(end) - offset_of(first),
                                       source.offset_of(end) - source.offset_of(first));
  return memory_->copy_from(offset_of(first), *source.memory_, source.offset_of(first), bytes);
}

}  // namespace olympus::detail
