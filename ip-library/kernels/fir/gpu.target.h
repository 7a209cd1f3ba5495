#include "gpu.h"

/* fir on a GPU. A block of threads makes 2304 outputs from tiles in shared memory. A thread makes 9
 * in a row, so it loads 26 numbers for 81 products, and the odd stride keeps the banks apart. */
static offload_gpu_code offload_gpu_fir_code = {OFFLOAD_GPU_LARGEST_SOURCE OFFLOAD_GPU_SOURCE(
  enum { RUN = 9, OUTPUTS = 256 * RUN, TAPS = 64 * RUN };
  extern "C" __global__ void convolve(const float *x, const float *h, float *y, long n, long m,
                                      long first, long count, float kept, float factor) {
    __shared__ float samples[OUTPUTS + TAPS], taps[TAPS];
    const long start = blockIdx.x * (long)OUTPUTS;
    const int own = threadIdx.x * RUN;
    float sums[RUN] = {0};
    for (long done = 0; done < m; done += TAPS) {
      const int used = m - done < TAPS ? (m - done + RUN - 1) / RUN * RUN : TAPS;
      const long oldest = first + start - (m - 1) + done;
      if (oldest >= n || oldest + OUTPUTS + used <= 0) continue;
      for (int i = threadIdx.x; i < OUTPUTS + used; i += 256)
        samples[i] = oldest + i >= 0 && oldest + i < n ? x[oldest + i] : 0;
      for (int k = threadIdx.x; k < used; k += 256) taps[k] = done + k < m ? h[m - 1 - done - k] : 0;
      __syncthreads();
      for (int k = 0; k < used; k += RUN) {
        float window[2 * RUN - 1];
        for (int i = 0; i < 2 * RUN - 1; i++) window[i] = samples[own + k + i];
        for (int j = 0; j < RUN; j++)
          for (int i = 0; i < RUN; i++) sums[i] += taps[k + j] * window[i + j];
      }
      __syncthreads();
    }
    for (int i = 0; i < RUN; i++) samples[own + i] = factor * sums[i];
    __syncthreads();
    for (int i = threadIdx.x; i < OUTPUTS && start + i < count; i += 256)
      y[start + i] = (kept ? y[start + i] : 0) + samples[i];
  }), {NULL, NULL}};

static inline int offload_gpu_fir_prepare(void) { return offload_gpu_compile(&offload_gpu_fir_code, sizeof(float)); }

static inline const char *offload_gpu_open_fir(offload_call *call) {
  static offload_gpu_once once;
  (void)call;
  return offload_gpu_open(&once, offload_gpu_fir_prepare);
}

/* The arrays are real and imaginary parts. Of complex series, four real convolutions are added up. */
static inline int offload_gpu_fir_steps(offload_call *call, const float *const *x, const float *const *h,
                                        float *const *y, long n, long m, long first, long count) {
  offload_gpu_code *code = &offload_gpu_fir_code;
  offload_gpu_address series[2], taps[2], sums[2];
  const int parts = y[1] ? 2 : 1;
  double largest = 0, weight = 0, result = 0, own;
  for (int p = 0; p < parts; p++) {
    if (!offload_gpu_upload(p, x[p], (size_t)n * sizeof(float), &series[p]) ||
        !offload_gpu_upload(2 + p, h[p], (size_t)m * sizeof(float), &taps[p]) ||
        !offload_gpu_reserve(4 + p, (size_t)count * sizeof(float), &sums[p]) ||
        !offload_gpu_largest(code, series[p], n, &own))
      return 0;
    largest = own > largest ? own : largest;
    weight += offload_weight(call, h[p], m);
  }
  offload_in_range(call, largest);
  for (int p = 0; p < parts; p++) {
    for (int q = 0; q < parts; q++) {
      float kept = (float)q, factor = q && !p ? -1.0f : 1.0f;
      void *arguments[] = {&series[p ^ q], &taps[q], &sums[p], &n, &m, &first, &count, &kept, &factor};
      if (!offload_gpu_launch(code, sizeof(float), "convolve", offload_gpu_groups(count, 2304), arguments)) return 0;
    }
    if (!offload_gpu_largest(code, sums[p], count, &own)) return 0;
    result = own > result ? own : result;
  }
  if (!offload_is_fit(call) || !offload_is_precise(call, largest * weight, result)) return 0;
  for (int p = 0; p < parts; p++) offload_gpu_deliver(y[p], sums[p], (size_t)count * sizeof(float));
  return 1;
}

static inline int offload_gpu_fir(offload_call *call, const float *x_re, const float *x_im,
                                  const float *h_re, const float *h_im, float *y_re, float *y_im,
                                  long n, long m, long first, long count) {
  const float *x[] = {x_re, x_im}, *h[] = {h_re, h_im};
  float *y[] = {y_re, y_im};
  if (n < 1 || m < 1 || count < 1) return 0;
  return OFFLOAD_GPU_RUN(call, n < m ? offload_gpu_fir_steps(call, h, x, y, m, n, first, count)
                                     : offload_gpu_fir_steps(call, x, h, y, n, m, first, count));
}

#define offload_gpu_fir_real(...) OFFLOAD_FIR_VALID(offload_gpu_fir, __VA_ARGS__)
#define offload_gpu_fir_real_full(...) OFFLOAD_FIR_FULL(offload_gpu_fir, __VA_ARGS__)
#define offload_gpu_fir_complex(...) OFFLOAD_FIR_COMPLEX(offload_gpu_fir, __VA_ARGS__)
#define offload_gpu_fir_complex_full(...) OFFLOAD_FIR_COMPLEX_FULL(offload_gpu_fir, __VA_ARGS__)
#define offload_gpu_fir_valid offload_gpu_fir_real
#define offload_gpu_fir_full offload_gpu_fir_real_full
#define offload_gpu_fir_causal(...) OFFLOAD_FIR_CAUSAL(offload_gpu_fir, __VA_ARGS__)
#define offload_gpu_fir_carried(...) offload_fir_with_state(offload_gpu_fir, __VA_ARGS__)
