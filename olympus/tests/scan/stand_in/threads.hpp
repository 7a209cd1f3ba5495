// Runs a CUDA kernel on the CPU. Each thread of a block is a fibre that runs from barrier to barrier,
// forwards and backwards in turn, so that a missing barrier changes the result.

#include <ucontext.h>

#define __global__
#define __shared__ static

static struct { unsigned x; } threadIdx, blockIdx, gridDim;
static ucontext_t scheduler, fibres[256];
static char stacks[256][1 << 14];
static bool is_over[256];
static void (*body)();
static void **given;
static void *(*reach)(void *);

static void __syncthreads() { swapcontext(&fibres[threadIdx.x], &scheduler); }
template <class T> static T max(T a, T b) { return a > b ? a : b; }
template <class T> static T fmax(T a, T b) { return __builtin_fmax(a, b); }
template <class T> static T fmin(T a, T b) { return __builtin_fmin(a, b); }
template <class T> static T fabs(T a) { return __builtin_fabs(a); }
#define fminf fmin<float>
#define fabsf fabs<float>
static float __fmul_rn(float a, float b) { return a * b; }
static void atomicMax(unsigned *place, unsigned value) { *place = max(*place, value); }

template <class T> struct Argument {
  static T from(void *place) { return *static_cast<T *>(place); }
};
template <class T> struct Argument<T *> {
  static T *from(void *place) { return static_cast<T *>(reach(*static_cast<void **>(place))); }
};

// The elements of a braced list are worked out in order.
template <class... T> static void call(void (*kernel)(T...)) {
  struct InOrder {
    InOrder(void (*own)(T...), T... all) { own(all...); }
  };
  void **next = given;
  InOrder{kernel, Argument<T>::from(*next++)...};
  is_over[threadIdx.x] = true;
}

static void launch(unsigned groups) {
  gridDim.x = groups;
  for (blockIdx.x = groups; blockIdx.x-- > 0;) {
    for (unsigned t = 0; t < 256; t++) {
      getcontext(&fibres[t]);
      fibres[t].uc_stack = {stacks[t], 0, sizeof stacks[t]};
      fibres[t].uc_link = &scheduler;
      makecontext(&fibres[t], body, 0);
      is_over[t] = false;
    }
    for (unsigned round = 0, running = 256; running; round++) {
      running = 0;
      for (unsigned t = 0; t < 256; t++) {
        threadIdx.x = round % 2 ? 255 - t : t;
        if (!is_over[threadIdx.x]) running++, swapcontext(&scheduler, &fibres[threadIdx.x]);
      }
    }
  }
}

#define LAUNCHER(name)                                                                    \
  extern "C" void launch_##name(unsigned groups, void **arguments, void *(*own)(void *)) { \
    given = arguments, reach = own, body = [] { call(name); };                            \
    launch(groups);                                                                       \
  }
