// A pipeline that spans several cards.
//
// A run is cut into pieces, which go through the stages as a wave. Each stage has two slots, so that
// it computes one piece while its last is fetched and its next is copied in.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "cards.hpp"
#include "counted.hpp"
#include "host_memory.hpp"
#include "parts.hpp"
#include "registers.hpp"

namespace olympus::detail {
namespace {

// The wave must be long beside the steps that it takes to reach the last stage.
constexpr std::uint64_t pieces_in_a_run = 32;
// The steps from a piece's start in one stage to its start in the next.
constexpr std::uint64_t stage_lag = 2;

// One run of the whole pipeline.
struct Wave {
  std::uint64_t pieces() const { return (jobs + jobs_each - 1) / jobs_each; }
  std::uint64_t jobs_of(std::uint64_t piece) const {
    return std::min(jobs_each, jobs - piece * jobs_each);
  }

  // One for each of its parameters, and the place among them of any batch headers.
  std::vector<Argument> arguments;
  std::uint32_t header;
  std::shared_ptr<Memory> status;
  std::uint64_t jobs = 0, jobs_each = 1;
  // The pieces that are between two stages, by the name of their buffer in both.
  std::map<std::string, std::deque<std::vector<char>>> links;
};

class Stage {
 public:
  Stage(Card &card, const olympus_segment &place, const olympus_kernel &whole,
        std::uint64_t timeout_ms)
      : node(place.node),
        kernel_(card.plan.kernels[place.kernel]),
        unit_(card.plan, kernel_, kernel_.units[place.unit], card.banks, open(card, place), timeout_ms) {
    for (std::uint32_t at = 0; at < kernel_.parameter_count; ++at) {
      const std::string name = parameter(at).name;
      Buffer &buffer = buffers_.emplace_back();
      for (std::uint32_t outer = 0; outer < whole.parameter_count; ++outer) {
        if (name == whole.parameters[outer].name) buffer.outer = outer;
      }
    }
  }

  Unit &unit() { return unit_; }

  std::uint64_t bytes_of_a_job() const {
    std::uint64_t bytes = 0;
    for (std::uint32_t at = 0; at < buffers_.size(); ++at) {
      if (repeats_each_job(parameter(at))) bytes += job_bytes(parameter(at));
    }
    return bytes;
  }

  // Makes room, unless an earlier run has, and copies the constants.
  void prepare(const Wave &wave) {
    status = {};
    for (std::uint32_t at = 0; at < buffers_.size(); ++at) {
      const olympus_parameter &own = parameter(at);
      Buffer &buffer = buffers_[at];
      buffer.packed_bytes = 0;
      if (own.role == OLYMPUS_SCALAR) continue;
      const std::uint64_t bytes = batch_bytes(own, wave.jobs_each);
      if (bytes > buffer.room) {
        buffer = {buffer.outer};
        buffer.slots[0] = unit_.allocate(at, bytes);
        buffer.slots[1] = repeats_each_job(own) ? unit_.allocate(at, bytes) : buffer.slots[0];
        buffer.room = bytes;
      }
      if (own.role == OLYMPUS_CONST) buffer.slots[0]->write(0, on_host(wave, at), bytes);
    }
  }

  // Step n copies piece n in, starts piece n - 1 and fetches piece n - 2.
  void step(Wave &wave, std::uint64_t number) {
    const auto exists = [&](std::uint64_t age) { return number >= age && number - age < wave.pieces(); };
    if (exists(2)) unit_.finish(status);
    if (exists(1)) start(wave, number - 1);
    if (exists(2)) download(wave, number - 2);
    if (exists(0)) upload(wave, number);
  }

  const std::uint32_t node;
  olympus_unit_status status{};

 private:
  struct Buffer {
    // Its place among the parameters of the whole pipeline. A link has none.
    std::optional<std::uint32_t> outer;
    std::shared_ptr<Memory> slots[2] = {};
    std::uint64_t room = 0;
    // What a counted output has given in this run.
    std::uint64_t packed_bytes = 0;
  };

