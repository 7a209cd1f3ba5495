/* fft: wrappers for the calls of libraries. Each takes the block, the function and its arguments. */

enum { OFFLOAD_COMPLEX, OFFLOAD_FROM_REAL, OFFLOAD_TO_REAL, OFFLOAD_PLANS = 256 };

/* Rows lie one after another. Beside a real array, the last axis has size / 2 + 1 complex numbers. */
typedef struct offload_transform {
  int rank; /* 0 if the transform is not known */
  long sizes[3];
  int kind, sign;
  size_t precision; /* the bytes of a real number */
  double scale;
  const void *in;
  void *out;
} offload_transform;

static inline offload_transform offload_describe(int rank, long a, long b, long c, int kind, int sign,
                                                 size_t real, const void *in, void *out) {
  const offload_transform all = {rank <= 3 && a > 0 && b > 0 && c > 0 ? rank : 0, {a, b, c}, kind, sign, real, 1, in, out};
  return all;
}

#define OFFLOAD_AXES(rank, sizes) \
  (int)(rank), (rank) > 0 ? (long)(sizes)[0] : 0, (rank) > 1 ? (long)(sizes)[1] : 1, (rank) > 2 ? (long)(sizes)[2] : 1

static inline int offload_is_power_of_two(long n) { return n > 0 && !(n & (n - 1)); }

/* A library's plan does not say what it is for, so that is noted where it is made. */
struct offload_plans {
  char is_locked;
  unsigned oldest;
  const void *keys[OFFLOAD_PLANS];
  offload_transform all[OFFLOAD_PLANS];
};
__attribute__((weak)) struct offload_plans offload_known_plans;

static inline int offload_plan_place(const void *key) {
  int at = 0;
  while (at < OFFLOAD_PLANS && offload_known_plans.keys[at] != key) at++;
  return at;
}

static inline void offload_note_plan(const void *key, offload_transform transform) {
  struct offload_plans *plans = &offload_known_plans;
  offload_lock(&plans->is_locked);
  int at = offload_plan_place(key);
  if (at == OFFLOAD_PLANS && transform.rank) at = offload_plan_place(NULL);
  if (at == OFFLOAD_PLANS && transform.rank) at = (int)(plans->oldest++ % OFFLOAD_PLANS);
  if (at < OFFLOAD_PLANS && key) plans->keys[at] = transform.rank ? key : NULL, plans->all[at] = transform;
  offload_unlock(&plans->is_locked);
}

#define OFFLOAD_NO_TRANSFORM offload_describe(0, 0, 0, 0, 0, 0, 0, NULL, NULL)

static inline offload_transform offload_plan_of(const void *key) {
  offload_lock(&offload_known_plans.is_locked);
  const int at = key ? offload_plan_place(key) : OFFLOAD_PLANS;
  const offload_transform found = at < OFFLOAD_PLANS ? offload_known_plans.all[at] : OFFLOAD_NO_TRANSFORM;
  offload_unlock(&offload_known_plans.is_locked);
  return found;
}

static inline int offload_transform_is_fit(offload_call *call, const offload_transform *own) {
  if (!own->rank || (own->precision != sizeof(float) && own->precision != sizeof(double)))
    return offload_decline(call, "its plan, its layout or its type is none that the adapter knows");
  if (own->kind != OFFLOAD_COMPLEX && own->rank > 1 && own->in == own->out)
    return offload_decline(call, "its real rows are padded");
  return 1;
}

/* Whether the device has done `transform`. The call lasts to the end of the enclosing braces. */
#define OFFLOAD_TRANSFORM(block, transform)                        \
  OFFLOAD_CALL(block);                                             \
  ol_call.is_done = offload_begin(&ol_call, (transform).sizes, 3) && \
                    offload_transform_is_fit(&ol_call, &(transform)) && OFFLOAD_dft_described(&ol_call, &(transform))

#define OFFLOAD_PLANNED(making, transform) \
  OFFLOAD_ONCE(ol_plan, making);           \
  offload_note_plan(ol_plan, transform);   \
  ol_plan

#define offload_other_plan(block, f, ...) __extension__({ OFFLOAD_PLANNED(f(__VA_ARGS__), OFFLOAD_NO_TRANSFORM); })
#define offload_destroy_plan(block, f, plan) \
  __extension__({ OFFLOAD_ONCE(ol_plan, plan); offload_note_plan(ol_plan, OFFLOAD_NO_TRANSFORM); f(ol_plan); })

