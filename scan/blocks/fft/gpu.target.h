#include "gpu.h"

/* fft on a GPU, by cuFFT, in the program's own precision. */
#define OFFLOAD_GPU_CUFFT(F)                                                                   \
  F(cufftPlanMany, (int *, int, int *, int *, int, int, int *, int, int, int, int))            \
  F(cufftDestroy, (int))                                                                       \
  F(cufftExecC2C, (int, void *, void *, int))                                                  \
  F(cufftExecZ2Z, (int, void *, void *, int))                                                  \
  F(cufftExecR2C, (int, void *, void *))                                                       \
  F(cufftExecD2Z, (int, void *, void *))                                                       \
  F(cufftExecC2R, (int, void *, void *))                                                       \
  F(cufftExecZ2D, (int, void *, void *))

enum { OFFLOAD_CUFFT_C2C = 0x29, OFFLOAD_CUFFT_R2C = 0x2a, OFFLOAD_CUFFT_C2R = 0x2c };
enum { OFFLOAD_CUFFT_Z2Z = 0x69, OFFLOAD_CUFFT_D2Z = 0x6a, OFFLOAD_CUFFT_Z2D = 0x6c };
enum { OFFLOAD_GPU_FFT_PLANS = 16 };

static struct {
  struct { OFFLOAD_GPU_CUFFT(OFFLOAD_GPU_MEMBER) } cufft;
  /* The latest plans, each with its type, rank and sizes. */
  int keys[OFFLOAD_GPU_FFT_PLANS][5], plans[OFFLOAD_GPU_FFT_PLANS];
  unsigned oldest;
} offload_gpu_fft;

static offload_gpu_code offload_gpu_fft_code = {OFFLOAD_GPU_SOURCE(
  extern "C" __global__ void scale(real *y, long n, double factor) {
    const long i = blockIdx.x * 256L + threadIdx.x;
    if (i < n) y[i] *= (real)factor;
  }), {NULL, NULL}};

static inline int offload_gpu_fft_prepare(void) {
  return OFFLOAD_GPU_LINK("libcufft", 12, 10, OFFLOAD_GPU_CUFFT, offload_gpu_fft.cufft);
}

static inline const char *offload_gpu_open_fft(offload_call *call) {
  static offload_gpu_once once;
  (void)call;
  return offload_gpu_open(&once, offload_gpu_fft_prepare);
}

#define OFFLOAD_CUFFT(name, ...) OFFLOAD_GPU(offload_gpu_fft.cufft, name, __VA_ARGS__)

static inline int offload_gpu_fft_plan(const offload_transform *own, int type, int *plan) {
  int key[] = {type, own->rank, (int)own->sizes[0], (int)own->sizes[1], (int)own->sizes[2]}, at = 0;
  while (at < OFFLOAD_GPU_FFT_PLANS && memcmp(offload_gpu_fft.keys[at], key, sizeof key) != 0) at++;
  if (at == OFFLOAD_GPU_FFT_PLANS) {
    at = (int)(offload_gpu_fft.oldest++ % OFFLOAD_GPU_FFT_PLANS);
    if (offload_gpu_fft.keys[at][0]) offload_gpu_fft.cufft.cufftDestroy(offload_gpu_fft.plans[at]);
    offload_gpu_fft.keys[at][0] = 0;
    if (!OFFLOAD_CUFFT(cufftPlanMany, &offload_gpu_fft.plans[at], own->rank, key + 2, NULL, 1, 0, NULL, 1, 0, type, 1))
      return 0;
    memcpy(offload_gpu_fft.keys[at], key, sizeof key);
  }
  *plan = offload_gpu_fft.plans[at];
  return 1;
}

static inline int offload_gpu_fft_execute(int type, int plan, void *x, void *y, int sign) {
  switch (type) {
    case OFFLOAD_CUFFT_C2C: return OFFLOAD_CUFFT(cufftExecC2C, plan, x, y, sign);
    case OFFLOAD_CUFFT_Z2Z: return OFFLOAD_CUFFT(cufftExecZ2Z, plan, x, y, sign);
    case OFFLOAD_CUFFT_R2C: return OFFLOAD_CUFFT(cufftExecR2C, plan, x, y);
    case OFFLOAD_CUFFT_D2Z: return OFFLOAD_CUFFT(cufftExecD2Z, plan, x, y);
    case OFFLOAD_CUFFT_C2R: return OFFLOAD_CUFFT(cufftExecC2R, plan, x, y);
    default: return OFFLOAD_CUFFT(cufftExecZ2D, plan, x, y);
  }
}

