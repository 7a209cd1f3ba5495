#include "network_card.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include "key_wrap.hpp"
#include "network_links.hpp"
#include "registers.hpp"
#include "unit.hpp"

namespace olympus::detail {
namespace {

std::uint64_t in_pages(std::uint64_t bytes) {
  return (bytes + page_bytes - 1) / page_bytes * page_bytes;
}

// The memory of one node. Nothing on the node allocates, so the session's owner has it all.
class NodeHeap {
 public:
  explicit NodeHeap(std::uint64_t bytes) : blocks_{{bytes, 0}} {}

  std::uint64_t take(std::uint64_t bytes) {
    const std::lock_guard<std::mutex> lock(turn_);
    const std::uint64_t whole = in_pages(bytes);
    std::uint64_t gap = 0;
    for (const auto &[start, size] : blocks_) {
      if (start - gap >= whole) return blocks_.emplace(gap, whole).first->first;
      gap = start + size;
    }
    fail(OLYMPUS_OUT_OF_MEMORY,
         "no gap between the resident buffers holds " + std::to_string(bytes) + " bytes");
  }

  void give_back(std::uint64_t address) {
    const std::lock_guard<std::mutex> lock(turn_);
    blocks_.erase(address);
  }

  // The memory has check bits that nothing else initialises, so each word is written whole before
  // its first use. Blocks are taken from the lowest gap, so all that has been used lies together.
  void initialise(Memory &block, std::uint64_t bytes) {
    const std::uint64_t start = std::max(block.address(), initialised_);
    const std::uint64_t end = block.address() + in_pages(bytes);
    if (end <= start) return;
    write_zeros(block, start - block.address(), end - start);
    initialised_ = end;
  }

 private:
  std::uint64_t initialised_ = 0;
  // Sizes by address, closed by an empty block at the end of the memory.
  std::map<std::uint64_t, std::uint64_t> blocks_;
  std::mutex turn_;
};

struct Nodes {
  Nodes(const olympus_plan &plan, std::unique_ptr<Network> way)
      : plan_id(plan.id), network(std::move(way)), client(*network, plan.node_count) {
    for (std::uint32_t node = 0; node < plan.node_count; ++node) {
      heaps.try_emplace(node, plan.banks[node].bytes);
    }
  }

  std::uint32_t plan_id;
  std::unique_ptr<Network> network;
  NetworkClient client;
  std::map<std::uint32_t, NodeHeap> heaps;
  // Blocks are initialised in the order in which they are taken.
  std::mutex allocating;
};

class NodeMemory : public Memory {
 public:
  NodeMemory(Nodes &nodes, std::uint32_t node, std::uint64_t bytes)
      : nodes_(nodes), node_(node), address_(nodes.heaps.at(node).take(bytes)) {}
  ~NodeMemory() override { nodes_.heaps.at(node_).give_back(address_); }

  std::uint64_t address() const override { return address_; }
  void write(std::uint64_t offset, const void *host, std::uint64_t bytes) override {
    nodes_.client.write(node_, address_ + offset, host, bytes);
  }
  void read(std::uint64_t offset, void *host, std::uint64_t bytes) override {
    nodes_.client.read(node_, address_ + offset, host, bytes);
  }

 private:
  Nodes &nodes_;
  std::uint32_t node_;
  std::uint64_t address_;
};

std::unique_ptr<Memory> allocate_on(Nodes &nodes, std::uint32_t node, std::uint64_t bytes) {
  const std::lock_guard<std::mutex> lock(nodes.allocating);
  auto memory = std::make_unique<NodeMemory>(nodes, node, bytes);
  nodes.heaps.at(node).initialise(*memory, bytes);
  return memory;
}

// What one node has of a unit.
class Segment : public RegisterUnit {
 public:
  Segment(Nodes &nodes, const olympus_segment &description)
      : nodes_(nodes), description_(description) {}

