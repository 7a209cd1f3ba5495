#include "cards.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "parts.hpp"

namespace olympus::detail {
namespace {

// What HyperQueue has given this task of the resource `fpga/<board>`, as a list for `device`.
std::string granted_cards(const olympus_plan &plan) {
  std::string variable = "HQ_RESOURCE_VALUES_fpga_";
  for (const char letter : std::string(plan.board != nullptr ? plan.board : "")) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 128 && std::isalnum(code)) variable += letter;
  }
  std::string cards = environment(variable.c_str()) != nullptr ? environment(variable.c_str()) : "";
  std::replace(cards.begin(), cards.end(), ',', ';');
  return cards;
}

std::vector<std::unique_ptr<Backend>> open_backends(const olympus_plan &plan,
                                                    olympus_options options) {
  // A grant comes before $OLYMPUS_DEVICE, which all the tasks of a worker inherit.
  const std::string granted = granted_cards(plan);
  if (options.device == nullptr) {
    options.device = granted.empty() ? environment("OLYMPUS_DEVICE") : granted.c_str();
  }
  if (options.device != nullptr ? options.device == std::string("none")
                                : environment("HQ_RESOURCE_VARIANT") != nullptr) {
    fail(OLYMPUS_NO_DEVICE, "this program was given no card: its device is `none`, or HyperQueue "
                            "runs it as a CPU task");
  }
  if (const char *socket = environment("OLYMPUS_SIMULATOR")) return open_simulator(plan, socket);
  if (options.bitstream == nullptr) options.bitstream = environment("OLYMPUS_BITSTREAM");
  if (plan.card_count != 0) return part(open_cluster)(plan, options);
  std::vector<std::unique_ptr<Backend>> backends;
  backends.push_back(open_card(plan, options));
  return backends;
}

}  // namespace

const char *environment(const char *variable) {
  const char *value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : nullptr;
}

Card::Card(const olympus_plan &plan, std::unique_ptr<Backend> opened)
    : plan(plan), backend(std::move(opened)), banks(plan.bank_count) {
  for (std::uint32_t at = 0; at < plan.bank_count; ++at) {
    banks[at].name = plan.banks[at].name;
    banks[at].card = &plan;
    banks[at].free_bytes = backend ? backend->usable_bytes(plan.banks[at]) : plan.banks[at].bytes;
  }
}

std::deque<Card> open_cards(const olympus_plan &plan, olympus_options options) {
  std::vector<std::unique_ptr<Backend>> backends = open_backends(plan, options);
  backends.resize(plan.card_count + 1);
  std::deque<Card> cards;
  for (std::uint32_t at = 0; at <= plan.card_count; ++at) {
    cards.emplace_back(at < plan.card_count ? *plan.cards[at] : plan, std::move(backends[at]));
  }
  return cards;
}

}  // namespace olympus::detail
