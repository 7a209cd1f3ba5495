/* dtw: whether float32 holds `sum`, the cost of at most `steps` steps, and its digits. */
static inline int offload_dtw_is_fit(offload_call *call, double largest, long steps, int is_squared,
                                     double sum) {
  if (!(sum < OFFLOAD_LARGEST)) return offload_decline(call, "its distance is too large");
  /* The squares of the distance, and of what rounding the samples may add to it. */
  const double distance = is_squared ? sum : sum * sum, step = FLT_EPSILON * largest;
  const double error = step * step * (double)steps * (is_squared ? 1 : (double)steps);
  if (call->is_rounded && error > OFFLOAD_ERROR * OFFLOAD_ERROR * distance)
    return offload_decline(call, "its series differ too little for float32");
  return offload_is_fit(call);
}

/* The kernel's own result, which for `metric: squared` is a root. */
static inline int offload_dtw(offload_call *call, const float *a, const float *b, long n, long m,
                              int is_root, double *result) {
  const long length = offload_room(call, "a");
  if (n < 1 || m < 1) return 0;
  if (n > length || m > length)
    return offload_decline(call, "a series is longer than the kernel's `length`");
  float *padded = OFFLOAD_ARRAY(call, float, 2 * length), distance = 0;
  memcpy(padded, a, (size_t)n * sizeof *a);
  memcpy(padded + length, b, (size_t)m * sizeof *b);
  const double largest = offload_largest(call, padded, 2 * length);
  const offload_argument given[] = {{"a", padded}, {"b", padded + length}, {"distance", &distance},
                                    {"n", &n},     {"m", &m},              {0, 0}};
  if (!offload_is_fit(call) || !offload_run(call, 1, given)) return 0;
  *result = distance;
  return offload_dtw_is_fit(call, largest, n + m, is_root, is_root ? *result * *result : *result);
}

static inline int offload_dtw_squared(offload_call *call, const float *a, const float *b, long n,
                                      long m, double *result) {
  const int is_done = offload_dtw(call, a, b, n, m, 1, result);
  *result *= *result;
  return is_done;
}

#define offload_dtw_absolute(call, a, b, n, m, result) offload_dtw(call, a, b, n, m, 0, result)
#define offload_dtw_euclidean(call, a, b, n, m, result) offload_dtw(call, a, b, n, m, 1, result)
#define offload_dtw_squared_bordered offload_dtw_squared
#define offload_dtw_absolute_bordered offload_dtw_absolute