  static std::unique_ptr<UnitHandle> open(Card &card, const olympus_segment &place) {
    if (auto handle = card.backend->open_unit(place.kernel, place.unit)) return handle;
    fail(OLYMPUS_WRONG_PLAN, "it lacks its stage, so it was built from another plan");
  }

  const olympus_parameter &parameter(std::uint32_t at) const { return kernel_.parameters[at]; }

  char *on_host(const Wave &wave, std::uint32_t at, std::uint64_t piece = 0) const {
    return HostMemory::behind(wave.arguments[*buffers_[at].outer]) +
           piece * wave.jobs_each * job_bytes(parameter(at));
  }

  void start(const Wave &wave, std::uint64_t piece) {
    std::vector<Argument> arguments;
    for (std::uint32_t at = 0; at < buffers_.size(); ++at) {
      const olympus_parameter &own = parameter(at);
      arguments.push_back({own.argument, own.offset, buffers_[at].slots[piece % 2], 0, {}});
      if (own.role == OLYMPUS_SCALAR) arguments[at].value = wave.arguments[*buffers_[at].outer].value;
    }
    unit_.start(static_cast<std::uint32_t>(wave.jobs_of(piece)), std::move(arguments));
  }

  void upload(Wave &wave, std::uint64_t piece) {
    for (std::uint32_t at = 0; at < buffers_.size(); ++at) {
      if (parameter(at).role != OLYMPUS_IN) continue;
      Memory &slot = *buffers_[at].slots[piece % 2];
      const std::uint64_t bytes = batch_bytes(parameter(at), wave.jobs_of(piece));
      if (buffers_[at].outer) {
        slot.write(0, on_host(wave, at, piece), bytes);
      } else {
        auto &link = wave.links[parameter(at).name];
        slot.write(0, link.front().data(), bytes);
        link.pop_front();
      }
    }
  }

  void download(Wave &wave, std::uint64_t piece) {
    const std::uint64_t jobs = wave.jobs_of(piece);
    // From the last, since the lengths of a counted output follow it and say how much there is.
    for (auto at = static_cast<std::uint32_t>(buffers_.size()); at-- > 0;) {
      const olympus_parameter &own = parameter(at);
      Buffer &buffer = buffers_[at];
      if (own.role != OLYMPUS_OUT) continue;
      if (!buffer.outer) {
        wave.links[own.name].push_back(fetch_link(wave, at, piece));
      } else if (!own.counted) {
        buffer.slots[piece % 2]->read(0, on_host(wave, at, piece), batch_bytes(own, jobs));
      } else {
        std::uint64_t bytes = 0;
        for (std::uint64_t job = 0; job < jobs; ++job) {
          bytes += counted_bytes(own, word_at(on_host(wave, at + 1, piece), job));
        }
        if (bytes != 0) buffer.slots[piece % 2]->read(0, on_host(wave, at) + buffer.packed_bytes, bytes);
        buffer.packed_bytes += bytes;
      }
    }
  }

  // As the next stage takes it: each job in its own place, and its length as a batch header.
  std::vector<char> fetch_link(const Wave &wave, std::uint32_t at, std::uint64_t piece) {
    const std::uint64_t jobs = wave.jobs_of(piece);
    Memory &slot = *buffers_[at].slots[piece % 2];
    std::vector<char> data(batch_bytes(parameter(at), jobs));
    if (parameter(at).counted) {
      read_counted(parameter(at), slot, *buffers_[at + 1].slots[piece % 2], jobs, data.data());
      return data;
    }
    slot.read(0, data.data(), data.size());
    if (at == 0 || !parameter(at - 1).counted) return data;
    const char *headers = HostMemory::behind(wave.arguments[wave.header]);
    for (std::uint64_t job = 0; job < jobs; ++job) {
      const std::uint32_t given = word_at(headers, piece * wave.jobs_each + job);
      const std::uint32_t header = word_at(data.data(), job) | (given & registers::end_of_stream_bit);
      std::memcpy(&data[job * sizeof header], &header, sizeof header);
    }
    return data;
  }

