// cloudFPGA nodes, over UDP. The device is a list of HOST or HOST:PORT, with commas, in the order of
// the nodes. The resource manager loads the bitstreams.

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <sstream>

#include "network_card.hpp"

namespace olympus::detail {
namespace {

// Connected, so that it receives from its node alone.
struct NodeSocket {
  explicit NodeSocket(const std::string &name) : name(name) {
    const std::size_t colon = name.find(':');
    const std::string port = colon == std::string::npos ? "2718" : name.substr(colon + 1);
    addrinfo wanted{}, *found = nullptr;
    wanted.ai_family = AF_INET;
    wanted.ai_socktype = SOCK_DGRAM;
    if (const int error = getaddrinfo(name.substr(0, colon).c_str(), port.c_str(), &wanted, &found)) {
      fail(OLYMPUS_NO_DEVICE, "cannot find node " + quoted(name) + ": " + gai_strerror(error));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo *)> address(found, freeaddrinfo);
    number = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (number < 0 || connect(number, address->ai_addr, address->ai_addrlen) != 0) {
      const std::string why = std::strerror(errno);
      close(number);
      fail(OLYMPUS_NO_DEVICE, "cannot reach node " + quoted(name) + ": " + why);
    }
  }
  NodeSocket(const NodeSocket &) = delete;
  ~NodeSocket() { close(number); }

  std::string name;
  int number = -1;
};

// An error from a socket counts as a lost datagram: a node that stays silent is reported anyway.
class UdpNetwork : public Network {
 public:
  explicit UdpNetwork(const std::vector<std::string> &names) {
    for (const std::string &name : names) {
      waits_.push_back({sockets_.emplace_back(name).number, POLLIN, 0});
    }
  }

  void send(const Datagram &datagram) override {
    ::send(sockets_[datagram.node].number, datagram.bytes.data(), datagram.bytes.size(), 0);
  }

  std::optional<Datagram> receive(std::uint64_t until_us) override {
    const std::uint64_t left_us = until_us - std::min(until_us, now_us());
    poll(waits_.data(), waits_.size(), static_cast<int>((left_us + 999) / 1000));
    for (std::uint32_t node = 0; node < waits_.size(); ++node) {
      if (waits_[node].revents == 0) continue;
      std::uint8_t bytes[2048];
      const ssize_t size = recv(waits_[node].fd, bytes, sizeof bytes, 0);
      if (size >= 0) return Datagram{node, {bytes, bytes + size}};
    }
    return std::nullopt;
  }

  std::uint64_t now_us() const override {
    using namespace std::chrono;
    return duration_cast<microseconds>(steady_clock::now().time_since_epoch()).count();
  }

  std::string name_of(std::uint32_t node) const override {
    return "node " + std::to_string(node) + " at " + sockets_[node].name;
  }
  std::uint64_t least_retry_us() const override { return 2'000; }
  std::uint64_t patience_us() const override { return 5'000'000; }

  Key root_key() const override {
    const char *path = std::getenv("OLYMPUS_ROOT_KEY_FILE");
    std::ifstream file(path != nullptr ? path : "", std::ios::binary);
    Key key;
    if (file.read(reinterpret_cast<char *>(key.data()), key.size()) && file.peek() == EOF) return key;
    fail(OLYMPUS_NO_DEVICE, "this system has protected data, so OLYMPUS_ROOT_KEY_FILE must name a "
                            "file that holds the 32 bytes of the root key and nothing else");
  }

 private:
  std::deque<NodeSocket> sockets_;
  std::vector<pollfd> waits_;
};

}  // namespace

std::unique_ptr<Backend> open_card(const olympus_plan &plan, const olympus_options &options) {
  if (options.bitstream != nullptr) {
    fail(OLYMPUS_BAD_ARGUMENT, "a cloudFPGA node is loaded with `cfsp`, so give no bitstream");
  }
  std::vector<std::string> names;
  std::istringstream list(options.device != nullptr ? options.device : "");
  for (std::string name; std::getline(list >> std::ws, name, ',');) names.push_back(name);
  if (names.size() != plan.node_count) {
    fail(OLYMPUS_NO_DEVICE, "OLYMPUS_DEVICE must give the address of each node, with commas between: " +
                                std::to_string(plan.node_count) + " in all, not " +
                                std::to_string(names.size()));
  }
  return open_network_card(plan, std::make_unique<UdpNetwork>(names));
}

}  // namespace olympus::detail
