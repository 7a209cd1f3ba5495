// LiteX's bridge on a serial line, which reads and writes words on the SoC's bus.
//
// A command is its code, a count of words and a word's address; all words have their high byte first.

#pragma once

#include <fcntl.h>
#include <linux/serial.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "failure.hpp"

namespace olympus::detail {

class SerialLine {
 public:
  explicit SerialLine(const std::string &path)
      : path_(path), file_{open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)} {
    termios mode;
    if (file_.number < 0 || tcgetattr(file_.number, &mode) != 0) {
      fail(OLYMPUS_NO_DEVICE,
           "cannot open " + quoted(path) + " as a serial line: " + std::strerror(errno));
    }
    if (flock(file_.number, LOCK_EX | LOCK_NB) != 0) {
      fail(OLYMPUS_NO_DEVICE, "another program is using " + quoted(path));
    }
    cfmakeraw(&mode);
    mode.c_iflag &= ~IXOFF;
    mode.c_cflag = CS8 | CLOCAL | CREAD;
    require(cfsetspeed(&mode, B1000000) == 0 && tcsetattr(file_.number, TCSANOW, &mode) == 0);
    // Without this a USB adapter holds each answer back for 16 ms. Other lines lack the setting.
    if (serial_struct port; ioctl(file_.number, TIOCGSERIAL, &port) == 0) {
      port.flags |= ASYNC_LOW_LATENCY;
      ioctl(file_.number, TIOCSSERIAL, &port);
    }
  }

  const std::string &path() const { return path_; }

  // Whether the line took all of `bytes` in time.
  bool send(const std::vector<std::uint8_t> &bytes, int patience_ms) {
    return move(POLLOUT, bytes.size(), patience_ms, [&](std::size_t done) {
      return ::write(file_.number, &bytes[done], bytes.size() - done);
    });
  }

  // Whether `bytes` was filled in time.
  bool receive(std::vector<std::uint8_t> &bytes, int patience_ms) {
    return move(POLLIN, bytes.size(), patience_ms, [&](std::size_t done) {
      return ::read(file_.number, &bytes[done], bytes.size() - done);
    });
  }

 private:
  template <class Step>
  bool move(short direction, std::size_t bytes, int patience_ms, Step step) {
    for (std::size_t done = 0; done < bytes;) {
      pollfd event{file_.number, direction, 0};
      const int ready = poll(&event, 1, patience_ms);
      if (ready == 0) return false;
      const ssize_t moved = ready < 0 ? ready : step(done);
      if (moved == 0) errno = ENODEV;  // it was unplugged
      require(moved > 0 || errno == EINTR || errno == EAGAIN);
      if (moved > 0) done += static_cast<std::size_t>(moved);
    }
    return true;
  }

  void require(bool succeeded) const {
    if (!succeeded) fail(OLYMPUS_DEVICE_ERROR, quoted(path_) + ": " + std::strerror(errno));
  }

  struct File {
    ~File() { close(number); }
    int number;
  };

  std::string path_;
  File file_;
};

class Bridge {
 public:
  // `how_to_load` ends the message if no SoC answers.
  Bridge(const std::string &path, const std::string &how_to_load) : line_(path) {
    // A program that was killed may have left half a command, or an answer that nobody has read.
    std::vector<std::uint8_t> stale(1);
    for (std::size_t count = 0; count <= 4 * most_words; ++count) {
      if (!line_.receive(stale, forgets_ms)) break;
    }
    std::vector<std::uint8_t> answer(4);
    if (!line_.send(command(read_code, 1, scratch), patience_ms) ||
        !line_.receive(answer, patience_ms) || word_at(answer, 0) != scratch_value) {
      fail(OLYMPUS_NO_DEVICE, "no LiteX SoC answers on " + quoted(path) + "; " + how_to_load);
    }
  }

  std::uint32_t read(std::uint32_t address) { return read(address, 1)[0]; }

  std::vector<std::uint32_t> read(std::uint32_t address, std::size_t count) {
    std::vector<std::uint32_t> words;
    while (words.size() < count) {
      const std::size_t part = std::min(most_words, count - words.size());
      const auto answer = exchange(command(read_code, part, address + 4 * words.size()), part);
      for (std::size_t at = 0; at < part; ++at) words.push_back(word_at(answer, at));
    }
    return words;
  }

  // Returns when the words have arrived. A read follows each part, so the SoC's queue never fills.
  void write(std::uint32_t address, const std::vector<std::uint32_t> &words) {
    for (std::size_t first = 0; first < words.size(); first += most_words) {
      const std::size_t part = std::min(most_words, words.size() - first);
      std::vector<std::uint8_t> bytes = command(write_code, part, address + 4 * first);
      for (std::size_t at = 0; at < part; ++at) append(bytes, words[first + at]);
      for (const std::uint8_t byte : command(read_code, 1, scratch)) bytes.push_back(byte);
      exchange(bytes, 1, /*ends_in_scratch=*/true);
    }
  }

 private:
  static constexpr std::uint8_t write_code = 1, read_code = 2;
  static constexpr std::size_t most_words = 255;
  static constexpr std::uint32_t scratch = 0x4, scratch_value = 0x12345678;
  // The bridge drops a command after 100 ms.
  static constexpr int forgets_ms = 200, patience_ms = 5000;

  static void append(std::vector<std::uint8_t> &bytes, std::uint32_t word) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes.push_back(word >> shift & 0xff);
  }

  static std::uint32_t word_at(const std::vector<std::uint8_t> &bytes, std::size_t index) {
    std::uint32_t word = 0;
    for (std::size_t at = 0; at < 4; ++at) word = word << 8 | bytes[4 * index + at];
    return word;
  }

  static std::vector<std::uint8_t> command(std::uint8_t code, std::size_t words,
                                           std::size_t address) {
    std::vector<std::uint8_t> bytes{code, static_cast<std::uint8_t>(words)};
    append(bytes, static_cast<std::uint32_t>(address / 4));
    return bytes;
  }

  // After one failure a late answer could pass for the next, so the line stays out of use.
  std::vector<std::uint8_t> exchange(const std::vector<std::uint8_t> &request, std::size_t words,
                                     bool ends_in_scratch = false) {
    const std::lock_guard<std::mutex> lock(turn_);
    std::vector<std::uint8_t> answer(4 * words);
    if (std::exchange(is_lost_, true) || !line_.send(request, patience_ms) ||
        !line_.receive(answer, patience_ms) ||
        (ends_in_scratch && word_at(answer, words - 1) != scratch_value)) {
      fail(OLYMPUS_DEVICE_ERROR, "bytes were lost on " + quoted(line_.path()) +
                                     "; check the cable, and open the device again");
    }
    is_lost_ = false;
    return answer;
  }

  SerialLine line_;
  std::mutex turn_;
  bool is_lost_ = false;
};

}  // namespace olympus::detail
