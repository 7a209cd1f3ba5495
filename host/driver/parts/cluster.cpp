// Opens several cards in one host, from the lists in the options.

#include <sstream>

#include "cards.hpp"
#include "parts.hpp"

namespace olympus::detail {
namespace {

// Commas and colons are parts of the names of cards.
std::vector<std::string> one_for_each_card(const olympus_plan &plan, const char *list,
                                           const std::string &what) {
  std::vector<std::string> items;
  if (list == nullptr) return items;
  std::istringstream text(list);
  for (std::string item; std::getline(text >> std::ws, item, ';');) items.push_back(item);
  if (items.size() != plan.card_count) {
    fail(OLYMPUS_NO_DEVICE, what + " must have an entry for each card, with `;` between: " +
                                std::to_string(plan.card_count) + " in all, not " +
                                std::to_string(items.size()));
  }
  return items;
}

}  // namespace

std::vector<std::unique_ptr<Backend>> open_cluster(const olympus_plan &plan,
                                                   olympus_options options) {
  std::vector<std::unique_ptr<Backend>> backends;
  const auto bitstreams = one_for_each_card(plan, options.bitstream, "OLYMPUS_BITSTREAM");
  const auto devices = one_for_each_card(plan, options.device, "OLYMPUS_DEVICE");
  for (std::uint32_t node = 0; node < plan.card_count; ++node) {
    const std::string device = devices.empty() ? std::to_string(node) : devices[node];
    options.device = device.c_str();
    options.bitstream = bitstreams.empty() ? nullptr : bitstreams[node].c_str();
    on_node(node, [&] { backends.push_back(open_card(*plan.cards[node], options)); });
  }
  return backends;
}

}  // namespace olympus::detail