/* FFTW. Arrays that are null, as when a plan is only estimated, have no type: such a plan is not known. */
#ifdef __cplusplus
extern "C++" template <class T> inline size_t offload_element_bytes(T *) { return sizeof(T); }
extern "C++" inline size_t offload_element_bytes(void *) { return 0; }
extern "C++" inline size_t offload_element_bytes(decltype(nullptr)) { return 0; }
#define OFFLOAD_POINTER(name, value) auto name = offload_pointer(value)
extern "C++" template <class T> inline T *offload_pointer(T *given) { return given; }
extern "C++" inline decltype(nullptr) offload_pointer(decltype(nullptr)) { return nullptr; }
#else
#define offload_element_bytes(pointer) (__extension__ sizeof *(pointer))
#define OFFLOAD_POINTER(name, value) OFFLOAD_ONCE(name, 1 ? (value) : (void *)0)
#endif

#define OFFLOAD_FFTW(a, b, c, in, out, sign, rank, kind, making)                                   \
  __extension__({                                                                                  \
    const int ol_a = (int)(a), ol_b = (int)(b), ol_c = (int)(c);                                   \
    OFFLOAD_POINTER(ol_in, in);                                                                    \
    OFFLOAD_POINTER(ol_out, out);                                                                  \
    const int ol_sign = (sign);                                                                    \
    const size_t ol_real = offload_element_bytes(ol_in) / (kind == OFFLOAD_FROM_REAL ? 1 : 2);     \
    OFFLOAD_PLANNED(making, offload_describe(rank, ol_a, ol_b, ol_c, kind, ol_sign, ol_real, ol_in, ol_out)); \
  })
#define offload_fftw_1d(block, f, n, in, out, sign, flags) \
  OFFLOAD_FFTW(n, 1, 1, in, out, sign, 1, OFFLOAD_COMPLEX, f(ol_a, ol_in, ol_out, ol_sign, flags))
#define offload_fftw_2d(block, f, a, b, in, out, sign, flags) \
  OFFLOAD_FFTW(a, b, 1, in, out, sign, 2, OFFLOAD_COMPLEX, f(ol_a, ol_b, ol_in, ol_out, ol_sign, flags))
#define offload_fftw_3d(block, f, a, b, c, in, out, sign, flags) \
  OFFLOAD_FFTW(a, b, c, in, out, sign, 3, OFFLOAD_COMPLEX, f(ol_a, ol_b, ol_c, ol_in, ol_out, ol_sign, flags))
#define offload_fftw_any(block, f, rank, sizes, in, out, sign, flags)                              \
  __extension__({                                                                                  \
    const int ol_rank = (rank), *const ol_axes = (sizes);                                          \
    OFFLOAD_FFTW(ol_rank > 0 ? ol_axes[0] : 0, ol_rank > 1 ? ol_axes[1] : 1, ol_rank > 2 ? ol_axes[2] : 1, in, out, \
                 sign, ol_rank, OFFLOAD_COMPLEX, f(ol_rank, ol_axes, ol_in, ol_out, ol_sign, flags)); \
  })
#define offload_fftw_from_real_1d(block, f, n, in, out, flags) \
  OFFLOAD_FFTW(n, 1, 1, in, out, -1, 1, OFFLOAD_FROM_REAL, f(ol_a, ol_in, ol_out, flags))
#define offload_fftw_from_real_2d(block, f, a, b, in, out, flags) \
  OFFLOAD_FFTW(a, b, 1, in, out, -1, 2, OFFLOAD_FROM_REAL, f(ol_a, ol_b, ol_in, ol_out, flags))
#define offload_fftw_to_real_1d(block, f, n, in, out, flags) \
  OFFLOAD_FFTW(n, 1, 1, in, out, 1, 1, OFFLOAD_TO_REAL, f(ol_a, ol_in, ol_out, flags))
#define offload_fftw_to_real_2d(block, f, a, b, in, out, flags) \
  OFFLOAD_FFTW(a, b, 1, in, out, 1, 2, OFFLOAD_TO_REAL, f(ol_a, ol_b, ol_in, ol_out, flags))

/* FFTW's returns nothing, and liquid-dsp's returns 0. */
#define offload_execute(block, f, plan)                                        \
  __extension__({                                                              \
    OFFLOAD_ONCE(ol_plan, plan);                                               \
    const offload_transform ol_own = offload_plan_of(ol_plan);                 \
    OFFLOAD_TRANSFORM(block, ol_own);                                          \
    ol_call.is_done ? (__typeof__(f(ol_plan)))0 : f(ol_plan);                  \
  })

