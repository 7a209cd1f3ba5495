// Linux's files for a device: descriptors, mappings and the attributes in /sys.

#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <string>

#include "failure.hpp"

namespace olympus::detail {

class DeviceFile {
 public:
  DeviceFile(const std::string &path, int mode)
      : path_(path), number_(open(path.c_str(), mode | O_CLOEXEC)) {
    if (number_ < 0) {
      fail(OLYMPUS_NO_DEVICE,
           "cannot open " + quoted(path) + ": " + std::strerror(errno) +
               (errno == ENOENT ? "; load the overlay of `make overlay`, with the "
                                  "modules uio_pdrv_genirq and u-dma-buf"
                                : ""));
    }
  }
  DeviceFile(const DeviceFile &) = delete;
  ~DeviceFile() { close(number_); }

  int number() const { return number_; }

  void write_all(const void *data, std::size_t bytes) const {
    require(write(number_, data, bytes) == static_cast<ssize_t>(bytes), "write to");
  }

  // An attribute's one line.
  std::string read_line() const {
    char text[64];
    const ssize_t length = read(number_, text, sizeof text);
    require(length >= 0, "read");
    const std::string all(text, static_cast<std::size_t>(length));
    return all.substr(0, all.find('\n'));
  }

  void require(bool succeeded, const std::string &verb) const {
    if (!succeeded) {
      fail(OLYMPUS_DEVICE_ERROR,
           "cannot " + verb + " " + quoted(path_) + ": " + std::strerror(errno));
    }
  }

 private:
  std::string path_;
  int number_;
};

inline std::uint64_t read_attribute(const std::string &path) {
  return std::stoull(DeviceFile(path, O_RDONLY).read_line(), nullptr, 0);
}

inline void write_attribute(const std::string &path, std::uint64_t value) {
  const std::string text = std::to_string(value);
  DeviceFile(path, O_WRONLY).write_all(text.data(), text.size());
}

// The first `bytes` of a device.
class Mapping {
 public:
  Mapping(const DeviceFile &file, std::size_t bytes)
      : bytes_(bytes),
        start_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0)) {
    file.require(start_ != MAP_FAILED, "map");
  }
  Mapping(const Mapping &) = delete;
  ~Mapping() { munmap(start_, bytes_); }

  std::size_t bytes() const { return bytes_; }
  char *at(std::size_t offset) const { return static_cast<char *>(start_) + offset; }

 private:
  std::size_t bytes_;
  void *start_;
};

}  // namespace olympus::detail
