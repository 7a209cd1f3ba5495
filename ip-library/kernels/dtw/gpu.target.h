#include "gpu.h"

/* dtw on a GPU. The table is cut into tiles of 256 by 256, and one launch does a diagonal of them. In
 * a tile, each thread has a row and runs one column behind the thread above. Only the last row and
 * column of each tile are kept, in `top` and `side`, with the cell before its corner. */
static offload_gpu_code offload_gpu_dtw_code = {OFFLOAD_GPU_LARGEST_SOURCE OFFLOAD_GPU_SOURCE(
  extern "C" __global__ void warp(const float *a, const float *b, float *top, float *side, float *corners,
                                  long n, long m, long diagonal, long first, int is_squared) {
    __shared__ float samples[256], above[256], passed[2][256];
    const float far = 3e38f;
    const long tile = first + blockIdx.x, row = tile * 256 + threadIdx.x, start = (diagonal - tile) * 256;
    const int t = threadIdx.x, width = m - start < 256 ? m - start : 256;
    const int height = n - tile * 256 < 256 ? n - tile * 256 : 256;
    const float own = t < height ? a[row] : 0;
    float left = start && t < height ? side[row] : far, before = row || start ? far : 0;
    if (start && row && t < height) before = t ? side[row - 1] : corners[tile];
    if (t < width) samples[t] = b[start + t], above[t] = tile ? top[start + t] : far;
    __syncthreads();
    if (t == 0) corners[tile] = above[width - 1];
    for (int step = 0; step < width + height - 1; step++) {
      const int column = step - t;
      if (t < height && column >= 0 && column < width) {
        const float up = t ? passed[~step & 1][t - 1] : above[column], gap = own - samples[column];
        left = (is_squared ? gap * gap : fabsf(gap)) + fminf(fminf(left, before), up);
        before = up;
        passed[step & 1][t] = left;
        if (t == height - 1) top[start + column] = left;
      }
      __syncthreads();
    }
    if (t < height) side[row] = left;
  }), {NULL, NULL}};

static inline int offload_gpu_dtw_prepare(void) { return offload_gpu_compile(&offload_gpu_dtw_code, sizeof(float)); }

static inline const char *offload_gpu_open_dtw(offload_call *call) {
  static offload_gpu_once once;
  (void)call;
  return offload_gpu_open(&once, offload_gpu_dtw_prepare);
}

static inline int offload_gpu_dtw_steps(offload_call *call, const float *a, const float *b, long n, long m,
                                        int is_squared, double *result) {
  offload_gpu_code *code = &offload_gpu_dtw_code;
  const long rows = offload_gpu_groups(n, 256), columns = offload_gpu_groups(m, 256);
  const size_t real = sizeof(float);
  offload_gpu_address series[2], top, side, corners;
  double largest[2];
  float distance;
  if (!offload_gpu_upload(0, a, (size_t)n * real, &series[0]) || !offload_gpu_upload(1, b, (size_t)m * real, &series[1]) ||
      !offload_gpu_reserve(2, (size_t)m * real, &top) || !offload_gpu_reserve(3, (size_t)n * real, &side) ||
      !offload_gpu_reserve(4, (size_t)rows * real, &corners) || !offload_gpu_largest(code, series[0], n, &largest[0]) ||
      !offload_gpu_largest(code, series[1], m, &largest[1]))
    return 0;
  for (long diagonal = 0; diagonal < rows + columns - 1; diagonal++) {
    long first = diagonal < columns ? 0 : diagonal - columns + 1;
    void *arguments[] = {&series[0], &series[1], &top, &side, &corners, &n, &m, &diagonal, &first, &is_squared};
    if (!offload_gpu_launch(code, real, "warp", offload_least(diagonal + 1, rows) - first, arguments)) return 0;
  }
  if (!OFFLOAD_CU(cuMemcpyDtoH_v2, &distance, side + (size_t)(n - 1) * real, real)) return 0;
  *result = distance;
  return offload_dtw_is_fit(call, offload_in_range(call, largest[largest[1] > largest[0]]), n + m, is_squared, distance);
}

static inline int offload_gpu_dtw(offload_call *call, const float *a, const float *b, long n, long m,
                                  int is_squared, double *result) {
  return n > 0 && m > 0 && OFFLOAD_GPU_RUN(call, offload_gpu_dtw_steps(call, a, b, n, m, is_squared, result));
}

#define offload_gpu_dtw_squared(call, a, b, n, m, result) offload_gpu_dtw(call, a, b, n, m, 1, result)
#define offload_gpu_dtw_absolute(call, a, b, n, m, result) offload_gpu_dtw(call, a, b, n, m, 0, result)
#define offload_gpu_dtw_euclidean(call, a, b, n, m, result) \
  (offload_gpu_dtw(call, a, b, n, m, 1, result) && (*(result) = sqrt(*(result)), 1))
#define offload_gpu_dtw_squared_bordered offload_gpu_dtw_squared
#define offload_gpu_dtw_absolute_bordered offload_gpu_dtw_absolute
