/* The C interface of the Olympus driver. It is the same for every system and every board.
 *
 * Start every structure from zero: a zero field asks for the default, and later releases only
 * append fields. Threads may share a device; calls on one kernel take turns. */

#ifndef OLYMPUS_H
#define OLYMPUS_H

#include "olympus_plan.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum olympus_status {
  OLYMPUS_OK,
  OLYMPUS_BAD_ARGUMENT,  /* nothing was sent to the device */
  OLYMPUS_NO_DEVICE,     /* the card or the simulator cannot be reached */
  OLYMPUS_WRONG_PLAN,    /* the bitstream was built from another plan */
  OLYMPUS_OUT_OF_MEMORY, /* on the card or on the host */
  OLYMPUS_TIMEOUT,       /* the kernel refuses further work until the device is opened again */
  OLYMPUS_DEVICE_ERROR,
  OLYMPUS_SHARING_SUSPECTED, /* a monitor fired; the outputs are there, and may be wrong */
  OLYMPUS_REJECTED,          /* a record of a protected buffer was changed on its way */
  OLYMPUS_OUT_OF_BOUNDS      /* with this data, a core went beyond an array or broke `full` */
} olympus_status;

/* What went wrong in this thread's last call that failed. */
const char *olympus_error(void);

/* The plan that this library was built with. */
extern const olympus_plan *const olympus_linked_plan;

typedef struct olympus_device olympus_device;

typedef struct olympus_options {
  /* Loaded onto the card. Default: $OLYMPUS_BITSTREAM, else whatever the card holds. */
  const char *bitstream;
  /* Which card, in the back end's words. Default: the one that HyperQueue has given this task, else
   * $OLYMPUS_DEVICE, else the first. `none` opens nothing.
   * For several cards in one host, this and `bitstream` are lists with `;` between. */
  const char *device;
  /* For one run of one unit. Default: 10 s, plus 100 times the predicted time, plus 10 us for each
   * element of a buffer that has a `length`. */
  uint64_t timeout_ms;
  /* A unit's share of a batch is moved in pieces of about this size. Default: 32 MiB. */
  uint64_t piece_bytes;
} olympus_options;

/* Opens the simulator if $OLYMPUS_SIMULATOR is set and otherwise the card, and checks that every
 * unit was built from `plan`. `options` may be null. */
olympus_status olympus_open(const olympus_plan *plan, const olympus_options *options,
                            olympus_device **device);

/* Waits for all started calls, and prints any error of theirs that the program has not been told of.
 * The card is let go once its resident buffers have been freed too. Accepts null. */
void olympus_close(olympus_device *device);

/* Elements of one type that stay on the device. Any parameter of that type, of any kernel, may read
 * or write them, if its batch has as many. */
typedef struct olympus_resident olympus_resident;

/* Makes one of zeros, with the type and the size that this parameter has in a batch of `jobs`. */
olympus_status olympus_resident_create(olympus_device *device, uint32_t kernel, uint32_t parameter,
                                       uint64_t jobs, olympus_resident **resident);

/* The same for a parameter whose `length` depends on scalars, with the elements of each job. */
olympus_status olympus_resident_create_sized(olympus_device *device, uint32_t kernel,
                                             uint32_t parameter, uint64_t jobs, uint64_t elements,
                                             olympus_resident **resident);

/* Each copies the whole buffer, so `bytes` must be its size. */
olympus_status olympus_resident_write(olympus_resident *resident, const void *host, uint64_t bytes);
olympus_status olympus_resident_read(olympus_resident *resident, void *host, uint64_t bytes);

/* What was copied so far for units that could not use the elements where they lay. */
typedef struct olympus_moved {
  uint64_t bytes_on_card;
  uint64_t bytes_through_host;
} olympus_moved;

olympus_status olympus_resident_moved(olympus_resident *resident, olympus_moved *moved);

/* Started calls keep it for as long as they need it. Accepts null. */
void olympus_resident_free(olympus_resident *resident);

/* The data of one parameter: host memory, or a resident buffer. A scalar that is left zeroed takes
 * its default. Only the memory of `out` and `inout` parameters is written. */
typedef struct olympus_argument {
  void *host;
  uint64_t bytes;
  olympus_resident *resident;
} olympus_argument;

/* The elements in each job of a parameter, for the scalars among `arguments`. */
olympus_status olympus_elements(const olympus_kernel *kernel, uint32_t parameter,
                                const olympus_argument *arguments, uint64_t *elements);

/* Holds the DMA below its planned figures. Zero, or more than was planned, leaves the planned one. */
typedef struct olympus_transfer {
  uint8_t burst_beats; /* rounded up to a power of two */
  uint8_t bursts_in_flight;
  uint16_t prefetch_words;
} olympus_transfer;

