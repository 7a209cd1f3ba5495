/* kmeans: whether float32 holds all distances, and tells rounded centres apart. `largest` is
 * that of the points' features. */
static inline int offload_kmeans_is_fit(offload_call *call, double largest, const float *centres,
                                        long k, long features) {
  const double reach = largest + offload_largest(call, centres, k * features);
  if (reach * reach * (double)features >= OFFLOAD_LARGEST)
    return offload_decline(call, "its distances may be too large");
  for (long c = 0; c < k && call->is_rounded; c++) {
    for (long other = 0; other < c; other++) {
      double size = 0, gap = 0;
      for (long f = 0; f < features; f++) {
        const double own = centres[c * features + f], apart = own - centres[other * features + f];
        size += own * own;
        gap += apart * apart;
      }
      if (FLT_EPSILON * FLT_EPSILON * size > OFFLOAD_ERROR * OFFLOAD_ERROR * gap)
        return offload_decline(call, "its centres differ too little for float32");
    }
  }
  return offload_is_fit(call);
}

/* The labels alone. Points are padded with zeros, and cut into jobs. */
static inline int offload_kmeans_assign(offload_call *call, const float *x, const float *centres,
                                        uint32_t *labels, long n, long k, long features) {
  const long points = offload_room(call, "labels"), most = offload_room(call, "counts");
  const long width = offload_room(call, "x") / points, jobs = (n + points - 1) / points;
  if (k < 1) return 0;
  if (k > most || features > width)
    return offload_decline(call, "it exceeds the kernel's `centres` or `features`");
  if (!offload_kmeans_is_fit(call, offload_largest(call, x, n * features), centres, k, features)) return 0;
  float *padded = OFFLOAD_ARRAY(call, float, jobs * points * width);
  float *means = OFFLOAD_ARRAY(call, float, most * width);
  uint32_t *nearest = OFFLOAD_ARRAY(call, uint32_t, jobs * points);
  const size_t bytes = (size_t)features * sizeof *x;
  for (long i = 0; i < n; i++) memcpy(padded + i * width, x + i * features, bytes);
  for (long c = 0; c < k; c++) memcpy(means + c * width, centres + c * features, bytes);
  const long used = offload_least(n, points);
  const offload_argument given[] = {{"x", padded}, {"centres", means}, {"labels", nearest},
                                    {"n", &used},  {"k", &k},          {0, 0}};
  if (!offload_run(call, jobs, given)) return 0;
  memcpy(labels, nearest, (size_t)n * sizeof *labels);
  return 1;
}

/* Points from a list of each coordinate. Without `z`, they are in a plane. */
static inline const float *offload_points(offload_call *call, const float *x, const float *y,
                                          const float *z, long n) {
  const long features = z ? 3 : 2;
  const float *parts[] = {x, y, z};
  float *points = OFFLOAD_ARRAY(call, float, n * features);
  for (long f = 0; f < features; f++)
    for (long i = 0; i < n; i++) points[i * features + f] = parts[f][i];
  return points;
}

#define OFFLOAD_KMEANS_PLANE(assign, call, x, y, centre_x, centre_y, labels, n, k) \
  assign(call, offload_points(call, x, y, NULL, n), offload_points(call, centre_x, centre_y, NULL, k), labels, n, k, 2)
#define OFFLOAD_KMEANS_SPACE(assign, call, x, y, z, centre_x, centre_y, centre_z, labels, n, k) \
  assign(call, offload_points(call, x, y, z, n), offload_points(call, centre_x, centre_y, centre_z, k), labels, n, k, 3)

#define offload_kmeans_assign_plane(...) OFFLOAD_KMEANS_PLANE(offload_kmeans_assign, __VA_ARGS__)
#define offload_kmeans_assign_space(...) OFFLOAD_KMEANS_SPACE(offload_kmeans_assign, __VA_ARGS__)
