// AES-256-GCM, from OpenSSL's libcrypto.

#pragma once

#if !__has_include(<openssl/evp.h>)
#error "this system has protected data, so its driver needs libcrypto: `sudo apt install libssl-dev`"
#endif

#include <openssl/evp.h>

#include <memory>

#include "secrets.hpp"

namespace olympus::detail {

using Nonce = std::array<std::uint8_t, 12>;

// A message in place: associated data, then text, then its tag of 16 bytes.
struct Message {
  std::uint8_t *bytes;
  std::size_t associated;
  std::size_t text;
};

class AesGcm {
 public:
  explicit AesGcm(const Key &key);

  void seal(const Nonce &nonce, Message message);

  // False if the tag is wrong. The text is then erased.
  [[nodiscard]] bool open(const Nonce &nonce, Message message);

 private:
  void crypt(const Nonce &nonce, Message message, bool encrypts);

  // Freeing it erases the key.
  std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX *)> context_{nullptr, EVP_CIPHER_CTX_free};
};

}  // namespace olympus::detail
