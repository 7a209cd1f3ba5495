#include "aes_gcm.hpp"

#include <openssl/crypto.h>

namespace olympus::detail {
namespace {

constexpr int tag_bytes = 16;

void require_success(int result) {
  if (result <= 0) fail(OLYMPUS_DEVICE_ERROR, "the host's libcrypto cannot run AES-256-GCM");
}

std::uint8_t *tag_of(Message message) { return message.bytes + message.associated + message.text; }

}  // namespace

AesGcm::AesGcm(const Key &key) {
  // A stream in a static variable seals its last batch while the program exits.
  require_success(OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr));
  context_.reset(EVP_CIPHER_CTX_new());
  if (!context_) throw std::bad_alloc();
  require_success(EVP_EncryptInit_ex(context_.get(), EVP_aes_256_gcm(), nullptr, key.data(), nullptr));
}

void AesGcm::crypt(const Nonce &nonce, Message message, bool encrypts) {
  const auto absorb = [&](std::uint8_t *to, const std::uint8_t *from, std::size_t bytes) {
    int written = 0;
    require_success(EVP_CipherUpdate(context_.get(), to, &written, from, static_cast<int>(bytes)));
  };
  require_success(EVP_CipherInit_ex(context_.get(), nullptr, nullptr, nullptr, nonce.data(), encrypts));
  std::uint8_t *text = message.bytes + message.associated;
  absorb(nullptr, message.bytes, message.associated);
  absorb(text, text, message.text);
}

void AesGcm::seal(const Nonce &nonce, Message message) {
  crypt(nonce, message, true);
  int written = 0;
  require_success(EVP_CipherFinal_ex(context_.get(), tag_of(message), &written));
  require_success(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_GCM_GET_TAG, tag_bytes, tag_of(message)));
}

bool AesGcm::open(const Nonce &nonce, Message message) {
  crypt(nonce, message, false);
  require_success(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_GCM_SET_TAG, tag_bytes, tag_of(message)));
  int written = 0;
  if (EVP_CipherFinal_ex(context_.get(), tag_of(message), &written) > 0) return true;
  OPENSSL_cleanse(message.bytes + message.associated, message.text);
  return false;
}

}  // namespace olympus::detail