  std::unique_ptr<Memory> allocate(std::uint32_t, std::uint32_t, std::uint64_t bytes) override {
    return allocate_on(nodes_, description_.node, bytes);
  }

  // The keys lie side by side, and the nonce and the tag of their wrapping follow them.
  void start(const std::vector<Argument> &arguments) override {
    std::vector<Argument> sent;
    Argument keys{};
    std::uint32_t jobs = 0;
    for (const Argument &argument : arguments) {
      if (argument.index == registers::jobs_argument) jobs = argument.value[0];
      if (!argument.is_key) {
        sent.push_back(argument);
        continue;
      }
      if (keys.value.empty()) keys.register_offset = argument.register_offset;
      keys.value.insert(keys.value.end(), argument.value.begin(), argument.value.end());
    }
    if (!keys.value.empty()) {
      const Wrapped wrapped =
          part(wrap_keys)(*nodes_.network, nodes_.client, recipient(jobs), keys.value);
      keys.value = wrapped.keys;
      keys.value.insert(keys.value.end(), wrapped.nonce.begin(), wrapped.nonce.end());
      keys.value.insert(keys.value.end(), wrapped.tag.begin(), wrapped.tag.end());
      sent.push_back(std::move(keys));
    }
    RegisterUnit::start(sent);
  }

  // Starts with its own share of the arguments, and its own status record.
  void start_part(const std::vector<Argument> &arguments) {
    if (!status_) {
      const std::uint64_t state_bytes = description_.state_bytes;
      status_ = allocate(0, registers::status_argument, registers::status_bytes + state_bytes);
      clear_state(*status_, state_bytes);
    }
    record_ = {};
    status_->write(0, record_.data(), sizeof record_);
    std::vector<Argument> own;
    for (Argument argument : arguments) {
      argument.register_offset = description_.offsets[argument.index];
      if (argument.index == registers::status_argument) argument.memory = status_;
      if (argument.register_offset != 0) own.push_back(std::move(argument));
    }
    start(own);
    is_running_ = true;
  }

  // A part that has failed leaves the others waiting, so its error cannot wait for them.
  bool has_ended(const olympus_kernel &kernel) {
    if (!is_running_ || !wait(0)) return !is_running_;
    is_running_ = false;
    status_->read(0, record_.data(), sizeof record_);
    std::string why = record_[registers::magic_word] != registers::status_magic ? "no status" : "";
    const std::uint32_t errors = record_[registers::errors_word];
    if (errors != 0) why = describe_errors(kernel, errors);
    if (why.empty()) return true;
    fail(status_of(errors), nodes_.network->name_of(description_.node) + " stopped: " + why);
  }

  using Record = std::array<std::uint32_t, registers::status_bytes / 4>;
  const Record &record() const { return record_; }

 private:
  Recipient recipient(std::uint32_t jobs) const {
    const std::uint32_t node = description_.node, window = description_.window;
    const std::uint64_t identity =
        std::uint64_t{nodes_.plan_id} << 32 | node << 16 | window / registers::window_bytes;
    return {node, window + registers::has_challenge, window + registers::challenge, identity, jobs};
  }

  std::uint32_t read_register(std::uint32_t offset) override {
    return nodes_.client.read_register(description_.node, description_.window + offset);
  }
  void write_register(std::uint32_t offset, std::uint32_t value) override {
    nodes_.client.write_register(description_.node, description_.window + offset, value);
  }
  // It goes nowhere on a card, but it times a simulated run to the cycle.
  bool uses_interrupt() const override { return true; }

  Nodes &nodes_;
  const olympus_segment &description_;
  std::shared_ptr<Memory> status_;
  Record record_{};
  bool is_running_ = false;
};

// Several segments run as one: the first is started last, and the slowest gives the status.
class NetworkUnit : public UnitHandle {
 public:
  NetworkUnit(Nodes &nodes, const olympus_plan &plan, std::uint32_t kernel, std::uint32_t unit)
      : nodes_(nodes),
        whole_(plan.kernels[kernel]),
        description_(whole_.units[unit]),
        kernel_(kernel),
        unit_(unit) {
    for (std::uint32_t at = 0; at < description_.segment_count; ++at) {
      segments_.emplace_back(nodes, description_.segments[at]);
    }
  }

