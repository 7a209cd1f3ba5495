// The wrapper of libcrypto: test case 14 of GCM's specification, and what a forgery leaves behind.

#include <algorithm>
#include <cassert>
#include <cstdio>
#include <vector>

#include "aes_gcm.cpp"

using namespace olympus::detail;
using Bytes = std::vector<std::uint8_t>;

int main() {
  const Bytes known = {
      0xce, 0xa7, 0x40, 0x3d, 0x4d, 0x60, 0x6b, 0x6e, 0x07, 0x4e, 0xc5, 0xd3, 0xba, 0xf3, 0x9d, 0x18,
      0xd0, 0xd1, 0xc8, 0xa7, 0x99, 0x99, 0x6b, 0xf0, 0x26, 0x5b, 0x98, 0xb5, 0xd4, 0x8a, 0xb9, 0x19};
  Bytes zeros(32);
  AesGcm(Key{}).seal(Nonce{}, {zeros.data(), 0, 16});
  assert(zeros == known);

  AesGcm cipher(random_value<Key>());
  for (const std::size_t text : {0, 16, 4096}) {
    const auto nonce = random_value<Nonce>();
    const Bytes clear(32 + text + 16, 0x5a);
    Bytes sealed = clear;
    cipher.seal(nonce, {sealed.data(), 32, text});
    for (const std::size_t changed : {std::size_t{0}, std::size_t{32}, sealed.size() - 1}) {
      Bytes forged = sealed;
      forged[changed] ^= 1;
      assert(!cipher.open(nonce, {forged.data(), 32, text}));
      assert(Bytes(forged.begin() + 32, forged.end() - 16) == Bytes(text));
    }
    assert(cipher.open(nonce, {sealed.data(), 32, text}));
    assert(std::equal(clear.begin(), clear.end() - 16, sealed.begin()));
  }
  std::puts("all cases passed");
}