#define OFFLOAD_EXECUTE_ON(block, f, plan, from, to, amending) \
  __extension__({                                              \
    OFFLOAD_ONCE(ol_plan, plan);                               \
    OFFLOAD_ONCE(ol_in, from);                                 \
    OFFLOAD_ONCE(ol_out, to);                                  \
    offload_transform ol_own = offload_plan_of(ol_plan);       \
    ol_own.in = ol_in, ol_own.out = ol_out;                    \
    amending;                                                  \
    OFFLOAD_TRANSFORM(block, ol_own);                          \
    if (!ol_call.is_done) f(ol_plan, ol_in, ol_out);           \
  })
#define offload_execute_on(block, f, plan, in, out) OFFLOAD_EXECUTE_ON(block, f, plan, in, out, (void)0)

/* KISS FFT, unless it is built for fixed-point numbers. */
#define offload_kiss_alloc(block, f, n, is_inverse, memory, bytes)                                 \
  __extension__({                                                                                  \
    const int ol_n = (int)(n), ol_is_inverse = (is_inverse);                                       \
    OFFLOAD_PLANNED(f(ol_n, ol_is_inverse, memory, bytes),                                         \
                    offload_describe(1, ol_n, 1, 1, OFFLOAD_COMPLEX, ol_is_inverse ? 1 : -1, 0, NULL, NULL)); \
  })
#define offload_kiss_alloc_nd(block, f, sizes, rank, is_inverse, memory, bytes)                    \
  __extension__({                                                                                  \
    const int *const ol_axes = (sizes), ol_rank = (rank), ol_is_inverse = (is_inverse);            \
    OFFLOAD_PLANNED(f(ol_axes, ol_rank, ol_is_inverse, memory, bytes),                             \
                    offload_describe(OFFLOAD_AXES(ol_rank, ol_axes), OFFLOAD_COMPLEX, ol_is_inverse ? 1 : -1, 0, NULL, NULL)); \
  })
#define OFFLOAD_KISS(own_kind, is_allowed)                                                     \
  ol_own.kind = own_kind, ol_own.precision = (is_allowed) && (kiss_fft_scalar)0.5 > 0 ? sizeof(kiss_fft_scalar) : 0
#define offload_kiss(block, f, plan, in, out) OFFLOAD_EXECUTE_ON(block, f, plan, in, out, OFFLOAD_KISS(OFFLOAD_COMPLEX, 1))
#define offload_kiss_real(block, f, plan, in, out) \
  OFFLOAD_EXECUTE_ON(block, f, plan, in, out, OFFLOAD_KISS(OFFLOAD_FROM_REAL, ol_own.sign < 0))
#define offload_kiss_to_real(block, f, plan, in, out) \
  OFFLOAD_EXECUTE_ON(block, f, plan, in, out, OFFLOAD_KISS(OFFLOAD_TO_REAL, ol_own.sign > 0))

/* liquid-dsp, whose forward direction is +1. */
#define offload_liquid_plan(block, f, n, in, out, direction, flags) \
  OFFLOAD_FFTW(n, 1, 1, in, out, -(direction), ol_sign * ol_sign == 1, OFFLOAD_COMPLEX, f(ol_a, ol_in, ol_out, -ol_sign, flags))
#define offload_liquid_run(block, f, n, from, to, direction, flags)                                \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_n, n); OFFLOAD_ONCE(ol_in, from); OFFLOAD_ONCE(ol_out, to);                    \
    const int ol_way = (direction), ol_flags = (flags);                                            \
    const offload_transform ol_own = offload_describe(ol_way * ol_way == 1, (long)ol_n, 1, 1, OFFLOAD_COMPLEX, \
                                                      -ol_way, sizeof *ol_in / 2, ol_in, ol_out);  \
    OFFLOAD_TRANSFORM(block, ol_own);                                                              \
    ol_call.is_done ? 0 : f(ol_n, ol_in, ol_out, ol_way, ol_flags);                                \
  })

/* Numerical Recipes in C, whose arrays start at 1. */
#define OFFLOAD_RECIPE(block, axes, original)                                                      \
  offload_transform ol_own = offload_describe(axes, OFFLOAD_COMPLEX, ol_sign, sizeof *ol_data, ol_data + 1, ol_data + 1); \
  if (ol_sign * ol_sign != 1 || !offload_is_power_of_two(ol_own.sizes[0] * ol_own.sizes[1] * ol_own.sizes[2])) \
    ol_own.rank = 0;                                                                               \
  OFFLOAD_TRANSFORM(block, ol_own);                                                                \
  if (!ol_call.is_done) original
