// Seals and opens the records of protected buffers.

#include "vault.hpp"

#include <algorithm>
#include <utility>

#include "aes_gcm.hpp"
#include "counted.hpp"
#include "host_memory.hpp"
#include "packing.hpp"
#include "registers.hpp"

namespace olympus::detail {
namespace {

std::uint64_t whole_blocks(std::uint64_t bytes) { return (bytes + 15) / 16 * 16; }

std::uint64_t sealed_bytes(std::uint64_t text_bytes) {
  const std::uint64_t records = (text_bytes + registers::record_bytes - 1) / registers::record_bytes;
  return whole_blocks(text_bytes) + 16 * records;
}

// Clear text on the host, with room on the card for the records of one run.
struct ProtectedMemory : HostMemory {
  ProtectedMemory(std::uint64_t bytes, std::shared_ptr<Memory> room)
      : HostMemory(bytes), records(std::move(room)) {}

  std::shared_ptr<Memory> records;
};

Memory &records_of(const Argument &clear) {
  return *static_cast<ProtectedMemory &>(*clear.memory).records;
}

// One record, and the part of the text that it holds.
struct Record {
  Nonce nonce;
  Message message;
  std::uint64_t first, bytes;
};

template <class Action>
void each_record(const olympus_parameter &parameter, std::vector<std::uint8_t> &sealed,
                 std::uint64_t text_bytes, Action action) {
  const std::uint64_t size = registers::record_bytes;
  for (std::uint64_t number = 0; number * size < text_bytes; ++number) {
    const std::uint64_t bytes = std::min(size, text_bytes - number * size);
    Record record{{}, {&sealed[number * (size + 16)], 0, 0}, number * size, bytes};
    std::memcpy(record.nonce.data(), &number, sizeof number);
    const bool hides = parameter.protection == OLYMPUS_CONFIDENTIAL;
    (hides ? record.message.text : record.message.associated) = whole_blocks(bytes);
    action(record);
  }
}

void seal_buffer(const olympus_parameter &parameter, const Argument &clear, std::uint64_t bytes,
                 const Key &key) {
  AesGcm cipher(key);
  std::vector<std::uint8_t> sealed(sealed_bytes(bytes));
  each_record(parameter, sealed, bytes, [&](const Record &record) {
    std::memcpy(record.message.bytes, HostMemory::behind(clear) + record.first, record.bytes);
    cipher.seal(record.nonce, record.message);
  });
  records_of(clear).write(0, sealed.data(), sealed.size());
}

void open_buffer(const olympus_parameter &parameter, const Argument &clear, std::uint64_t bytes,
                 const Key &key) {
  if (bytes == 0) return;
  AesGcm cipher(key);
  std::vector<std::uint8_t> sealed(sealed_bytes(bytes));
  records_of(clear).read(0, sealed.data(), sealed.size());
  each_record(parameter, sealed, bytes, [&](const Record &record) {
    if (!cipher.open(record.nonce, record.message)) {
      fail(OLYMPUS_REJECTED, "the host rejected record " +
                                 std::to_string(record.first / registers::record_bytes) + " of " +
                                 quoted(parameter.name) + ": it is not what the card wrote");
    }
    std::memcpy(HostMemory::behind(clear) + record.first, record.message.bytes, record.bytes);
  });
}

std::uint64_t run_bytes(const olympus_parameter &parameter, std::uint32_t jobs) {
  return card_job_bytes(parameter) * (repeats_each_job(parameter) ? jobs : 1);
}

class RecordVault : public Vault {
 public:
  explicit RecordVault(const olympus_kernel &kernel) : kernel_(kernel) {}

  std::uint64_t room_for(std::uint64_t text_bytes) const override { return sealed_bytes(text_bytes); }
  std::shared_ptr<Memory> allocate(std::uint64_t text_bytes, std::shared_ptr<Memory> room) override {
    return std::make_shared<ProtectedMemory>(text_bytes, std::move(room));
  }
  std::vector<Argument> seal(std::uint32_t jobs, std::vector<Argument> arguments) override;
  void open() override;
  void forget() override { outputs_.clear(); }

 private:
  struct Output {
    std::uint32_t parameter;
    Argument clear;
    Key key;
  };

  const olympus_kernel &kernel_;
  std::uint32_t jobs_ = 0;
  std::vector<Output> outputs_;
};

std::vector<Argument> RecordVault::seal(std::uint32_t jobs, std::vector<Argument> arguments) {
  forget();
  jobs_ = jobs;
  const std::size_t given = arguments.size();
  for (std::uint32_t at = 0; at < given; ++at) {
    const olympus_parameter &parameter = kernel_.parameters[at];
    if (parameter.protection == OLYMPUS_UNPROTECTED) continue;
    const Argument clear = arguments[at];
    arguments[at].memory = static_cast<ProtectedMemory &>(*clear.memory).records;
    arguments[at].memory_offset = 0;

    Argument next{parameter.key_argument, parameter.key_offset, nullptr, 0, {}, true};
    const auto new_key = [&] {
      const auto key = random_value<Key>();
      next.value.resize(key.size() / 4);
      std::memcpy(next.value.data(), key.data(), key.size());
      arguments.push_back(next);
      next.index += 1;
      next.register_offset += key.size();
      return key;
    };
    if (is_loaded(parameter)) seal_buffer(parameter, clear, run_bytes(parameter, jobs), new_key());
    if (is_stored(parameter)) outputs_.push_back({at, clear, new_key()});
  }
  return arguments;
}

void RecordVault::open() {
  const std::vector<Output> outputs = std::exchange(outputs_, {});
  // From the last, since the lengths of a counted output follow it and say how much there is.
  for (std::size_t at = outputs.size(); at-- > 0;) {
    const olympus_parameter &parameter = kernel_.parameters[outputs[at].parameter];
    std::uint64_t bytes = parameter.counted ? 0 : run_bytes(parameter, jobs_);
    for (std::uint64_t job = 0; parameter.counted && job < jobs_; ++job) {
      bytes += counted_bytes(parameter, word_at(HostMemory::behind(outputs[at + 1].clear), job));
    }
    open_buffer(parameter, outputs[at].clear, bytes, outputs[at].key);
  }
}

}  // namespace

std::unique_ptr<Vault> open_vault(const olympus_kernel &kernel) {
  return std::make_unique<RecordVault>(kernel);
}

}  // namespace olympus::detail
