/* lu: wrappers for the calls of libraries. Each takes the block, the function and its arguments. */

/* The last three are as in reference.c. A target declines a singular matrix, and then changes nothing. */
typedef struct offload_factoring {
  long sizes[2], stride; /* rows and columns, and the elements from one line in memory to the next */
  int is_by_rows;
  size_t real; /* the bytes of an element */
  const void *in;
  void *out;
  int *swaps; /* from 0, one for each step */
  int pivoting, takes_last, is_upper_unit;
} offload_factoring;

static inline int offload_factoring_is_fit(offload_call *call, offload_factoring *own) {
  if (own->sizes[0] < 1 || own->sizes[1] < 1 || own->stride < own->sizes[own->is_by_rows]) return 0;
  own->swaps = OFFLOAD_ARRAY(call, int, offload_least(own->sizes[0], own->sizes[1]));
  return 1;
}

/* Sets `ol_call.is_done` if the device has factored `a`, and then `ol_own.swaps`. */
#define OFFLOAD_FACTOR(block, rows, columns, a, stride, is_by_rows, is_recipe, is_allowed)         \
  offload_factoring ol_own = {{(long)(rows), (long)(columns)}, (long)(stride), is_by_rows, sizeof *(a), a, a, \
                              NULL, 1 + is_recipe, is_recipe, 0};                                  \
  OFFLOAD_CALL(block);                                                                             \
  ol_call.is_done = offload_begin(&ol_call, ol_own.sizes, 2) && (is_allowed) &&                    \
                    offload_factoring_is_fit(&ol_call, &ol_own) && OFFLOAD_lu_described(&ol_call, &ol_own)

#define OFFLOAD_EACH_STEP for (long ol_k = 0; ol_call.is_done && ol_k < offload_least(ol_own.sizes[0], ol_own.sizes[1]); ol_k++)

/* LAPACK, whose pivots count from 1. */
#define offload_getrf(block, f, rows, columns, a, stride, pivots, info)                            \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_rows, rows); OFFLOAD_ONCE(ol_columns, columns); OFFLOAD_ONCE(ol_a, a);         \
    OFFLOAD_ONCE(ol_stride, stride); OFFLOAD_ONCE(ol_pivots, pivots); OFFLOAD_ONCE(ol_info, info); \
    OFFLOAD_FACTOR(block, *ol_rows, *ol_columns, ol_a, *ol_stride, 0, 0, 1);                       \
    OFFLOAD_EACH_STEP ol_pivots[ol_k] = ol_own.swaps[ol_k] + 1;                                    \
    if (ol_call.is_done) *ol_info = 0;                                                             \
    ol_call.is_done ? (__typeof__(f(ol_rows, ol_columns, ol_a, ol_stride, ol_pivots, ol_info)))0   \
                    : f(ol_rows, ol_columns, ol_a, ol_stride, ol_pivots, ol_info);                 \
  })

#define offload_lapacke_getrf(block, f, layout, rows, columns, a, stride, pivots)                  \
  __extension__({                                                                                  \
    const int ol_layout = (layout);                                                                \
    OFFLOAD_ONCE(ol_rows, rows); OFFLOAD_ONCE(ol_columns, columns); OFFLOAD_ONCE(ol_a, a);         \
    OFFLOAD_ONCE(ol_stride, stride); OFFLOAD_ONCE(ol_pivots, pivots);                              \
    OFFLOAD_FACTOR(block, ol_rows, ol_columns, ol_a, ol_stride, ol_layout == 101, 0, ol_layout == 101 || ol_layout == 102); \
    OFFLOAD_EACH_STEP ol_pivots[ol_k] = ol_own.swaps[ol_k] + 1;                                    \
    ol_call.is_done ? 0 : f(ol_layout, ol_rows, ol_columns, ol_a, ol_stride, ol_pivots);           \
  })

/* GSL, which gives the order of the rows. */
#define offload_gsl_lu(block, f, a, order, parity)                                                 \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_a, a); OFFLOAD_ONCE(ol_order, order); OFFLOAD_ONCE(ol_parity, parity);         \
    OFFLOAD_FACTOR(block, ol_a->size1, ol_a->size2, ol_a->data, ol_a->tda, 1, 0,                   \
                   ol_a->size1 == ol_a->size2 && ol_order->size == ol_a->size1);                   \
    OFFLOAD_EACH_STEP ol_order->data[ol_k] = (size_t)ol_k;                                         \
    if (ol_call.is_done) *ol_parity = 1;                                                           \
    OFFLOAD_EACH_STEP {                                                                            \
      const size_t ol_kept = ol_order->data[ol_k];                                                 \
      ol_order->data[ol_k] = ol_order->data[ol_own.swaps[ol_k]];                                   \
      ol_order->data[ol_own.swaps[ol_k]] = ol_kept;                                                \
      if (ol_own.swaps[ol_k] != ol_k) *ol_parity = -*ol_parity;                                    \
    }                                                                                              \
    ol_call.is_done ? 0 : f(ol_a, ol_order, ol_parity);                                            \
  })

/* Numerical Recipes in C: pointers to rows, from 1, with pivots that are weighed against their rows. */
#define offload_ludcmp(block, f, a, n, pivots, parity)                                             \
  __extension__({                                                                                  \
    OFFLOAD_ONCE(ol_a, a); OFFLOAD_ONCE(ol_pivots, pivots); OFFLOAD_ONCE(ol_parity, parity);       \
    const int ol_n = (int)(n);                                                                     \
    const size_t ol_bytes = (size_t)ol_n * sizeof **ol_a;                                          \
    offload_factoring ol_own = {{ol_n, ol_n}, ol_n, 1, sizeof **ol_a, NULL, NULL, NULL, 2, 1, 0};  \
    OFFLOAD_CALL(block);                                                                           \
    if (offload_begin(&ol_call, ol_own.sizes, 2) && offload_factoring_is_fit(&ol_call, &ol_own)) { \
      int ol_is_flat = 1;                                                                          \
      for (int ol_i = 1; ol_i < ol_n; ol_i++) ol_is_flat &= (uintptr_t)ol_a[ol_i + 1] == (uintptr_t)ol_a[ol_i] + ol_bytes; \
      char *ol_all = ol_is_flat ? (char *)&ol_a[1][1] : (char *)offload_buffer(&ol_call, ol_n, ol_bytes); \
      for (int ol_i = 0; ol_i < ol_n && !ol_is_flat; ol_i++) memcpy(ol_all + ol_i * ol_bytes, &ol_a[ol_i + 1][1], ol_bytes); \
      ol_own.in = ol_own.out = ol_all;                                                             \
      ol_call.is_done = OFFLOAD_lu_described(&ol_call, &ol_own);                                   \
      if (ol_call.is_done) *ol_parity = 1;                                                         \
      OFFLOAD_EACH_STEP {                                                                          \
        if (!ol_is_flat) memcpy(&ol_a[ol_k + 1][1], ol_all + ol_k * ol_bytes, ol_bytes);           \
        ol_pivots[ol_k + 1] = ol_own.swaps[ol_k] + 1;                                              \
        if (ol_own.swaps[ol_k] != ol_k) *ol_parity = -*ol_parity;                                  \
      }                                                                                            \
    }                                                                                              \
    if (!ol_call.is_done) f(ol_a, ol_n, ol_pivots, ol_parity);                                     \
  })
