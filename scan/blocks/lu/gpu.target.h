#include "gpu.h"

/* lu on a GPU, by cuSOLVER, in the program's own precision.
 *
 * cuSOLVER wants columns, and takes the largest pivot. So the matrix is turned on the GPU, with each
 * row multiplied by its weight, and the factors are turned back with the weights taken out again. */
#define OFFLOAD_GPU_CUSOLVER(F)                                                    \
  F(cusolverDnCreate, (void **))                                                   \
  F(cusolverDnSgetrf_bufferSize, (void *, int, int, void *, int, int *))           \
  F(cusolverDnDgetrf_bufferSize, (void *, int, int, void *, int, int *))           \
  F(cusolverDnSgetrf, (void *, int, int, void *, int, void *, void *, void *))     \
  F(cusolverDnDgetrf, (void *, int, int, void *, int, void *, void *, void *))

static struct {
  struct { OFFLOAD_GPU_CUSOLVER(OFFLOAD_GPU_MEMBER) } cusolver;
  void *handle;
} offload_gpu_lu_library;

static offload_gpu_code offload_gpu_lu_code = {OFFLOAD_GPU_SOURCE(
  /* One block for each row. `firsts` gets how good a pivot the row's first element is. */
  extern "C" __global__ void weigh(const real *a, long columns, int is_scaled, real *weights, real *firsts) {
    __shared__ real all[256];
    const real *row = a + blockIdx.x * columns;
    real largest = 0;
    for (long j = threadIdx.x; j < columns && is_scaled; j += 256) largest = fmax(largest, fabs(row[j]));
    all[threadIdx.x] = largest;
    for (int half = 128; half; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) all[threadIdx.x] = fmax(all[threadIdx.x], all[threadIdx.x + half]);
    }
    if (threadIdx.x) return;
    weights[blockIdx.x] = is_scaled ? 1 / all[0] : 1;
    firsts[blockIdx.x] = weights[blockIdx.x] * fabs(row[0]);
  }

  /* The last of the best first pivots gets twice its weight. That row is out of all later choices. */
  extern "C" __global__ void favour_last(const real *firsts, long rows, real *weights) {
    __shared__ long all[256];
    long best = 0;
    for (long i = threadIdx.x; i < rows; i += 256) best = firsts[i] >= firsts[best] ? i : best;
    all[threadIdx.x] = best;
    __syncthreads();
    if (threadIdx.x) return;
    for (int t = 1; t < 256; t++)
      if (firsts[all[t]] > firsts[best] || (firsts[all[t]] == firsts[best] && all[t] > best)) best = all[t];
    weights[best] *= 2;
  }

  /* `from` has `lines` of `width`. Without `order` its lines are rows of the matrix, and with it they
   * are columns of the factors. */
  extern "C" __global__ void turn(const real *from, real *to, long lines, long width, const real *weights,
                                  const int *order, int is_upper_unit, int *is_lost) {
    __shared__ real tile[32][33];
    const long across = (width + 31) / 32, line = blockIdx.x / across * 32, start = blockIdx.x % across * 32;
    const int x = threadIdx.x % 32;
    for (int y = threadIdx.x / 32; y < 32 && line + y < lines && start + x < width; y += 8) {
      const long i = order ? start + x : line + y, j = order ? line + y : start + x;
      real value = from[(line + y) * width + start + x];
      if (order && is_upper_unit && i != j) value = i > j ? value * from[j * width + j] : value / from[i * width + i];
      if (weights && !order) value *= weights[i];
      if (weights && order && (i >= j || !is_upper_unit)) value /= weights[order[i]];
      if (weights && order && i > j && !is_upper_unit) value *= weights[order[j]];
      if (!(value - value == 0)) *is_lost = 1;
      tile[y][x] = value;
    }
    __syncthreads();
    for (int y = threadIdx.x / 32; y < 32 && start + y < width && line + x < lines; y += 8)
      to[(start + y) * lines + line + x] = tile[x][y];
  }), {NULL, NULL}};

#define OFFLOAD_CUSOLVER(name, ...) OFFLOAD_GPU(offload_gpu_lu_library.cusolver, name, __VA_ARGS__)

