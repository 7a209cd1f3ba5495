#include "gpu.h"

/* random on a GPU, by cuRAND's Philox generator. */
#define OFFLOAD_GPU_CURAND(F)                                                \
  F(curandCreateGenerator, (void **, int))                                   \
  F(curandSetPseudoRandomGeneratorSeed, (void *, unsigned long long))        \
  F(curandSetGeneratorOffset, (void *, unsigned long long))                  \
  F(curandGenerateUniform, (void *, void *, size_t))                         \
  F(curandGenerateUniformDouble, (void *, void *, size_t))                   \
  F(curandGenerateNormal, (void *, void *, size_t, float, float))            \
  F(curandGenerateNormalDouble, (void *, void *, size_t, double, double))

enum { OFFLOAD_CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161 };

struct offload_gpu_random_state {
  struct { OFFLOAD_GPU_CURAND(OFFLOAD_GPU_MEMBER) } curand;
  offload_gpu_once opening;
  void *generator;
};
__attribute__((weak)) struct offload_gpu_random_state offload_gpu_random_shared;

/* cuRAND's numbers may be 1, which a program's seldom may. */
static offload_gpu_code offload_gpu_random_code = {OFFLOAD_GPU_SOURCE(
  extern "C" __global__ void spread(real *y, long n, double low, double width, int is_uniform) {
    const long i = blockIdx.x * 256L + threadIdx.x;
    const real below_one = sizeof(real) == 4 ? 1 - 6e-8 : 1 - 1.2e-16;
    if (i < n) y[i] = low + width * (is_uniform ? fmin(y[i], below_one) : y[i]);
  }), {NULL, NULL}};

#define OFFLOAD_CURAND(name, ...) OFFLOAD_GPU(offload_gpu_random_shared.curand, name, __VA_ARGS__)

static inline int offload_gpu_random_prepare(void) {
  return OFFLOAD_GPU_LINK("libcurand", 10, 10, OFFLOAD_GPU_CURAND, offload_gpu_random_shared.curand) &&
         OFFLOAD_CURAND(curandCreateGenerator, &offload_gpu_random_shared.generator, OFFLOAD_CURAND_RNG_PSEUDO_PHILOX4_32_10);
}

static inline const char *offload_gpu_open_random(offload_call *call) {
  (void)call;
  return offload_gpu_open(&offload_gpu_random_shared.opening, offload_gpu_random_prepare);
}

static inline int offload_gpu_random_draw(size_t real, void *y, size_t count, int is_uniform) {
  void *generator = offload_gpu_random_shared.generator;
  if (real == sizeof(float))
    return is_uniform ? OFFLOAD_CURAND(curandGenerateUniform, generator, y, count)
                      : OFFLOAD_CURAND(curandGenerateNormal, generator, y, count, 0, 1);
  return is_uniform ? OFFLOAD_CURAND(curandGenerateUniformDouble, generator, y, count)
                    : OFFLOAD_CURAND(curandGenerateNormalDouble, generator, y, count, 0, 1);
}

static inline int offload_gpu_random(offload_call *call, size_t real, void *y, long n, double low, double width,
                                     double seed, int is_uniform) {
  /* Normal numbers come in pairs. */
  const size_t count = (size_t)(n + n % 2);
  offload_gpu_address numbers;
  void *arguments[] = {&numbers, &n, &low, &width, &is_uniform};
  unsigned long long bits;
  memcpy(&bits, &seed, sizeof bits);
  return OFFLOAD_GPU_RUN(
      call, offload_gpu_reserve(0, count * real, &numbers) &&
                OFFLOAD_CURAND(curandSetPseudoRandomGeneratorSeed, offload_gpu_random_shared.generator, bits) &&
                OFFLOAD_CURAND(curandSetGeneratorOffset, offload_gpu_random_shared.generator, 0) &&
                offload_gpu_random_draw(real, OFFLOAD_GPU_POINTER(numbers), count, is_uniform) &&
                offload_gpu_launch(&offload_gpu_random_code, real, "spread", offload_gpu_groups(n, 256), arguments) &&
                offload_gpu_finish() && offload_gpu_deliver(y, numbers, (size_t)n * real));
}

#define offload_gpu_uniform(call, y, rows, columns, parts, low, width, seed) \
  offload_gpu_random(call, sizeof *(y), y, (rows) * (columns) * (parts), low, width, seed, 1)
#define offload_gpu_normal(call, y, rows, columns, parts, low, width, seed) \
  offload_gpu_random(call, sizeof *(y), y, (rows) * (columns) * (parts), low, width, seed, 0)
