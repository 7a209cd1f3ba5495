#include "gpu.h"

/* kmeans on a GPU. A thread has one point, and keeps its distances to 32 centres in registers while
 * tiles of 32 features pass through shared memory. It rounds each difference, square and sum in turn,
 * as a plain loop in float does, and so breaks near ties in the same way: one other label can send the
 * later steps to other centres. */
static offload_gpu_code offload_gpu_kmeans_code = {OFFLOAD_GPU_LARGEST_SOURCE OFFLOAD_GPU_SOURCE(
  enum { TILE = 32 };
  extern "C" __global__ void nearest(const float *x, const float *centres, unsigned *labels, long n,
                                     long k, long features) {
    __shared__ float points[256][TILE + 1], means[TILE][TILE + 4];
    const long start = blockIdx.x * 256L;
    float least = 3.4e38f;
    unsigned label = 0;
    for (long first = 0; first < k; first += TILE) {
      float distances[TILE] = {0};
      for (long done = 0; done < features; done += TILE) {
        const int used = features - done < TILE ? features - done : TILE;
        for (int i = threadIdx.x; i < 256 * used && (first == 0 || features > TILE); i += 256)
          points[i / used][i % used] = start + i / used < n ? x[(start + i / used) * features + done + i % used] : 0;
        for (int i = threadIdx.x; i < TILE * used; i += 256)
          means[i % used][i / used] = first + i / used < k ? centres[(first + i / used) * features + done + i % used] : 0;
        __syncthreads();
        for (int f = 0; f < used; f++) {
          const float own = points[threadIdx.x][f];
          for (int c = 0; c < TILE; c++) distances[c] += __fmul_rn(own - means[f][c], own - means[f][c]);
        }
        __syncthreads();
      }
      for (int c = 0; c < TILE; c++)
        if (first + c < k && distances[c] < least) least = distances[c], label = first + c;
    }
    if (start + threadIdx.x < n) labels[start + threadIdx.x] = label;
  }), {NULL, NULL}};

static inline int offload_gpu_kmeans_prepare(void) {
  return offload_gpu_compile(&offload_gpu_kmeans_code, sizeof(float));
}

static inline const char *offload_gpu_open_kmeans(offload_call *call) {
  static offload_gpu_once once;
  (void)call;
  return offload_gpu_open(&once, offload_gpu_kmeans_prepare);
}

static inline int offload_gpu_kmeans_assign(offload_call *call, const float *x, const float *centres,
                                            uint32_t *labels, long n, long k, long features) {
  offload_gpu_code *code = &offload_gpu_kmeans_code;
  offload_gpu_address points, means, nearest;
  void *arguments[] = {&points, &means, &nearest, &n, &k, &features};
  double of_points, of_centres;
  return OFFLOAD_GPU_RUN(
      call, offload_gpu_upload(0, x, (size_t)(n * features) * sizeof *x, &points) &&
                offload_gpu_upload(1, centres, (size_t)(k * features) * sizeof *x, &means) &&
                offload_gpu_reserve(2, (size_t)n * sizeof *labels, &nearest) &&
                offload_gpu_launch(code, sizeof *x, "nearest", offload_gpu_groups(n, 256), arguments) &&
                offload_gpu_largest(code, points, n * features, &of_points) &&
                offload_gpu_largest(code, means, k * features, &of_centres) &&
                offload_kmeans_is_fit(call, offload_in_range(call, of_points), centres, k, features) &&
                offload_gpu_deliver(labels, nearest, (size_t)n * sizeof *labels));
}

#define offload_gpu_kmeans_assign_plane(...) OFFLOAD_KMEANS_PLANE(offload_gpu_kmeans_assign, __VA_ARGS__)
#define offload_gpu_kmeans_assign_space(...) OFFLOAD_KMEANS_SPACE(offload_gpu_kmeans_assign, __VA_ARGS__)