  std::unique_ptr<Memory> allocate(std::uint32_t master, std::uint32_t, std::uint64_t bytes) override {
    return allocate_on(nodes_, description_.masters[master].bank, bytes);
  }

  void start(const std::vector<Argument> &arguments) override {
    if (segments_.size() == 1) return segments_[0].start(arguments);
    for (const Argument &argument : arguments) {
      if (argument.index == registers::status_argument) status_ = argument.memory;
    }
    for (auto segment = segments_.rbegin(); segment != segments_.rend(); ++segment) {
      segment->start_part(arguments);
    }
  }

  bool wait(std::uint64_t timeout_ms) override {
    using namespace std::chrono;
    if (nodes_.network->skip_to_interrupt(kernel_, unit_)) timeout_ms = 0;
    if (segments_.size() == 1) return segments_[0].wait(timeout_ms);
    for (const auto began = steady_clock::now(); !all_have_ended(); usleep(20)) {
      const std::uint64_t waited = duration_cast<milliseconds>(steady_clock::now() - began).count();
      if (waited >= timeout_ms) return false;
    }
    const auto cycles = [](const Segment &of) {
      return std::pair(of.record()[registers::cycles_word + 1], of.record()[registers::cycles_word]);
    };
    const auto is_faster = [&](const Segment &a, const Segment &b) { return cycles(a) < cycles(b); };
    const Segment &slowest = *std::max_element(segments_.begin(), segments_.end(), is_faster);
    std::exchange(status_, nullptr)->write(0, slowest.record().data(), registers::status_bytes);
    return true;
  }

  void stop() override {
    for (Segment &segment : segments_) segment.stop();
  }

  bool has_run_jobs() override {
    return std::any_of(segments_.begin(), segments_.end(), [](Segment &it) { return it.has_run_jobs(); });
  }

 private:
  // Asks every node, so that a dead one is found whichever is being waited for.
  bool all_have_ended() {
    bool all = true;
    for (Segment &segment : segments_) all &= segment.has_ended(whole_);
    return all;
  }

  Nodes &nodes_;
  const olympus_kernel &whole_;
  const olympus_unit &description_;
  std::uint32_t kernel_, unit_;
  std::vector<Segment> segments_;
  std::shared_ptr<Memory> status_;
};

class NetworkCard : public Backend {
 public:
  NetworkCard(const olympus_plan &plan, std::unique_ptr<Network> network)
      : plan_(plan), nodes_(plan, std::move(network)) {
    check_nodes(plan, *nodes_.network, nodes_.client);
    // A run that is still going would send its frames into the new links.
    take_over(*this, plan);
    start_links(plan, *nodes_.network, nodes_.client);
  }

  std::unique_ptr<UnitHandle> open_unit(std::uint32_t kernel, std::uint32_t unit) override {
    if (!nodes_.network->has_unit(kernel, unit)) return nullptr;
    return std::make_unique<NetworkUnit>(nodes_, plan_, kernel, unit);
  }

 private:
  const olympus_plan &plan_;
  Nodes nodes_;
};

}  // namespace

std::uint32_t await_bits(Network &network, NetworkClient &client, std::uint32_t node,
                         std::uint32_t address, std::uint32_t bits, std::uint32_t value) {
  const std::uint64_t deadline_us = network.now_us() + network.patience_us();
  std::uint32_t word;
  do {
    word = client.read_register(node, address);
  } while ((word & bits) != value && network.now_us() < deadline_us);
  return word;
}

std::unique_ptr<Backend> open_network_card(const olympus_plan &plan,
                                           std::unique_ptr<Network> network) {
  return std::make_unique<NetworkCard>(plan, std::move(network));
}

}  // namespace olympus::detail