/* Applies to the kernel's later batches. It changes their speed, and never their results. */
olympus_status olympus_set_transfer(olympus_device *device, uint32_t kernel,
                                    olympus_transfer transfer);

/* What one unit did for a batch. */
typedef struct olympus_unit_status {
  uint32_t present; /* 0 for a unit that the simulator left out */
  uint64_t jobs;
  uint64_t cycles;
  uint64_t runs; /* the pieces that its jobs came in */
  uint64_t busy_cycles;    /* a core ran a job */
  uint64_t starved_cycles; /* a loader waited for the memory */
  uint64_t blocked_cycles; /* a storer waited for the memory */
  uint64_t bytes;          /* read and written, in whole bus words */
} olympus_unit_status;

/* Runs a batch on all the units of a kernel, and returns when the outputs are whole.
 * `arguments` has an entry for each parameter. `units` is null, or has one for each unit. */
olympus_status olympus_run(olympus_device *device, uint32_t kernel, uint64_t jobs,
                           const olympus_argument *arguments, olympus_unit_status *units);

/* A batch that runs while the program goes on. Calls, and copies to and from resident buffers, give
 * the results that they would give one after another, in the order in which they were asked for. */
typedef struct olympus_call olympus_call;

typedef enum olympus_call_state {
  OLYMPUS_CALL_RUNNING, /* or waiting for its turn */
  OLYMPUS_CALL_SUCCEEDED,
  OLYMPUS_CALL_FAILED
} olympus_call_state;

/* Like olympus_run, but returns once sizes and scalars are checked. `arguments` and the scalars are
 * copied. Host buffers are not: keep them, and leave them alone, until the call has ended. */
olympus_status olympus_start(olympus_device *device, uint32_t kernel, uint64_t jobs,
                             const olympus_argument *arguments, olympus_call **call);

olympus_call_state olympus_call_poll(olympus_call *call);

/* Gives what olympus_run would have, any number of times, even after the device is closed. A call
 * that needed the results of one that failed is not run, and has the same error. */
olympus_status olympus_call_wait(olympus_call *call, olympus_unit_status *units);

/* Waits for the call to end. Its error is left for olympus_wait. Accepts null. */
void olympus_call_free(olympus_call *call);

/* Waits for all started calls, and gives the first error that the program has not been told of. */
olympus_status olympus_wait(olympus_device *device);

/* The records of protected buffers that the card or the driver has rejected since the opening. */
olympus_status olympus_rejected_records(olympus_device *device, uint64_t *count);

/* An unbounded stream through a pipeline that takes batches. It uses one unit, and the kernel takes
 * no other work until the stream is closed. */
typedef struct olympus_stream olympus_stream;

typedef struct olympus_stream_options {
  uint64_t batch;   /* the steps that are sent together. Default: as many as the plan allows */
  uint32_t buffers; /* the batches in flight, up to 255. Default: 4 */
  int without_ring; /* start the unit for each batch, even on a board that has the ring */
} olympus_stream_options;

/* `settings` has an entry for each parameter, of which the constants and scalars are read. It and
 * `options` may be null. */
olympus_status olympus_stream_open(olympus_device *device, uint32_t kernel,
                                   const olympus_argument *settings,
                                   const olympus_stream_options *options, olympus_stream **stream);

/* Adds to an input. A full batch is sent at once, after a wait if all buffers are in flight. */
olympus_status olympus_stream_push(olympus_stream *stream, uint32_t parameter, const void *host,
                                   uint64_t bytes);

/* Each sends what has been pushed as a short batch. The second also ends the stream. */
olympus_status olympus_stream_flush(olympus_stream *stream);
olympus_status olympus_stream_end(olympus_stream *stream);

/* Takes up to `room` bytes of an output, after a wait if there are none yet. `*bytes` is 0 only when
 * the results of all batches sent have been taken. */
olympus_status olympus_stream_pop(olympus_stream *stream, uint32_t parameter, void *host,
                                  uint64_t room, uint64_t *bytes);

/* Ends the stream if that has not been done, and drops what has not been taken. Accepts null. */
void olympus_stream_close(olympus_stream *stream);

/* Between `count` numbers and the elements that hold them, for a parameter of fixed point or of
 * several lanes. `count` is a multiple of its `coding.lanes`. */
olympus_status olympus_encode(const olympus_parameter *parameter, const double *numbers,
                              uint64_t count, void *elements);
olympus_status olympus_decode(const olympus_parameter *parameter, const void *elements,
                              uint64_t count, double *numbers);

#ifdef __cplusplus
}
#endif

#endif
