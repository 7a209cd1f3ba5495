// AES-256 encryption with no table and no branch on a secret.
//
// The portable way is bit-sliced: a word holds one bit of 64 blocks, so the S-box is plain arithmetic.

#pragma once

#include <array>
#include <cstdint>

namespace olympus::detail {

using Key = std::array<std::uint8_t, 32>;
using Block = std::array<std::uint8_t, 16>;

struct Halves {
  std::uint64_t high, low;
};

enum class Arithmetic { Portable, Instructions };

Arithmetic fastest_arithmetic();

class Aes256 {
 public:
  using Blocks = std::array<Block, 64>;

  // A word for each byte of a block.
  typedef std::uint64_t Plane __attribute__((vector_size(128)));
  struct Sliced {
    Plane bit[8];
  };

  Aes256(const Key &key, Arithmetic arithmetic);
  ~Aes256();

  void encrypt(Blocks &blocks) const;

 private:
  Arithmetic arithmetic_;
  Block schedule_[15];
  Sliced round_keys_[15];
};

}  // namespace olympus::detail
