// Compiles only if the adapters' own declarations pass the same bytes as those of NVIDIA's headers.

#include <cuda.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <nvrtc.h>

#include <type_traits>

#include "olympus_offload/adapters.h"

template <class A, class B>
constexpr bool is_passed_alike = sizeof(A) == sizeof(B) && std::is_pointer_v<A> == std::is_pointer_v<B> &&
                                 std::is_floating_point_v<A> == std::is_floating_point_v<B>;

template <class Status, class... Theirs, class... Ours>
constexpr bool is_alike(Status (*)(Theirs...), int (*)(Ours...)) {
  return is_passed_alike<Status, int> && (is_passed_alike<Theirs, Ours> && ...);
}

#define CHECK(name, parameters) static_assert(is_alike(&name, static_cast<int(*) parameters>(nullptr)), #name);
OFFLOAD_GPU_DRIVER(CHECK)
OFFLOAD_GPU_COMPILER(CHECK)
OFFLOAD_GPU_CUFFT(CHECK)
OFFLOAD_GPU_CUSOLVER(CHECK)
OFFLOAD_GPU_CURAND(CHECK)

#define SAME(name) static_assert(int{OFFLOAD_##name} == int{name}, #name);
SAME(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
SAME(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
SAME(CUFFT_C2C) SAME(CUFFT_R2C) SAME(CUFFT_C2R) SAME(CUFFT_Z2Z) SAME(CUFFT_D2Z) SAME(CUFFT_Z2D)
SAME(CURAND_RNG_PSEUDO_PHILOX4_32_10)
static_assert(CUFFT_FORWARD == -1 && CUFFT_INVERSE == 1);
