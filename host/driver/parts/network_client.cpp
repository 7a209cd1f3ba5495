#include "network_client.hpp"

#include <algorithm>
#include <cstring>
#include <random>

namespace olympus::detail {
namespace {

// A request moves bytes of one aligned block, and its payload starts on a line.
constexpr std::uint64_t block_bytes = 1024, line_bytes = 64;
constexpr std::uint8_t reply_bit = 0x80, failed_flag = 0x10, foreign_flag = 0x20;

}  // namespace

NetworkClient::NetworkClient(Transport &transport, std::uint32_t nodes)
    : transport_(transport), nodes_(nodes) {
  for (std::uint32_t node = 0; node < nodes; ++node) open(node);
}

// An opening must name the session that it ends, so that a late copy of it ends no other.
void NetworkClient::open(std::uint32_t node) {
  std::random_device entropy;
  const std::uint32_t wanted = std::uniform_int_distribution<std::uint32_t>(1)(entropy);
  for (int attempt = 0; attempt < 4; ++attempt) {
    nodes_[node].session = exchange(node, {{Open, 0, wanted, nullptr}}).value;
    if (nodes_[node].session != wanted) continue;
    nodes_[node].sequences = {};
    return;
  }
  lose(node, OLYMPUS_NO_DEVICE, "is being opened by other programs");
}

std::uint32_t NetworkClient::read_register(std::uint32_t node, std::uint32_t address) {
  return exchange(node, {{ReadRegister, address, 0, nullptr}}).value;
}

void NetworkClient::write_register(std::uint32_t node, std::uint32_t address, std::uint32_t value) {
  exchange(node, {{WriteRegister, address, value, nullptr}});
}

void NetworkClient::read(std::uint32_t node, std::uint64_t address, void *host,
                         std::uint64_t bytes) {
  move(node, ReadMemory, address, static_cast<std::uint8_t *>(host), bytes);
}

void NetworkClient::write(std::uint32_t node, std::uint64_t address, const void *host,
                          std::uint64_t bytes) {
  move(node, WriteMemory, address, static_cast<std::uint8_t *>(const_cast<void *>(host)), bytes);
}

void NetworkClient::move(std::uint32_t node, Operation operation, std::uint64_t address,
                         std::uint8_t *host, std::uint64_t bytes) {
  // Between two exchanges, other threads get their turn.
  constexpr std::size_t most_requests = 4096;
  for (std::uint64_t done = 0; done < bytes;) {
    std::vector<Request> requests;
    while (done < bytes && requests.size() < most_requests) {
      const std::uint64_t at = address + done;
      const std::uint64_t count = std::min(bytes - done, block_bytes - at % block_bytes);
      requests.push_back({operation, at, static_cast<std::uint32_t>(count), host + done});
      done += count;
    }
    if (exchange(node, requests).slot & failed_flag) {
      fail(OLYMPUS_DEVICE_ERROR,
           "the memory of " + transport_.name_of(node) + " answered with an error");
    }
  }
}

NetworkClient::Header NetworkClient::exchange(std::uint32_t node,
                                              const std::vector<Request> &requests) {
  const std::lock_guard<std::mutex> lock(turn_);
  Node &state = nodes_[node];
  if (state.lost) throw *state.lost;
  Flights flights;
  Header last{};
  std::uint64_t heard_us = transport_.now_us();
  for (std::size_t begun = 0, answered = 0; answered < requests.size();) {
    const std::uint64_t now_us = transport_.now_us();
    std::uint64_t wake_us = UINT64_MAX;
    for (std::uint8_t slot = 0; slot < slot_count; ++slot) {
      std::optional<Flight> &flight = flights[slot];
      if (!flight && begun < requests.size()) {
        const Request &request = requests[begun++];
        const Header header{{'O', 'L'},    request.operation,       slot,
                            state.session, ++state.sequences[slot], request.value,
                            request.address};
        flight = Flight{request, header, now_us, now_us, 0};
      }
      if (flight && flight->due_us <= now_us) transmit(node, *flight, now_us);
      if (flight) wake_us = std::min(wake_us, flight->due_us);
    }
    const std::optional<Datagram> datagram = transport_.receive(wake_us);
    const auto reply = datagram && datagram->node == node ? accept(*datagram, flights) : std::nullopt;
    if (reply) {
      // One failure among the replies must survive those that follow it.
      if (!(last.slot & failed_flag)) last = *reply;
      heard_us = transport_.now_us();
      ++answered;
    } else if (now_us - heard_us > transport_.patience_us()) {
      lose(node, requests[0].operation == Open ? OLYMPUS_NO_DEVICE : OLYMPUS_TIMEOUT,
           "has not answered for " + std::to_string(transport_.patience_us() / 1000) + " ms");
    }
  }
  return last;
}

void NetworkClient::transmit(std::uint32_t node, Flight &flight, std::uint64_t now_us) {
  const Request &request = flight.request;
  Datagram datagram{node, std::vector<std::uint8_t>(sizeof(Header))};
  std::memcpy(datagram.bytes.data(), &flight.header, sizeof(Header));
  if (request.operation == WriteMemory) {
    datagram.bytes.resize(sizeof(Header) + request.address % line_bytes);
    datagram.bytes.insert(datagram.bytes.end(), request.host, request.host + request.value);
  }
  transport_.send(datagram);
  const std::uint64_t usual_us =
      std::max(transport_.least_retry_us(), 3 * nodes_[node].round_trip_us);
  const std::uint64_t backed_off_us = usual_us << std::min(flight.tries++ / 2, 8u);
  flight.due_us = now_us + std::min(backed_off_us, transport_.patience_us() / 32);
}

std::optional<NetworkClient::Header> NetworkClient::accept(const Datagram &datagram,
                                                           Flights &flights) {
  Header reply;
  if (datagram.bytes.size() < sizeof reply) return std::nullopt;
  std::memcpy(&reply, datagram.bytes.data(), sizeof reply);
  std::optional<Flight> &flight = flights[reply.slot % slot_count];
  if (!flight || std::memcmp(reply.magic, "OL", 2) != 0) return std::nullopt;
  const Header &asked = flight->header;
  if (reply.operation != (asked.operation | reply_bit) || reply.session != asked.session ||
      reply.sequence != asked.sequence || reply.address != asked.address) {
    return std::nullopt;
  }
  if ((reply.slot & foreign_flag) && asked.operation != Open) {
    lose(datagram.node, OLYMPUS_DEVICE_ERROR,
         reply.value == 0 ? "has been reset" : "has been opened by another program");
  }
  const std::size_t start = sizeof reply + asked.address % line_bytes;
  const bool has_data = asked.operation == ReadMemory;
  if (datagram.bytes.size() != (has_data ? start + asked.value : sizeof reply)) return std::nullopt;
  if (has_data) std::memcpy(flight->request.host, &datagram.bytes[start], asked.value);

  std::uint64_t &round_trip_us = nodes_[datagram.node].round_trip_us;
  round_trip_us = (7 * round_trip_us + transport_.now_us() - flight->first_sent_us + 4) / 8;
  flight.reset();
  return reply;
}

void NetworkClient::lose(std::uint32_t node, olympus_status status, const std::string &why) {
  throw nodes_[node].lost.emplace(status, transport_.name_of(node) + " " + why);
}

}  // namespace olympus::detail