static inline int offload_gpu_lu_prepare(void) {
  return OFFLOAD_GPU_LINK("libcusolver", 12, 11, OFFLOAD_GPU_CUSOLVER, offload_gpu_lu_library.cusolver) &&
         OFFLOAD_CUSOLVER(cusolverDnCreate, &offload_gpu_lu_library.handle);
}

static inline const char *offload_gpu_open_lu(offload_call *call) {
  static offload_gpu_once once;
  (void)call;
  return offload_gpu_open(&once, offload_gpu_lu_prepare);
}

/* `numbers` is on the GPU: cuSOLVER's status, a flag of ours, and the pivots. */
static inline int offload_gpu_lu_factor(const offload_factoring *own, offload_gpu_address a, offload_gpu_address numbers) {
  void *handle = offload_gpu_lu_library.handle, *matrix = OFFLOAD_GPU_POINTER(a), *status = OFFLOAD_GPU_POINTER(numbers);
  void *pivots = own->pivoting ? OFFLOAD_GPU_POINTER(numbers + 2 * sizeof(int)) : NULL;
  const int rows = (int)own->sizes[0], columns = (int)own->sizes[1], is_double = own->real == sizeof(double);
  offload_gpu_address work;
  int count = 0;
  return (is_double ? OFFLOAD_CUSOLVER(cusolverDnDgetrf_bufferSize, handle, rows, columns, matrix, rows, &count)
                    : OFFLOAD_CUSOLVER(cusolverDnSgetrf_bufferSize, handle, rows, columns, matrix, rows, &count)) &&
         offload_gpu_reserve(2, ((size_t)count + 1) * own->real, &work) &&
         (is_double ? OFFLOAD_CUSOLVER(cusolverDnDgetrf, handle, rows, columns, matrix, rows, OFFLOAD_GPU_POINTER(work), pivots, status)
                    : OFFLOAD_CUSOLVER(cusolverDnSgetrf, handle, rows, columns, matrix, rows, OFFLOAD_GPU_POINTER(work), pivots, status));
}

static inline void offload_lu_order(const int *swaps, long steps, int *order, long rows) {
  for (long i = 0; i < rows; i++) order[i] = (int)i;
  for (long k = 0; k < steps; k++) {
    const int kept = order[k];
    order[k] = order[swaps[k]];
    order[swaps[k]] = kept;
  }
}

static inline int offload_gpu_lu_steps(offload_call *call, const offload_factoring *own) {
  offload_gpu_code *code = &offload_gpu_lu_code;
  long rows = own->sizes[0], columns = own->sizes[1];
  const long steps = offload_least(rows, columns), width = own->sizes[own->is_by_rows];
  const long tiles = offload_gpu_groups(rows, 32) * offload_gpu_groups(columns, 32);
  /* Lines without a gap between them are copied as one. */
  const long pieces = own->stride == width ? 1 : rows * columns / width;
  const size_t real = own->real, bytes = (size_t)(rows * columns) * real, piece = bytes / (size_t)pieces;
  int *found = OFFLOAD_ARRAY(call, int, 2 + steps), *rows_in_order = OFFLOAD_ARRAY(call, int, rows);
  int is_scaled = own->pivoting == 2, is_upper_unit = own->is_upper_unit;
  offload_gpu_address given, a, numbers, weights = 0, firsts, order = 0, is_lost;
  void *weighing[] = {&given, &columns, &is_scaled, &weights, &firsts}, *favouring[] = {&firsts, &rows, &weights};
  void *there[] = {&given, &a, &rows, &columns, &weights, &order, &is_upper_unit, &is_lost};
  void *back[] = {&a, &given, &columns, &rows, &weights, &order, &is_upper_unit, &is_lost};

  if (!offload_gpu_reserve(0, bytes, &given) || !offload_gpu_reserve(own->is_by_rows, bytes, &a) ||
      !offload_gpu_zeros(3, (size_t)(2 + steps) * sizeof(int), &numbers))
    return 0;
  is_lost = numbers + sizeof(int);
  for (long i = 0; i < pieces; i++)
    if (!OFFLOAD_CU(cuMemcpyHtoD_v2, given + (size_t)i * piece, (const char *)own->in + (size_t)(i * own->stride) * real, piece))
      return 0;
  if (own->pivoting && (is_scaled || own->takes_last) &&
      !(offload_gpu_reserve(4, (size_t)rows * real, &weights) && offload_gpu_reserve(5, (size_t)rows * real, &firsts) &&
        offload_gpu_launch(code, real, "weigh", rows, weighing) &&
        (!own->takes_last || offload_gpu_launch(code, real, "favour_last", 1, favouring))))
    return 0;
  if ((own->is_by_rows && !offload_gpu_launch(code, real, "turn", tiles, there)) || !offload_gpu_lu_factor(own, a, numbers) ||
      !OFFLOAD_CU(cuMemcpyDtoH_v2, found, numbers, (size_t)(2 + steps) * sizeof(int)))
    return 0;
  if (found[0] || found[1]) return offload_gpu_fail("its matrix is singular, or not finite");
  for (long k = 0; k < steps; k++) own->swaps[k] = own->pivoting ? found[2 + k] - 1 : (int)k;
  if (own->is_by_rows) {
    offload_lu_order(own->swaps, steps, rows_in_order, rows);
    if (!offload_gpu_upload(6, rows_in_order, (size_t)rows * sizeof(int), &order) ||
        !offload_gpu_launch(code, real, "turn", tiles, back) || !OFFLOAD_CU(cuMemcpyDtoH_v2, found, is_lost, sizeof(int)))
      return 0;
    if (found[0]) return offload_gpu_fail("its matrix is singular, or not finite");
  }
  for (long i = 0; i < pieces; i++)
    offload_gpu_deliver((char *)own->out + (size_t)(i * own->stride) * real, given + (size_t)i * piece, piece);
  return 1;
}

