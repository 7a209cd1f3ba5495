/* fir: a complex series, whose imaginary part may be null, and the place of its first sample. */
typedef struct offload_series {
  const float *re, *im;
  long count, start;
} offload_series;

static inline int offload_is_zero(offload_series series, long at) {
  return series.re[at] == 0 && (!series.im || series.im[at] == 0);
}

/* Without the zeros at both ends. */
static inline offload_series offload_trimmed(const float *re, const float *im, long count) {
  offload_series series = {re, im, count, 0};
  while (series.count > 1 && offload_is_zero(series, series.count - 1)) series.count--;
  while (series.start + 1 < series.count && offload_is_zero(series, series.start)) series.start++;
  series.count -= series.start;
  return series;
}

static inline void offload_interleave(float *to, offload_series from, long first, long count) {
  for (long i = 0, at = from.start + first; i < count; i++, at++) {
    to[2 * i] = from.re[at];
    to[2 * i + 1] = from.im ? from.im[at] : 0;
  }
}

/* Outputs `first` to `first + count` of the full convolution. The shorter series serves as the taps.
 * The longer is cut into jobs, and too many taps into runs, whose results overlap and are added. */
static inline int offload_fir(offload_call *call, const float *x_re, const float *x_im,
                              const float *h_re, const float *h_im, float *y_re, float *y_im, long n,
                              long m, long first, long count) {
  if (n < 1 || m < 1) return 0;
  const offload_series both[] = {offload_trimmed(x_re, x_im, n), offload_trimmed(h_re, h_im, m)};
  const int is_exchanged = both[0].count < both[1].count;
  const offload_series series = both[is_exchanged], filter = both[!is_exchanged];
  const long length = offload_room(call, "x") / 2, taps = offload_room(call, "h") / 2;
  const long outputs = length + taps - 1, jobs = (series.count + length - 1) / length;
  float *x = OFFLOAD_ARRAY(call, float, 2 * jobs * length);
  float *h = OFFLOAD_ARRAY(call, float, 2 * jobs * taps);
  float *y = OFFLOAD_ARRAY(call, float, 2 * jobs * outputs);
  float *whole = OFFLOAD_ARRAY(call, float, 2 * filter.count);
  double *sums = OFFLOAD_ARRAY(call, double, 2 * count);
  offload_interleave(x, series, 0, series.count);
  offload_interleave(whole, filter, 0, filter.count);
  const double terms = offload_largest(call, x, 2 * series.count) *
                       offload_weight(call, whole, 2 * filter.count);
  if (!offload_is_fit(call)) return 0;
  for (long tap = 0; tap < filter.count; tap += taps) {
    const long used = offload_least(series.count, length);
    const long used_taps = offload_least(filter.count - tap, taps);
    for (long job = 0; job < jobs; job++)
      memcpy(h + 2 * job * taps, whole + 2 * tap, 2 * (size_t)used_taps * sizeof *h);
    const offload_argument given[] = {{"x", x},     {"h", h},          {"y", y},
                                      {"n", &used}, {"m", &used_taps}, {0, 0}};
    if (!offload_run(call, jobs, given)) return 0;
    for (long job = 0; job < jobs; job++) {
      const long start = series.start + filter.start + tap + job * length - first;
      for (long j = start < 0 ? -2 * start : 0; j < 2 * offload_least(outputs, count - start); j++)
        sums[2 * start + j] += y[2 * job * outputs + j];
    }
  }
  for (long i = 0; i < count; i++) {
    y_re[i] = (float)sums[2 * i];
    if (y_im) y_im[i] = (float)sums[2 * i + 1];
  }
  return offload_keeps_digits(call, terms, y_re, y_im, count);
}

/* The forms, for any target's function `fir` with the parameters of `offload_fir`. */
#define OFFLOAD_FIR_VALID(fir, call, x, h, y, n, m) fir(call, x, NULL, h, NULL, y, NULL, n, m, m - 1, n - m + 1)
#define OFFLOAD_FIR_FULL(fir, call, x, h, y, n, m) fir(call, x, NULL, h, NULL, y, NULL, n, m, 0, n + m - 1)
#define OFFLOAD_FIR_CAUSAL(fir, call, x, h, y, n, m) fir(call, x, NULL, h, NULL, y, NULL, n, m, 0, n)
#define OFFLOAD_FIR_COMPLEX(fir, call, x_re, x_im, h_re, h_im, y_re, y_im, n, m) \
  fir(call, x_re, x_im, h_re, h_im, y_re, y_im, n, m, m - 1, n - m + 1)
#define OFFLOAD_FIR_COMPLEX_FULL(fir, call, x_re, x_im, h_re, h_im, y_re, y_im, n, m) \
  fir(call, x_re, x_im, h_re, h_im, y_re, y_im, n, m, 0, n + m - 1)

/* The state is written last, since it may be the program's own. Any of its three shapes may be null. */
static inline int offload_fir_with_state(__typeof__(offload_fir) *fir, offload_call *call, const float *before,
                                         const float *x, const float *h, float *y, float *after, float *latest,
                                         float *line, long n, long m) {
  float *all = OFFLOAD_ARRAY(call, float, n + m - 1);
  memcpy(all, before, (size_t)(m - 1) * sizeof *x);
  memcpy(all + m - 1, x, (size_t)n * sizeof *x);
  if (!OFFLOAD_FIR_VALID(fir, call, all, h, y, (n + m - 1), m)) return 0;
  if (after) memcpy(after, all + n, (size_t)(m - 1) * sizeof *x);
  if (latest) memcpy(latest, all + n - 1, (size_t)m * sizeof *x);
  if (line) memcpy(line, all + n, (size_t)(m - 1) * sizeof *x);
  if (line) memcpy(line + m - 1, all + m - 1, (size_t)n * sizeof *x);
  return 1;
}

#define offload_fir_real(...) OFFLOAD_FIR_VALID(offload_fir, __VA_ARGS__)
#define offload_fir_real_full(...) OFFLOAD_FIR_FULL(offload_fir, __VA_ARGS__)
#define offload_fir_complex(...) OFFLOAD_FIR_COMPLEX(offload_fir, __VA_ARGS__)
#define offload_fir_complex_full(...) OFFLOAD_FIR_COMPLEX_FULL(offload_fir, __VA_ARGS__)
#define offload_fir_valid offload_fir_real
#define offload_fir_full offload_fir_real_full
#define offload_fir_causal(...) OFFLOAD_FIR_CAUSAL(offload_fir, __VA_ARGS__)
#define offload_fir_carried(...) offload_fir_with_state(offload_fir, __VA_ARGS__)
