// What must be settled in a process before XRT opens a card, and where the bitstream lies.

#pragma once

#include <dlfcn.h>
#if __has_include(<xrt/experimental/xrt_ini.h>)
#include <xrt/experimental/xrt_ini.h>
#else
#include <experimental/xrt_ini.h>
#endif

#include <algorithm>
#include <string>
#include <vector>

#include "cards.hpp"

namespace olympus::detail {

inline std::string emulation_mode() {
  const char *mode = environment("XCL_EMULATION_MODE");
  return mode != nullptr ? mode : "";
}

// XRT seeks this library in $XILINX_XRT/lib alone, unless it is loaded already. Debian keeps it
// elsewhere, and a service may lack the variable. If it is not found, XRT says so itself.
inline void load_shim() {
  const std::string mode = emulation_mode();
  if (mode.empty()) dlopen("libxrt_core.so.2", RTLD_NOW | RTLD_GLOBAL);
  if (mode == "noop") dlopen("libxrt_noop.so.2", RTLD_NOW | RTLD_GLOBAL);
}

inline std::vector<const olympus_plan *> linked_cards() {
  const olympus_plan &whole = *olympus_linked_plan;
  if (whole.card_count == 0) return {&whole};
  return {whole.cards, whole.cards + whole.card_count};
}

inline bool needs_power_up(const olympus_plan *plan) {
  return std::any_of(plan->kernels, plan->kernels + plan->kernel_count,
                     [](const olympus_kernel &kernel) { return kernel.needs_power_up != 0; });
}

// XRT reads each setting once. Returns whether it will load a bitstream that the card holds already.
inline bool configure_xrt() {
  const std::vector<const olympus_plan *> cards = linked_cards();
  std::string tops = "/";
  for (const olympus_plan *card : cards) {
    std::for_each(card->kernels, card->kernels + card->kernel_count, [&](const olympus_kernel &it) {
      for (std::uint32_t at = 0; at < it.unit_count; ++at) tops += it.units[at].top + std::string("/");
    });
  }
  // With this it ends a run that hangs by the unit's stop bit, and does not give up the card.
  xrtIniStringSet("Runtime.sw_reset_kernels", tops.c_str());
  return std::any_of(cards.begin(), cards.end(), needs_power_up) &&
         xrtIniStringSet("Runtime.force_program_xclbin", "true") == 0;
}

inline void prepare_xrt(const olympus_plan &plan) {
  static const bool always_loads = configure_xrt();
  if (needs_power_up(&plan) && !always_loads) {
    fail(OLYMPUS_NO_DEVICE, "a kernel keeps state that only a new load of the bitstream clears, and "
                            "XRT's settings are fixed already; open this device before any other");
  }
  load_shim();
}

// What vivado/Makefile makes, in the output folder in which the library with `plan` was built.
inline std::string built_bitstream(const olympus_plan &plan) {
  Dl_info library{};
  const std::string path = dladdr(&plan, &library) != 0 ? library.dli_fname : "";
  const std::vector<const olympus_plan *> cards = linked_cards();
  const auto node = std::find(cards.begin(), cards.end(), &plan) - cards.begin();
  return path.substr(0, path.rfind('/') + 1) + "../../" +
         (olympus_linked_plan->card_count != 0 ? "node" + std::to_string(node) + "/" : "") +
         "vivado/" + plan.system + (emulation_mode() == "hw_emu" ? ".hw_emu" : ".hw") + ".xclbin";
}

}  // namespace olympus::detail
