// The ways into parts/, which holds only what this system's plan uses.
//
// They are weak symbols, so one that was left out is null. The dynamic linker fills them from any
// driver in the program, so one program can link the drivers of systems that use different parts.

#pragma once

#include <deque>

#include "backend.hpp"

namespace olympus::detail {

struct Card;
class Device;
class Vault;

// Every call into a part goes through this: `part(open_vault)(kernel)`.
template <class Function>
Function &part(Function *entry) {
  if (entry != nullptr) return *entry;
  fail(OLYMPUS_WRONG_PLAN, "this driver lacks a part that the plan uses; link the driver from the "
                           "same `olympus build` as the plan");
}

// cluster.cpp: a back end for each of several cards in this host.
[[gnu::weak]] std::vector<std::unique_ptr<Backend>> open_cluster(const olympus_plan &plan,
                                                                 olympus_options options);

// relay.cpp: a pipeline that spans several cards, as one unit whose memory is the host's.
// `options` has its `piece_bytes` filled in.
[[gnu::weak]] std::unique_ptr<UnitHandle> open_relay(std::deque<Card> &cards,
                                                     const olympus_kernel &whole,
                                                     const olympus_options &options);

// network_simulator.cpp: the simulated nodes of a board that is reached by datagrams.
[[gnu::weak]] std::unique_ptr<Backend> open_simulated_network(const olympus_plan &plan,
                                                              const char *socket);

// vault.cpp: for one unit of a kernel with protected buffers.
[[gnu::weak]] std::unique_ptr<Vault> open_vault(const olympus_kernel &kernel);

// dense.cpp: `write_jobs` and `read_jobs` for a buffer that is bit-dense on the card.
[[gnu::weak]] void write_dense(const olympus_parameter &parameter, Memory &memory, const char *host,
                               std::uint64_t bytes);
[[gnu::weak]] void read_dense(const olympus_parameter &parameter, Memory &memory, char *host,
                              std::uint64_t bytes);

// lengths.cpp: the elements in each job of a parameter that has a `length`, once checked.
[[gnu::weak]] std::uint64_t length_of(const olympus_kernel &kernel, std::uint32_t parameter,
                                      const olympus_argument *arguments);

// direct.cpp: `write_jobs` and `read_jobs` for a direct array.
[[gnu::weak]] void write_direct(const olympus_parameter &parameter, Memory &memory, const char *host,
                                std::uint64_t bytes);
[[gnu::weak]] void read_direct(const olympus_parameter &parameter, Memory &memory, char *host,
                               std::uint64_t bytes);

// stream.cpp: for a pipeline that takes batches.
[[gnu::weak]] std::unique_ptr<olympus_stream> open_stream(std::shared_ptr<Device> device,
                                                          std::uint32_t kernel,
                                                          const olympus_argument *settings,
                                                          olympus_stream_options options);

}  // namespace olympus::detail
