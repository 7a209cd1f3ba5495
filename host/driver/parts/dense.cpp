// Packs and unpacks the jobs of bit-dense buffers.
//
// Bits move in chunks of at most 32, with one unaligned 64-bit access each and no branch.

#include <algorithm>
#include <cstring>

#include "packing.hpp"
#include "values.hpp"

namespace olympus::detail {
namespace {

// Room for the last 64-bit access.
constexpr std::size_t overhang = 8;

// How an element is cut into chunks of type Chunk. The last chunks of a wide one may have no bits.
template <class Chunk>
struct Cut {
  static constexpr unsigned chunk_bits = 8 * sizeof(Chunk);

  explicit Cut(const olympus_parameter &parameter)
      : chunks(parameter.element_bytes / sizeof(Chunk)), bits(parameter.dense_bits) {}

  unsigned bits_of(unsigned chunk) const {
    return std::min(chunk_bits, bits - std::min(bits, chunk * chunk_bits));
  }

  unsigned chunks, bits;
};

std::uint64_t mask_of(unsigned bits) { return (std::uint64_t{1} << bits) - 1; }

template <class Chunk>
void pack_job(const olympus_parameter &parameter, const char *host, char *card) {
  const Cut<Chunk> cut(parameter);
  std::uint64_t pending = 0;
  unsigned filled = 0;
  for (std::uint64_t left = parameter.elements; left != 0; --left) {
    for (unsigned chunk = 0; chunk < cut.chunks; ++chunk, host += sizeof(Chunk)) {
      Chunk value;
      std::memcpy(&value, host, sizeof value);
      pending |= (value & mask_of(cut.bits_of(chunk))) << filled;
      filled += cut.bits_of(chunk);
      std::memcpy(card, &pending, sizeof pending);
      card += filled / 8;
      pending >>= filled & ~7u;
      filled %= 8;
    }
  }
}

template <class Chunk>
void unpack_job(const olympus_parameter &parameter, const char *card, char *host) {
  const Cut<Chunk> cut(parameter);
  const std::uint64_t is_signed = parameter.type == OLYMPUS_INT;
  const std::uint64_t end = parameter.elements * cut.bits;
  for (std::uint64_t bit = 0; bit != end;) {
    const std::uint64_t top = bit + cut.bits - 1;
    const std::uint64_t fill = 0 - (is_signed & static_cast<unsigned char>(card[top / 8]) >> top % 8);
    for (unsigned chunk = 0; chunk < cut.chunks; ++chunk, host += sizeof(Chunk)) {
      std::uint64_t window;
      std::memcpy(&window, card + bit / 8, sizeof window);
      const std::uint64_t mask = mask_of(cut.bits_of(chunk));
      const auto value = static_cast<Chunk>((window >> bit % 8 & mask) | (fill & ~mask));
      std::memcpy(host, &value, sizeof value);
      bit += cut.bits_of(chunk);
    }
  }
}

// Calls `action` with a value of the widest chunk type that divides an element.
template <class Action>
void with_chunk(const olympus_parameter &parameter, Action action) {
  if (parameter.element_bytes == 1) return action(std::uint8_t{});
  if (parameter.element_bytes == 2) return action(std::uint16_t{});
  action(std::uint32_t{});
}

}  // namespace

void write_dense(const olympus_parameter &parameter, Memory &memory, const char *host,
                 std::uint64_t bytes) {
  const std::uint64_t jobs = bytes / job_bytes(parameter), each = card_job_bytes(parameter);
  std::vector<char> card(jobs * each + overhang);
  with_chunk(parameter, [&](auto chunk) {
    for (std::uint64_t job = 0; job < jobs; ++job) {
      pack_job<decltype(chunk)>(parameter, host + job * job_bytes(parameter), &card[job * each]);
    }
  });
  memory.write(0, card.data(), jobs * each);
}

void read_dense(const olympus_parameter &parameter, Memory &memory, char *host, std::uint64_t bytes) {
  const std::uint64_t jobs = bytes / job_bytes(parameter), each = card_job_bytes(parameter);
  std::vector<char> card(jobs * each + overhang);
  memory.read(0, card.data(), jobs * each);
  with_chunk(parameter, [&](auto chunk) {
    for (std::uint64_t job = 0; job < jobs; ++job) {
      unpack_job<decltype(chunk)>(parameter, &card[job * each], host + job * job_bytes(parameter));
    }
  });
}

}  // namespace olympus::detail
