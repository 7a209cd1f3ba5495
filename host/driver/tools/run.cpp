// olympus-run: runs batches from raw files, and prints one line of JSON for each.

#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <string_view>

#include "olympus.hpp"
#include "values.hpp"

namespace {

using olympus::detail::quoted;

constexpr char usage[] = R"(usage: olympus-run [DEVICE OPTIONS] (--kernel NAME [BATCH OPTIONS])...

Device options:
  --bitstream FILE    load this first
  --device NAME       which card
  --timeout-ms N      for one run of one unit
  --piece-bytes N     how much of a batch is moved at a time

Batch options:
  --jobs N            default: as many as the input files hold
  --input NAME=FILE   the raw bytes of a buffer or a scalar
  --output NAME=FILE  where to leave a buffer
  --set NAME=VALUE    a scalar of up to 64 bits, in decimal; one that is the length of an input
                      is otherwise taken from that file
)";

[[noreturn]] void refuse(const std::string &message) {
  throw olympus::Error(OLYMPUS_BAD_ARGUMENT, message);
}

// No message repeats a value, which may be a key.
template <class Number>
Number parse_number(const std::string &name, const std::string &text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    refuse("the value of " + quoted(name) + " is not a number that fits here");
  }
  return number;
}

template <class Number>
std::string bytes_of(Number number) {
  return {reinterpret_cast<const char *>(&number), sizeof number};
}

std::string parse_scalar(const olympus_parameter &scalar, const std::string &text) {
  if (scalar.role != OLYMPUS_SCALAR || scalar.width > 64) {
    refuse(quoted(scalar.name) + " needs a file: use --input");
  }
  if (scalar.type == OLYMPUS_FLOAT) {
    return scalar.width == 32 ? bytes_of(parse_number<float>(scalar.name, text))
                              : bytes_of(parse_number<double>(scalar.name, text));
  }
  const bool is_signed = scalar.type == OLYMPUS_INT;
  const std::string wide = is_signed ? bytes_of(parse_number<std::int64_t>(scalar.name, text))
                                     : bytes_of(parse_number<std::uint64_t>(scalar.name, text));
  const char spare = is_signed && (wide[scalar.element_bytes - 1] & 0x80) ? '\xff' : '\0';
  if (wide.find_first_not_of(spare, scalar.element_bytes) != std::string::npos) {
    refuse("scalar " + quoted(scalar.name) + " is outside its range, " + scalar.range);
  }
  return wide.substr(0, scalar.element_bytes);
}

std::string read_file(const olympus_parameter &input, const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  struct stat status;
  if (stat(path.c_str(), &status) == 0) bytes.reserve(status.st_size);
  char block[1 << 16];
  while (file.read(block, sizeof block), file.gcount() > 0) bytes.append(block, file.gcount());
  if (!file.eof()) refuse("cannot read the file of " + quoted(input.name) + ": " + std::strerror(errno));
  if (bytes.rfind("\x93NUMPY", 0) == 0) {
    refuse("the file of " + quoted(input.name) + " is NumPy's; save its raw bytes with `tofile`");
  }
  return bytes;
}

void write_file(const std::string &path, const std::string &bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes).flush()) refuse("cannot write " + quoted(path) + ": " + std::strerror(errno));
}

// The place of `name` among kernels or parameters.
template <class Named>
std::uint32_t place_of(const std::string &name, const Named *list, std::uint32_t count) {
  std::string known;
  for (std::uint32_t at = 0; at < count; ++at) {
    if (name == list[at].name) return at;
    known += (at == 0 ? "" : ", ") + quoted(list[at].name);
  }
  refuse(quoted(name) + " is not one of " + known);
}

class FileBatch {
 public:
  FileBatch(const olympus_plan &plan, const std::string &name)
      : index_(place_of(name, plan.kernels, plan.kernel_count)),
        kernel_(&plan.kernels[index_]),
        data_(kernel_->parameter_count),
        outputs_(kernel_->parameter_count) {}

  void set_option(const std::string &option, const std::string &value) {
    if (option == "--jobs") {
      jobs_ = parse_number<std::uint64_t>(option, value);
      return;
    }
    if (option != "--input" && option != "--output" && option != "--set") {
      refuse("unknown option " + quoted(option) + "; see --help");
    }
    const std::size_t equals = value.find('=');
    if (equals == std::string::npos) refuse(option + " takes NAME=...");
    const std::uint32_t at =
        place_of(value.substr(0, equals), kernel_->parameters, kernel_->parameter_count);
    const olympus_parameter &parameter = kernel_->parameters[at];
    const std::string text = value.substr(equals + 1);
    if (option == "--output") {
      if (!olympus::detail::is_stored(parameter)) refuse(quoted(parameter.name) + " is no output");
      outputs_[at] = text;
    } else {
      if (!olympus::detail::is_loaded(parameter)) refuse(quoted(parameter.name) + " is no input");
      data_[at] = option == "--set" ? parse_scalar(parameter, text) : read_file(parameter, text);
    }
  }