#define offload_four1(block, f, data, n, sign)                                                     \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_data, data); OFFLOAD_ONCE(ol_n, n);                                            \
    const int ol_sign = (sign);                                                                    \
    const long ol_axes[] = {(long)ol_n, 1, 1};                                                     \
    OFFLOAD_RECIPE(block, OFFLOAD_AXES(1, ol_axes), f(ol_data, ol_n, ol_sign));                    \
  })
#define offload_fourn(block, f, data, sizes, rank, sign)                                           \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_data, data); OFFLOAD_ONCE(ol_axes, sizes);                                     \
    const int ol_rank = (rank), ol_sign = (sign);                                                  \
    OFFLOAD_RECIPE(block, OFFLOAD_AXES(ol_rank, ol_axes + 1), f(ol_data, ol_axes, ol_rank, ol_sign)); \
  })

/* GSL. Its inverse is the backward transform over the size. */
#define OFFLOAD_GSL(block, data, stride, n, sign, is_scaled, is_allowed, original)                 \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_data, data);                                                                   \
    const size_t ol_stride = (size_t)(stride), ol_n = (size_t)(n);                                 \
    offload_transform ol_own = offload_describe(ol_stride == 1 && (is_allowed), (long)ol_n, 1, 1,  \
                                                OFFLOAD_COMPLEX, sign, sizeof *ol_data, ol_data, ol_data); \
    if (is_scaled) ol_own.scale /= (double)ol_n;                                                   \
    OFFLOAD_TRANSFORM(block, ol_own);                                                              \
    ol_call.is_done ? 0 : original;                                                                \
  })
#define OFFLOAD_GSL_RADIX2(block, f, data, stride, n, sign, is_scaled) \
  OFFLOAD_GSL(block, data, stride, n, sign, is_scaled, offload_is_power_of_two((long)ol_n), f(ol_data, ol_stride, ol_n))
#define OFFLOAD_GSL_MIXED(block, f, data, stride, count, table, work, sign, is_scaled)             \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_table, table); OFFLOAD_ONCE(ol_work, work);                                    \
    OFFLOAD_GSL(block, data, stride, count, sign, is_scaled, ol_table->n == ol_n && ol_work->n == ol_n, \
                f(ol_data, ol_stride, ol_n, ol_table, ol_work));                                   \
  })
#define offload_gsl_radix2_forward(block, f, data, stride, n) OFFLOAD_GSL_RADIX2(block, f, data, stride, n, -1, 0)
#define offload_gsl_radix2_backward(block, f, data, stride, n) OFFLOAD_GSL_RADIX2(block, f, data, stride, n, 1, 0)
#define offload_gsl_radix2_inverse(block, f, data, stride, n) OFFLOAD_GSL_RADIX2(block, f, data, stride, n, 1, 1)
#define offload_gsl_forward(block, f, data, stride, n, table, work) OFFLOAD_GSL_MIXED(block, f, data, stride, n, table, work, -1, 0)
#define offload_gsl_backward(block, f, data, stride, n, table, work) OFFLOAD_GSL_MIXED(block, f, data, stride, n, table, work, 1, 0)
#define offload_gsl_inverse(block, f, data, stride, n, table, work) OFFLOAD_GSL_MIXED(block, f, data, stride, n, table, work, 1, 1)

/* CMSIS-DSP, where it puts the results in order. */
#define offload_cmsis_cfft(block, f, plan, data, is_inverse, is_ordered)                           \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_plan, plan); OFFLOAD_ONCE(ol_data, data);                                      \
    const uint8_t ol_is_inverse = (is_inverse), ol_is_ordered = (is_ordered);                      \
    offload_transform ol_own = offload_describe(ol_is_ordered != 0, ol_plan->fftLen, 1, 1, OFFLOAD_COMPLEX, \
                                                ol_is_inverse == 1 ? 1 : -1, sizeof *ol_data, ol_data, ol_data); \
    if (ol_is_inverse == 1) ol_own.scale /= ol_plan->fftLen;                                       \
    OFFLOAD_TRANSFORM(block, ol_own);                                                              \
    if (!ol_call.is_done) f(ol_plan, ol_data, ol_is_inverse, ol_is_ordered);                       \
  })
