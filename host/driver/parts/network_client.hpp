// The host's side of the datagram protocol of a cloudFPGA Role.
//
// Each of 16 slots has one request in flight, which is sent again until it is answered. So at most
// 16 KiB waits in the shell's queue, and the node executes each request once.

#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "failure.hpp"

namespace olympus::detail {

struct Datagram {
  std::uint32_t node;
  std::vector<std::uint8_t> bytes;
};

// Carries datagrams, and may lose, repeat or reorder them.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual void send(const Datagram &datagram) = 0;
  // Nothing, if the clock reaches `until_us` first.
  virtual std::optional<Datagram> receive(std::uint64_t until_us) = 0;
  virtual std::uint64_t now_us() const = 0;
  // For messages.
  virtual std::string name_of(std::uint32_t node) const = 0;
  // The soonest that a request is repeated, and how long a node may be silent.
  virtual std::uint64_t least_retry_us() const = 0;
  virtual std::uint64_t patience_us() const = 0;
};

// Threads may share a client, and take turns.
class NetworkClient {
 public:
  // Opens a session with each node, which ends that of any other program.
  NetworkClient(Transport &transport, std::uint32_t nodes);

  std::uint32_t read_register(std::uint32_t node, std::uint32_t address);
  void write_register(std::uint32_t node, std::uint32_t address, std::uint32_t value);
  void read(std::uint32_t node, std::uint64_t address, void *host, std::uint64_t bytes);
  void write(std::uint32_t node, std::uint64_t address, const void *host, std::uint64_t bytes);

 private:
  static constexpr std::size_t slot_count = 16;

  enum Operation : std::uint8_t { Open = 1, WriteRegister, ReadRegister, WriteMemory, ReadMemory };

  // As it lies at the start of every datagram.
  struct Header {
    char magic[2];
    std::uint8_t operation;
    std::uint8_t slot;  // and the flags of a reply
    std::uint32_t session;
    std::uint32_t sequence;
    std::uint32_t value;
    std::uint64_t address;
  };

  struct Request {
    Operation operation;
    std::uint64_t address;
    std::uint32_t value;
    // The bytes to write, or the place for those that are read.
    std::uint8_t *host;
  };

  struct Flight {
    Request request;
    Header header;
    std::uint64_t first_sent_us;
    std::uint64_t due_us;
    unsigned tries;
  };

  struct Node {
    std::uint32_t session = 0;
    std::array<std::uint32_t, slot_count> sequences{};
    std::uint64_t round_trip_us = 0;
    // Once a request has been given up, nobody knows whether it was executed.
    std::optional<Failure> lost;
  };

  using Flights = std::array<std::optional<Flight>, slot_count>;

  void open(std::uint32_t node);
  void move(std::uint32_t node, Operation operation, std::uint64_t address, std::uint8_t *host,
            std::uint64_t bytes);
  // Carries out `requests` in any order, and returns the last reply.
  Header exchange(std::uint32_t node, const std::vector<Request> &requests);
  void transmit(std::uint32_t node, Flight &flight, std::uint64_t now_us);
  // The header of `datagram`, if it answers one of `flights`, which then ends.
  std::optional<Header> accept(const Datagram &datagram, Flights &flights);
  [[noreturn]] void lose(std::uint32_t node, olympus_status status, const std::string &why);

  Transport &transport_;
  std::vector<Node> nodes_;
  std::mutex turn_;
};

}  // namespace olympus::detail
