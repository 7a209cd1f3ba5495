// The client's end of the socket on which `olympus sim` serves a Verilated card.
//
// A request is six 64-bit numbers, followed by the data of a write. A reply is two, an outcome and
// a length, followed by that many bytes.

#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <string>
#include <vector>

#include "failure.hpp"

namespace olympus::detail {

class SimulatorLink {
 public:
  struct UnitId {
    std::uint64_t kernel;
    std::uint64_t unit;
  };

  struct Port {
    UnitId unit;
    std::uint64_t master;
  };

  explicit SimulatorLink(const std::string &path) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    if (connect(socket_.number, reinterpret_cast<sockaddr *>(&address), sizeof address) != 0) {
      fail(OLYMPUS_NO_DEVICE, "cannot reach the simulator at " + quoted(path) + ": " +
                                  std::strerror(errno) +
                                  "; start the program with `olympus sim ... --run`, which sets "
                                  "OLYMPUS_SIMULATOR");
    }
    units_.resize(request({Open, {}, 0, version}) / sizeof(UnitId));
    receive(units_.data(), units_.size() * sizeof(UnitId));
  }

  // The units that are simulated.
  const std::vector<UnitId> &units() const { return units_; }

  std::uint64_t allocate(Port port, std::uint64_t bytes) {
    return ask_number({Allocate, port, 0, bytes});
  }
  void free(Port port, std::uint64_t address) { ask({Free, port, address, 0}); }
  void write(Port port, std::uint64_t address, const void *data, std::uint64_t bytes) {
    ask({Write, port, address, bytes}, data);
  }
  void read(Port port, std::uint64_t address, void *data, std::uint64_t bytes) {
    ask({Read, port, address, bytes}, nullptr, data, bytes);
  }
  void copy(Port port, std::uint64_t address, std::uint64_t source, std::uint64_t bytes) {
    const std::uint64_t from[] = {source, bytes};
    ask({Copy, port, address, sizeof from}, from);
  }
  void write_register(UnitId unit, std::uint32_t offset, std::uint32_t value) {
    ask({WriteRegister, {unit, 0}, offset, value});
  }
  std::uint32_t read_register(UnitId unit, std::uint32_t offset) {
    return static_cast<std::uint32_t>(ask_number({ReadRegister, {unit, 0}, offset, 0}));
  }

  // Lets the card run until the unit's interrupt is high. The simulator detects a stall.
  void wait(UnitId unit) { ask({Wait, {unit, 0}, 0, 0}); }

  // For boards on a network. Time advances only while the host waits.
  std::uint64_t now_us() { return ask_number({Clock, {}, 0, 0}); }
  void send_datagram(std::uint64_t node, const std::vector<std::uint8_t> &bytes) {
    ask({Send, {}, node, bytes.size()}, bytes.data());
  }
  // Returns the sender. `bytes` is left empty if the clock reaches `until_us` first.
  std::uint64_t receive_datagram(std::uint64_t until_us, std::vector<std::uint8_t> &bytes) {
    const std::lock_guard<std::mutex> lock(turn_);
    std::uint64_t node = 0;
    bytes.resize(request({Receive, {}, until_us, 0}) - sizeof node);
    receive(&node, sizeof node);
    receive(bytes.data(), bytes.size());
    return node;
  }

 private:
  static constexpr std::uint64_t version = 1;

  enum Operation : std::uint64_t {
    Open, Allocate, Free, Write, Read, WriteRegister, ReadRegister, Wait, Send, Receive, Clock,
    Copy
  };
  enum Outcome : std::uint64_t { Answered, Stalled, Failed };

  struct Request {
    Operation operation;
    Port port;
    std::uint64_t place;
    std::uint64_t amount;
  };

  struct Socket {
    Socket() = default;
    Socket(const Socket &) = delete;
    ~Socket() { close(number); }
    const int number = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  };

  // Returns the length of the answer, which the caller must receive.
  std::uint64_t request(const Request &header, const void *payload = nullptr) {
    transmit(&header, sizeof header);
    if (payload != nullptr) transmit(payload, header.amount);
    struct {
      Outcome outcome;
      std::uint64_t length;
    } reply;
    receive(&reply, sizeof reply);
    if (reply.outcome == Answered) return reply.length;
    std::string message(reply.length, '\0');
    receive(message.data(), message.size());
    fail(reply.outcome == Stalled ? OLYMPUS_TIMEOUT : OLYMPUS_DEVICE_ERROR, message);
  }

  void ask(const Request &header, const void *payload = nullptr, void *answer = nullptr,
           std::uint64_t answer_bytes = 0) {
    const std::lock_guard<std::mutex> lock(turn_);
    if (request(header, payload) != answer_bytes) {
      shutdown(socket_.number, SHUT_RDWR);
      fail(OLYMPUS_DEVICE_ERROR, "the simulator's answer has the wrong length");
    }
    receive(answer, answer_bytes);
  }

  std::uint64_t ask_number(const Request &header) {
    std::uint64_t number = 0;
    ask(header, nullptr, &number, sizeof number);
    return number;
  }

  void transmit(const void *data, std::uint64_t bytes) {
    for (std::uint64_t done = 0; done < bytes;) {
      const char *rest = static_cast<const char *>(data) + done;
      done += progress(send(socket_.number, rest, bytes - done, MSG_NOSIGNAL));
    }
  }

  void receive(void *data, std::uint64_t bytes) {
    for (std::uint64_t done = 0; done < bytes;) {
      done += progress(recv(socket_.number, static_cast<char *>(data) + done, bytes - done, 0));
    }
  }

  static std::uint64_t progress(ssize_t result) {
    if (result > 0) return static_cast<std::uint64_t>(result);
    if (result < 0 && errno == EINTR) return 0;
    fail(OLYMPUS_DEVICE_ERROR, "the simulator has closed the connection");
  }

  Socket socket_;
  std::mutex turn_;
  std::vector<UnitId> units_;
};

}  // namespace olympus::detail