/* The spectrum of a real series has no imaginary part at its ends. The libraries ignore what stands
 * there, and cuFFT does not. */
static inline int offload_gpu_fft_clear_ends(const offload_transform *own, offload_gpu_address x) {
  const size_t n = (size_t)own->sizes[0];
  return own->kind != OFFLOAD_TO_REAL || own->rank > 1 ||
         (OFFLOAD_CU(cuMemsetD8_v2, x + own->precision, 0, own->precision) &&
          (n % 2 || OFFLOAD_CU(cuMemsetD8_v2, x + (n + 1) * own->precision, 0, own->precision)));
}

static inline int offload_gpu_dft_described(offload_call *call, const offload_transform *own) {
  static const int types[][2] = {{OFFLOAD_CUFFT_C2C, OFFLOAD_CUFFT_Z2Z},
                                 {OFFLOAD_CUFFT_R2C, OFFLOAD_CUFFT_D2Z},
                                 {OFFLOAD_CUFFT_C2R, OFFLOAD_CUFFT_Z2D}};
  if (own->precision > sizeof(double) || (double)own->sizes[0] * (double)own->sizes[1] * (double)own->sizes[2] > INT32_MAX)
    return offload_decline(call, "it is too large or too precise for cuFFT");
  const long points = own->sizes[0] * own->sizes[1] * own->sizes[2], last = own->sizes[own->rank - 1];
  const long spectrum = 2 * (own->kind == OFFLOAD_COMPLEX ? points : points / last * (last / 2 + 1));
  const long given = own->kind == OFFLOAD_FROM_REAL ? points : spectrum;
  const int type = types[own->kind][own->precision == sizeof(double)];
  long made = own->kind == OFFLOAD_TO_REAL ? points : spectrum;
  double scale = own->scale;
  offload_gpu_address x, y;
  void *arguments[] = {&y, &made, &scale};
  int plan;
  return OFFLOAD_GPU_RUN(
      call, offload_gpu_fft_plan(own, type, &plan) && offload_gpu_upload(0, own->in, (size_t)given * own->precision, &x) &&
                offload_gpu_reserve(own->kind != OFFLOAD_COMPLEX, (size_t)made * own->precision, &y) &&
                offload_gpu_fft_clear_ends(own, x) &&
                offload_gpu_fft_execute(type, plan, OFFLOAD_GPU_POINTER(x), OFFLOAD_GPU_POINTER(y), own->sign) &&
                (scale == 1 || offload_gpu_launch(&offload_gpu_fft_code, own->precision, "scale", offload_gpu_groups(made, 256), arguments)) &&
                offload_gpu_finish() && offload_gpu_deliver(own->out, y, (size_t)made * own->precision));
}

static inline int offload_gpu_dft_of(offload_call *call, size_t real, const void *x, void *y, int rank,
                                     long rows, long columns, int sign, double scale) {
  offload_transform own = offload_describe(rank, rows, columns, 1, OFFLOAD_COMPLEX, sign, real, x, y);
  own.scale = scale;
  return offload_gpu_dft_described(call, &own);
}

/* As a complex series, since cuFFT's real transform has one sign and gives one half. */
static inline int offload_gpu_dft_of_real(offload_call *call, size_t real, const void *x, void *half, void *y,
                                          long n, int sign, double scale) {
  char *both = (char *)offload_buffer(call, 2 * n, real);
  for (long i = 0; i < n; i++) memcpy(both + 2 * (size_t)i * real, (const char *)x + (size_t)i * real, real);
  if (!offload_gpu_dft_of(call, real, both, y ? y : both, 1, n, 1, sign, scale)) return 0;
  if (half) memcpy(half, y ? y : both, 2 * (size_t)(n / 2 + 1) * real);
  return 1;
}

#define offload_gpu_dft(call, x, y, n, sign, scale) offload_gpu_dft_of(call, sizeof *(x), x, y, 1, n, 1, sign, scale)
#define offload_gpu_dft_2d(call, x, y, ...) offload_gpu_dft_of(call, sizeof *(x), x, y, 2, __VA_ARGS__)
#define offload_gpu_dft_real(call, x, ...) offload_gpu_dft_of_real(call, sizeof *(x), x, __VA_ARGS__)
