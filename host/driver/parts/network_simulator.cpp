// The datagrams of the UDP back end, on a simulated network and in simulated time.

#include <algorithm>
#include <numeric>

#include "../backends/simulator.hpp"
#include "network_card.hpp"
#include "parts.hpp"

namespace olympus::detail {
namespace {

class SimulatedNetwork : public Network {
 public:
  explicit SimulatedNetwork(const char *socket) : link_(socket) {}

  void send(const Datagram &datagram) override { link_.send_datagram(datagram.node, datagram.bytes); }

  std::optional<Datagram> receive(std::uint64_t until_us) override {
    std::vector<std::uint8_t> bytes;
    const std::uint64_t node = link_.receive_datagram(until_us, bytes);
    if (bytes.empty()) return std::nullopt;
    return Datagram{static_cast<std::uint32_t>(node), std::move(bytes)};
  }

  std::uint64_t now_us() const override { return link_.now_us(); }
  std::string name_of(std::uint32_t node) const override { return "node " + std::to_string(node); }
  std::uint64_t least_retry_us() const override { return 25; }
  std::uint64_t patience_us() const override { return 2'000; }

  // The simulated nodes have the same.
  Key root_key() const override {
    Key key;
    std::iota(key.begin(), key.end(), 0);
    return key;
  }

  bool has_unit(std::uint32_t kernel, std::uint32_t unit) const override {
    const auto is_it = [&](const auto &id) { return id.kernel == kernel && id.unit == unit; };
    return std::any_of(link_.units().begin(), link_.units().end(), is_it);
  }

  bool skip_to_interrupt(std::uint32_t kernel, std::uint32_t unit) override {
    link_.wait({kernel, unit});
    return true;
  }

 private:
  mutable SimulatorLink link_;
};

}  // namespace

std::unique_ptr<Backend> open_simulated_network(const olympus_plan &plan, const char *socket) {
  return open_network_card(plan, std::make_unique<SimulatedNetwork>(socket));
}

}  // namespace olympus::detail
