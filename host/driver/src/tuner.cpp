// The tuner's functions, for programs that link the driver.

#include "olympus_tuner/outcome.h"
#include "olympus_tuner/setup.h"
#include "olympus_tuner/store.h"
#include "olympus_variants.h"

olympus_variant olympus_variant_of_kernel(const olympus_kernel *kernel) {
  double rate = 0, fastest = 0;
  for (uint32_t at = 0; at < kernel->unit_count; ++at) {
    rate += kernel->units[at].jobs_per_second;
    fastest = olympus_most(fastest, kernel->units[at].jobs_per_second);
  }
  // One job cannot be spread over the units.
  return {"fpga", fastest > 0 ? 1 / fastest : 0, rate > 0 ? 1 / rate : 0, "fpga", nullptr};
}