static inline int offload_gpu_lu_described(offload_call *call, const offload_factoring *own) {
  if (own->real > sizeof(double) || (double)own->sizes[0] * (double)own->sizes[1] > INT32_MAX)
    return offload_decline(call, "it is too large or too precise for cuSOLVER");
  return OFFLOAD_GPU_RUN(call, offload_gpu_lu_steps(call, own));
}

/* One triangle of the factors, with zeros in the other. */
static inline void offload_lu_triangle(char *to, const char *factors, size_t real, long n, int is_upper, int is_unit) {
  const float one = 1;
  const double wide_one = 1;
  for (long i = 0; i < n; i++) {
    const size_t row = (size_t)(i * n) * real, start = is_upper ? (size_t)i * real : 0;
    memset(to + row, 0, (size_t)n * real);
    memcpy(to + row + start, factors + row + start, (size_t)(is_upper ? n - i : i + 1) * real);
    if (is_unit) memcpy(to + row + (size_t)i * real, real == sizeof one ? (const void *)&one : (const void *)&wide_one, real);
  }
}

/* Any of the outputs may be null. */
static inline int offload_gpu_lu_of(offload_call *call, size_t real, const void *a, void *factors, void *lower,
                                    void *upper, int *order, int *swaps, int *early_swaps, int *parity,
                                    int *exchanges, long n, int pivoting, int takes_last, int is_upper_unit) {
  offload_factoring own = {{n, n}, n, 1, real, a, factors ? factors : offload_buffer(call, n * n, real),
                           swaps ? swaps : OFFLOAD_ARRAY(call, int, n), pivoting, takes_last, is_upper_unit};
  int count = 0;
  if (!offload_gpu_lu_described(call, &own)) return 0;
  for (long k = 0; k < n; k++) count += own.swaps[k] != k;
  if (lower) offload_lu_triangle((char *)lower, (const char *)own.out, real, n, 0, !is_upper_unit);
  if (upper) offload_lu_triangle((char *)upper, (const char *)own.out, real, n, 1, is_upper_unit);
  if (order) offload_lu_order(own.swaps, n, order, n);
  if (early_swaps) memcpy(early_swaps, own.swaps, (size_t)(n - 1) * sizeof *swaps);
  if (parity) *parity = count % 2 ? -1 : 1;
  if (exchanges) *exchanges = count;
  return 1;
}

#define offload_gpu_lu(call, a, ...) offload_gpu_lu_of(call, sizeof *(a), a, __VA_ARGS__)
