#include "network_links.hpp"

#include "key_wrap.hpp"

namespace olympus::detail {
namespace {

// The Role's own registers, and those of one end of a link.
constexpr std::uint32_t plan_id_register = 0x14, rank_register = 0x804, node_register = 0x808;
constexpr std::uint32_t epoch_register = 0x00, peer_register = 0x04, key_state_register = 0x14,
                        wrap_register = 0x18, unwrap_register = 0x1c, challenge_register = 0x20;
constexpr std::uint32_t has_key = 2, is_unwrapping = 4;

Words new_link_key() {
  Words key(sizeof(Key) / 4);
  for (std::uint32_t &word : key) word = random_value<std::uint32_t>();
  return key;
}

struct LinkEnd {
  void write(std::uint32_t offset, std::uint32_t value) const {
    client.write_register(end.node, end.registers + offset, value);
  }

  void install(const Words &key, std::uint32_t epoch) const {
    const std::uint32_t state = end.registers + key_state_register;
    const Recipient recipient{end.node, state, end.registers + challenge_register, end.identity, epoch};
    const Wrapped wrapped = part(wrap_keys)(network, client, recipient, key);
    for (const Words &words : {wrapped.nonce, wrapped.keys, wrapped.tag}) {
      for (const std::uint32_t word : words) write(wrap_register, word);
    }
    write(unwrap_register, 1);
    if (!(await_bits(network, client, end.node, state, is_unwrapping, 0) & has_key)) {
      fail(OLYMPUS_DEVICE_ERROR, network.name_of(end.node) +
                                     " refused a link's key: its bitstream has another root key, "
                                     "or the key was changed on its way");
    }
  }

  Network &network;
  NetworkClient &client;
  const olympus_link_end &end;
};

}  // namespace

void check_nodes(const olympus_plan &plan, Network &network, NetworkClient &client) {
  for (std::uint32_t node = 0; node < plan.node_count; ++node) {
    if (client.read_register(node, plan_id_register) != plan.id) {
      fail(OLYMPUS_WRONG_PLAN, network.name_of(node) + " was built from another plan; take the "
                               "bitstreams and the driver from the same `olympus build`");
    }
    if (const std::uint32_t built_as = client.read_register(node, node_register); built_as != node) {
      fail(OLYMPUS_WRONG_PLAN, network.name_of(node) + " has the bitstream of node " +
                                   std::to_string(built_as) + "; list the nodes in their order");
    }
  }
}

void start_links(const olympus_plan &plan, Network &network, NetworkClient &client) {
  for (const olympus_link *link = plan.links; link != plan.links + plan.link_count; ++link) {
    // Frames of an earlier opening, which may still be under way, have another epoch.
    const auto epoch = random_value<std::uint32_t>();
    const Words key = new_link_key();
    for (int side = 0; side < 2; ++side) {
      const LinkEnd end{network, client, link->ends[side]};
      end.write(peer_register, client.read_register(link->ends[1 - side].node, rank_register));
      end.write(epoch_register, epoch);
      if (link->is_protected) end.install(key, epoch);
    }
  }
}

}  // namespace olympus::detail
