#include "key_wrap.hpp"

#include <string.h>

#include "aes_gcm.hpp"

namespace olympus::detail {

Wrapped wrap_keys(Network &network, NetworkClient &client, const Recipient &recipient,
                  const Words &keys) {
  if (!(await_bits(network, client, recipient.node, recipient.ready, 1, 1) & 1)) {
    fail(OLYMPUS_DEVICE_ERROR, network.name_of(recipient.node) +
                                   " gives no challenge; build its bitstream with OLYMPUS_SECRETS");
  }
  Words message;
  for (std::uint32_t at = 0; at < 16; at += 4) {
    message.push_back(client.read_register(recipient.node, recipient.challenge + at));
  }
  message.insert(message.end(), {static_cast<std::uint32_t>(recipient.identity),
                                 static_cast<std::uint32_t>(recipient.identity >> 32),
                                 recipient.occasion, 0});
  const std::size_t associated = message.size();
  message.resize(associated + keys.size() + 4);
  memcpy(&message[associated], keys.data(), 4 * keys.size());

  const Key root = network.root_key();
  const auto nonce = random_value<Nonce>();
  AesGcm(root).seal(nonce, {reinterpret_cast<std::uint8_t *>(message.data()), 4 * associated,
                            4 * keys.size()});

  const auto tag = message.end() - 4;
  Wrapped wrapped{Words(3), Words(message.begin() + associated, tag), Words(tag, message.end())};
  memcpy(wrapped.nonce.data(), nonce.data(), nonce.size());
  return wrapped;
}

}  // namespace olympus::detail
