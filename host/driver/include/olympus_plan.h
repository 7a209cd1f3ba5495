/* How a plan is described to the driver. plan.c holds the description of this system. */

#ifndef OLYMPUS_PLAN_H
#define OLYMPUS_PLAN_H

#include <stdint.h>

typedef enum olympus_role {
  OLYMPUS_CONST,  /* one copy for all jobs */
  OLYMPUS_IN,     /* read for each job */
  OLYMPUS_OUT,    /* written for each job */
  OLYMPUS_INOUT,  /* read and written in place */
  OLYMPUS_SCALAR  /* one value for a whole batch */
} olympus_role;

typedef enum olympus_type { OLYMPUS_UINT, OLYMPUS_INT, OLYMPUS_FLOAT } olympus_type;

typedef enum olympus_protection {
  OLYMPUS_UNPROTECTED,
  OLYMPUS_AUTHENTICATED,
  OLYMPUS_CONFIDENTIAL
} olympus_protection;

/* How a real number becomes one of fixed point: to the nearest, with a rule for ties, or not. */
typedef enum olympus_rounding {
  OLYMPUS_TIES_UP,
  OLYMPUS_TIES_TO_ZERO,
  OLYMPUS_TIES_DOWN,
  OLYMPUS_TIES_FROM_ZERO,
  OLYMPUS_TIES_TO_EVEN,
  OLYMPUS_DOWN,
  OLYMPUS_TO_ZERO
} olympus_rounding;

/* The numbers that an element's bits stand for. Its lanes divide it evenly, from the lowest bits. */
typedef struct olympus_coding {
  uint32_t lanes; /* 0 if the element is a plain number */
  uint32_t bits;  /* of a number, at the low end of its lane */
  olympus_type type;
  int is_fixed;
  int fraction_bits;
  olympus_rounding rounding;
  int saturates; /* otherwise a value beyond the range is refused */
} olympus_coding;

/* A buffer or a scalar of a kernel. */
typedef struct olympus_parameter {
  const char *name;
  olympus_role role;
  olympus_type type;
  uint32_t width;         /* bits at the core */
  uint32_t element_bytes; /* in host memory, little-endian */
  uint64_t elements;      /* in one job; in all for a constant */
  uint32_t argument;      /* its index among the arguments of a unit */
  uint32_t offset;        /* of its first register */
  /* Each is one element, or null where there is none. */
  const char *default_value;
  const char *least;
  const char *greatest;
  const char *range; /* the last two, in words */
  int counted;       /* jobs may be short, and the next parameter holds their lengths */
  uint32_t dense_bits; /* of an element on the card, if fewer than in host memory; otherwise 0 */
  olympus_protection protection;
  /* The argument that takes its key. An `inout` buffer has a second, for storing, right after it. */
  uint32_t key_argument;
  uint32_t key_offset;
  /* The sizes of one job, the outermost first; rank 0 for a plain row of `elements`.
   * Those of a network's tensor count its numbers, of which an element may hold several. */
  uint32_t rank;
  const uint64_t *shape;
  int is_exact;  /* an array may not divide a job into other axes */
  int is_series; /* its first axis is one signal, which is spoilt if it is cut into jobs */
  int chains;    /* this scalar is the length of series that go on from job to job */
  int default_is_per_job; /* its default is multiplied by the jobs of a batch */
  /* Of a buffer that has a `length`, and otherwise null. `elements` is 0 if that depends on scalars. */
  const char *length;
  const char *length_terms; /* the same in postfix order, with `$2` for the value of parameter 2 */
  uint64_t most_elements;
  uint32_t length_argument; /* that of an input stream is followed by one for all jobs together */
  uint32_t length_offset;
  int is_direct; /* the core reaches it in the card's memory */
  /* In an element-wise kernel, its elements or its value in the smallest piece of a call; else 0. */
  uint64_t grain;
  olympus_coding coding;
} olympus_parameter;

/* One channel of the card's memory. */
typedef struct olympus_bank {
  const char *name;
  uint64_t bytes;
} olympus_bank;

/* An AXI master of a unit. */
typedef struct olympus_master {
  uint32_t bank;       /* its place in olympus_plan.banks */
  uint32_t word_bytes; /* pointers are multiples of this */
} olympus_master;

/* The part of a unit that is on one node. Only a pipeline in a cluster has several. */
typedef struct olympus_segment {
  uint32_t node;
  uint32_t kernel; /* with `unit`, its place in that node's own plan */
  uint32_t unit;
  /* On cloudFPGA */
  uint32_t window;         /* where its registers start */
  const uint32_t *offsets; /* of each argument's register, or 0 if it is on another node */
  uint64_t state_bytes;
} olympus_segment;

typedef struct olympus_link_end {
  uint32_t node;
  uint32_t registers;
  uint64_t identity; /* what its key is bound to */
} olympus_link_end;

/* A connection between two nodes: its sender, and its receiver. */
typedef struct olympus_link {
  olympus_link_end ends[2];
  uint32_t is_protected;
} olympus_link;

typedef struct olympus_unit {
  const char *top;
  const char *instance;
  double jobs_per_second; /* predicted */
  const olympus_master *masters;
  const uint32_t *master_of_parameter; /* 0 for a scalar */
  uint32_t segment_count; /* 0 but on cloudFPGA and in a cluster */
  const olympus_segment *segments;
  /* What its operators keep behind its status record; with several segments, each has its own. */
  uint64_t state_bytes;
} olympus_unit;

/* Logic beside a core that ends a run if the core leaves its arrays. */
typedef struct olympus_guard {
  uint32_t number;
  const char *meaning;
} olympus_guard;

typedef struct olympus_kernel {
  const char *name;
  uint32_t parameter_count;
  const olympus_parameter *parameters;
  uint32_t unit_count;
  const olympus_unit *units;
  /* The names of the arrays that have sharing monitors. */
  uint32_t monitored_count;
  const char *const *monitored;
  /* For a pipeline that takes batches, and otherwise 0 */
  uint64_t batch;  /* the most steps in one */
  uint32_t header; /* the parameter that holds their lengths */
  int has_ring;    /* it can go round a ring of them from one start */
  uint32_t guard_count;
  const olympus_guard *guards;
  /* It may keep state through a reset, so that only loading the bitstream starts it afresh. */
  int needs_power_up;
  int stateful;    /* a job's result may depend on the jobs before it */
} olympus_kernel;

typedef struct olympus_plan {
  const char *system;
  const char *board;
  uint32_t id; /* a hash of all that the hardware and the driver must agree on */
  double clock_mhz;
  uint32_t bank_count;
  const olympus_bank *banks;
  uint32_t kernel_count;
  const olympus_kernel *kernels;
  uint32_t node_count; /* FPGAs that are reached over a network; each has one bank */
  uint32_t link_count;
  const olympus_link *links;
  /* The plans of several cards in one host. A unit on one of them uses the banks of that plan. */
  uint32_t card_count;
  const struct olympus_plan *const *cards;
  int has_one_memory; /* its banks are only ports into the memory of the host */
} olympus_plan;

#endif
