// Brings up a cluster: checks that each node is the right one, and starts its links with fresh keys.

#pragma once

#include "network_card.hpp"

namespace olympus::detail {

void check_nodes(const olympus_plan &plan, Network &network, NetworkClient &client);

void start_links(const olympus_plan &plan, Network &network, NetworkClient &client);

}  // namespace olympus::detail
