/* The C API, on `blend.yaml`. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "olympus.h"

enum { JOBS = 5, WORDS = 8 * JOBS };

static void check(olympus_status status) {
  if (status == OLYMPUS_OK) return;
  fprintf(stderr, "%s\n", olympus_error());
  exit(1);
}

static uint32_t parameter(const char *name) {
  const olympus_kernel *kernel = &olympus_linked_plan->kernels[0];
  for (uint32_t i = 0; i < kernel->parameter_count; ++i) {
    if (strcmp(kernel->parameters[i].name, name) == 0) return i;
  }
  abort();
}

static olympus_argument on_host(void *host, uint64_t bytes) {
  olympus_argument argument = {0};
  argument.host = host;
  argument.bytes = bytes;
  return argument;
}

int main(void) {
  const olympus_plan *plan = olympus_linked_plan;
  assert(strcmp(plan->system, "demo") == 0 && plan->kernel_count == 1);
  const olympus_kernel *kernel = &plan->kernels[0];
  assert(strcmp(kernel->name, "blend") == 0);
  assert(kernel->parameter_count == 7 && kernel->unit_count == 1);
  const olympus_parameter *described = &kernel->parameters[parameter("x")];
  assert(described->role == OLYMPUS_IN && described->type == OLYMPUS_INT);
  assert(described->width == 16 && described->element_bytes == 2 && described->elements == 8);

  olympus_options options = {0};
  options.timeout_ms = 60000;
  options.piece_bytes = 1 << 20;
  olympus_device *device = NULL;
  check(olympus_open(plan, &options, &device));

  uint8_t w[8] = {0, 1, 2, 3, 4, 5, 6, 7}, bias[JOBS] = {10, 20, 30, 40, 50};
  int16_t x[WORDS];
  int32_t y[WORDS], total[WORDS];
  uint32_t last[JOBS];
  for (int i = 0; i < WORDS; ++i) {
    x[i] = i - 20;
    total[i] = 1;
  }
  olympus_resident *kept = NULL;
  check(olympus_resident_create(device, 0, parameter("total"), JOBS, &kept));
  check(olympus_resident_write(kept, total, sizeof total));

  /* `gain` is left zeroed, and so takes its default. */
  olympus_argument arguments[7] = {{0}};
  arguments[parameter("w")] = on_host(w, sizeof w);
  arguments[parameter("x")] = on_host(x, sizeof x);
  arguments[parameter("bias")] = on_host(bias, sizeof bias);
  arguments[parameter("y")] = on_host(y, sizeof y);
  arguments[parameter("return")] = on_host(last, sizeof last);
  arguments[parameter("total")].resident = kept;

  olympus_transfer transfer = {0};
  transfer.burst_beats = 2;
  transfer.bursts_in_flight = 1;
  transfer.prefetch_words = 4;
  check(olympus_set_transfer(device, 0, transfer));
  olympus_unit_status unit = {0};
  check(olympus_run(device, 0, JOBS, arguments, &unit));
  assert(unit.present && unit.jobs == JOBS && unit.runs == 1 && unit.bytes >= sizeof y);
  assert(unit.busy_cycles >= 32 * JOBS && unit.busy_cycles < unit.cycles);
  assert(unit.starved_cycles < unit.cycles && unit.blocked_cycles < unit.cycles);
  check(olympus_run(device, 0, JOBS, arguments, NULL));

  check(olympus_resident_read(kept, total, sizeof total));
  for (int i = 0; i < WORDS; ++i) {
    assert(y[i] == 3 * x[i] + w[i % 8] + bias[i / 8]);
    assert(total[i] == 2 * y[i] + 1);
  }

  olympus_status status = olympus_run(device, 0, JOBS + 1, arguments, NULL);
  assert(status == OLYMPUS_BAD_ARGUMENT && strlen(olympus_error()) > 0);
  uint64_t rejected = 1;
  check(olympus_rejected_records(device, &rejected));
  assert(rejected == 0);

  olympus_resident_free(kept);
  olympus_close(device);
  puts("C agrees");
  return 0;
}