  void run(olympus::Device &device) {
    take_lengths_from_files();
    std::vector<olympus_argument> arguments(data_.size());
    const auto point = [&](std::size_t at) {
      if (data_[at]) arguments[at] = {data_[at]->data(), data_[at]->size(), nullptr};
    };
    for (std::size_t at = 0; at < data_.size(); ++at) point(at);
    std::vector<olympus_parameter> parameters(kernel_->parameters, kernel_->parameters + data_.size());
    for (std::uint32_t at = 0; at < data_.size(); ++at) {
      olympus::check(olympus_elements(kernel_, at, arguments.data(), &parameters[at].elements));
    }
    const std::uint64_t jobs = jobs_ ? *jobs_ : jobs_in_files(parameters);
    for (std::size_t at = 0; at < data_.size(); ++at) {
      if (parameters[at].role != OLYMPUS_OUT) continue;
      data_[at].emplace(olympus::detail::batch_bytes(parameters[at], jobs), '\0');
      point(at);
    }
    std::vector<olympus::UnitStatus> units(kernel_->unit_count);
    olympus::check(olympus_run(device.handle(), index_, jobs, arguments.data(), units.data()));
    for (std::size_t at = 0; at < data_.size(); ++at) {
      if (outputs_[at]) write_file(*outputs_[at], data_[at].value_or(""));
    }
    std::puts(report(jobs, units).c_str());
  }

 private:
  void take_lengths_from_files() {
    for (std::size_t at = 0; at < data_.size(); ++at) {
      const olympus_parameter &buffer = kernel_->parameters[at];
      if (buffer.length == nullptr || !data_[at]) continue;
      const std::uint64_t jobs = olympus::detail::repeats_each_job(buffer) ? jobs_.value_or(1) : 1;
      for (std::size_t scalar = 0; scalar < data_.size() && jobs != 0; ++scalar) {
        const olympus_parameter &own = kernel_->parameters[scalar];
        if (buffer.length_terms != "$" + std::to_string(scalar) || data_[scalar]) continue;
        data_[scalar] = parse_scalar(own, std::to_string(data_[at]->size() / buffer.element_bytes / jobs));
      }
    }
  }

  // The driver refuses a file that disagrees with the one that is counted.
  std::uint64_t jobs_in_files(const std::vector<olympus_parameter> &parameters) const {
    const olympus_parameter *long_series = nullptr;
    bool is_chained = false, has_lengths = false;
    for (std::size_t at = 0; at < data_.size(); ++at) {
      has_lengths |= parameters[at].length != nullptr;
      is_chained |= parameters[at].default_is_per_job && !data_[at];
    }
    for (std::size_t at = 0; at < data_.size(); ++at) {
      if (!data_[at] || !olympus::detail::repeats_each_job(parameters[at])) continue;
      if (parameters[at].elements == 0) continue;
      const std::uint64_t jobs = data_[at]->size() / olympus::detail::job_bytes(parameters[at]);
      if (jobs <= 1 || !parameters[at].is_series || is_chained) return jobs;
      long_series = &parameters[at];
    }
    if (long_series != nullptr) {
      refuse(quoted(long_series->name) + " is longer than the " + std::to_string(long_series->shape[0]) +
             " that the kernel was built for; if it holds separate series, use --jobs");
    }
    if (has_lengths) return 1;
    refuse("no input of " + quoted(kernel_->name) + " gives the number of jobs: use --jobs");
  }

  // Names are identifiers, so none needs escaping.
  std::string report(std::uint64_t jobs, const std::vector<olympus::UnitStatus> &units) const {
    using std::to_string;
    std::string list;
    for (std::size_t at = 0; at < units.size(); ++at) {
      if (!units[at].present) continue;
      list += std::string(list.empty() ? "" : ", ") + R"({"unit": )" + to_string(at) +
              R"(, "instance": ")" + kernel_->units[at].instance + R"(", "jobs": )" +
              to_string(units[at].jobs) + R"(, "cycles": )" + to_string(units[at].cycles) +
              R"(, "runs": )" + to_string(units[at].runs) + "}";
    }
    return std::string(R"({"kernel": ")") + kernel_->name + R"(", "jobs": )" + to_string(jobs) +
           R"(, "units": [)" + list + "]}";
  }

  std::uint32_t index_;
  const olympus_kernel *kernel_;
  std::optional<std::uint64_t> jobs_;
  // Both by parameter.
  std::vector<std::optional<std::string>> data_;
  std::vector<std::optional<std::string>> outputs_;
};

void run_command_line(int count, char **words) {
  olympus::Options options{};
  std::vector<FileBatch> batches;
  for (int at = 1; at < count; at += 2) {
    const std::string option = words[at];
    if (at + 1 == count) refuse(quoted(option) + " needs a value; see --help");
    const char *value = words[at + 1];
    if (option == "--bitstream") {
      options.bitstream = value;
    } else if (option == "--device") {
      options.device = value;
    } else if (option == "--timeout-ms") {
      options.timeout_ms = parse_number<std::uint64_t>(option, value);
    } else if (option == "--piece-bytes") {
      options.piece_bytes = parse_number<std::uint64_t>(option, value);
    } else if (option == "--kernel") {
      batches.emplace_back(*olympus_linked_plan, value);
    } else if (batches.empty()) {
      refuse("--kernel must come before " + quoted(option) + "; see --help");
    } else {
      batches.back().set_option(option, value);
    }
  }
  olympus::Device device(*olympus_linked_plan, options);
  for (FileBatch &batch : batches) batch.run(device);
}

}  // namespace

int main(int count, char **words) {
  if (count == 2 && std::string_view(words[1]) == "--help") {
    std::fputs(usage, stdout);
    return 0;
  }
  try {
    run_command_line(count, words);
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    const auto *known = dynamic_cast<const olympus::Error *>(&error);
    return known != nullptr && known->status() != OLYMPUS_BAD_ARGUMENT ? 1 : 2;
  }
}