  const olympus_kernel &kernel_;
  Unit unit_;
  // One for each parameter.
  std::vector<Buffer> buffers_;
};

class Relay : public UnitHandle {
 public:
  Relay(std::deque<Card> &cards, const olympus_kernel &whole, const olympus_options &options)
      : whole_(whole), plan_id_(cards.back().plan.id), piece_bytes_(options.piece_bytes / pieces_in_a_run) {
    for (std::uint32_t at = 0; at < whole.units[0].segment_count; ++at) {
      const olympus_segment &place = whole.units[0].segments[at];
      on_node(place.node, [&] { stages_.emplace_back(cards[place.node], place, whole, options.timeout_ms); });
    }
  }

  std::unique_ptr<Memory> allocate(std::uint32_t, std::uint32_t, std::uint64_t bytes) override {
    return std::make_unique<HostMemory>(bytes);
  }

  void start(const std::vector<Argument> &arguments) override {
    Wave &wave = waiting_.emplace(Wave{arguments, whole_.header, nullptr, 0, 1, {}});
    for (const Argument &argument : arguments) {
      if (argument.index == registers::status_argument) wave.status = argument.memory;
      if (argument.index == registers::jobs_argument) wave.jobs = argument.value[0];
      if (argument.index != registers::transfer_argument) continue;
      olympus_transfer transfer;
      std::memcpy(&transfer, argument.value.data(), sizeof transfer);
      for (Stage &stage : stages_) stage.unit().set_transfer(transfer);
    }
  }

  // Each run of a stage has a time limit of its own.
  bool wait(std::uint64_t) override {
    std::optional<Wave> wave = std::exchange(waiting_, std::nullopt);
    on_each([](Stage &stage, std::uint64_t) {
      stage.unit().refuse_if_unusable();
      stage.unit().settle();
    });
    if (wave && wave->jobs != 0) run(*wave);
    if (wave) report(*wave);
    return true;
  }

  // The stages know which of them is stuck.
  bool sticks() const override { return false; }

 private:
  template <class Action>
  void on_each(Action action) {
    for (std::uint64_t at = 0; at < stages_.size(); ++at) {
      on_node(stages_[at].node, [&] { action(stages_[at], at); });
    }
  }

  void run(Wave &wave) {
    std::uint64_t widest = 1;
    for (const Stage &stage : stages_) widest = std::max(widest, stage.bytes_of_a_job());
    wave.jobs_each = std::clamp<std::uint64_t>(piece_bytes_ / widest, 1, wave.jobs);
    on_each([&](Stage &stage, std::uint64_t) { stage.prepare(wave); });
    for (std::uint64_t step = 0; step < wave.pieces() + stage_lag * stages_.size(); ++step) {
      on_each([&](Stage &stage, std::uint64_t at) {
        if (step >= stage_lag * at) stage.step(wave, step - stage_lag * at);
      });
    }
  }

  // The counters are those of the slowest stage.
  void report(const Wave &wave) const {
    olympus_unit_status slowest{};
    for (const Stage &stage : stages_) {
      if (stage.status.cycles > slowest.cycles) slowest = stage.status;
    }
    std::uint32_t record[registers::status_bytes / 4] = {};
    record[registers::magic_word] = registers::status_magic;
    record[registers::plan_id_word] = plan_id_;
    record[registers::jobs_finished_word] = static_cast<std::uint32_t>(wave.jobs);
    for (const auto &[word, count] : {std::pair(registers::cycles_word, slowest.cycles),
                                      std::pair(registers::busy_word, slowest.busy_cycles),
                                      std::pair(registers::starved_word, slowest.starved_cycles),
                                      std::pair(registers::blocked_word, slowest.blocked_cycles),
                                      std::pair(registers::bytes_word, slowest.bytes)}) {
      std::memcpy(&record[word], &count, sizeof count);
    }
    wave.status->write(0, record, sizeof record);
  }

  const olympus_kernel &whole_;
  std::uint32_t plan_id_;
  std::uint64_t piece_bytes_;
  std::deque<Stage> stages_;
  std::optional<Wave> waiting_;
};

}  // namespace

std::unique_ptr<UnitHandle> open_relay(std::deque<Card> &cards, const olympus_kernel &whole,
                                       const olympus_options &options) {
  return std::make_unique<Relay>(cards, whole, options);
}

}  // namespace olympus::detail
