/* Arrays of random numbers. Only what any sequence must show is printed. */
#include <stdint.h>

#include "show.h"

enum { COUNT = 2001 };

static double own_generator(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (*state >> 11) / 9007199254740992.0;
}

static float between(float low, float high) { return low + (high - low) * (rand() / (RAND_MAX + 1.0)); }

void scaled(float *y, int n, float low, float high) {
  for (int i = 0; i < n; i++) y[i] = between(low, high);
}

void dice(int *y, int n) {
  for (int i = 0; i < n; i++) y[i] = 1 + rand() % 6;
}

struct place { double x, y; };

void scattered(struct place **rows, int height, int width, uint64_t *state) {
  for (int r = 0; r < height; r++)
    for (int c = 0; c < width; c++) {
      rows[r][c].x = own_generator(state);
      rows[r][c].y = 10 * own_generator(state);
    }
}

#define SPREAD(name, value, low, high)                                                                  \
  do {                                                                                                  \
    double least = 1e9, most = -1e9, sum = 0;                                                           \
    for (int i = 0; i < COUNT; i++) least = fmin(least, value), most = fmax(most, value), sum += value; \
    printf("%s %d %d\n", name, least >= low && most < high && most - least > 0.8 * (high - low),        \
           fabs(sum / COUNT - (least + most) / 2) < 0.04 * (high - low));                               \
  } while (0)

void draws(void) {
  static float y[COUNT], again[COUNT];
  static int throws[COUNT];
  static struct place places[COUNT], *rows[3] = {places, places + COUNT / 3, places + 2 * COUNT / 3};
  uint64_t state = 1;
  srand(5), scaled(y, COUNT, -1, 1), scaled(again, COUNT, -1, 1);
  printf("goes on %d\n", y[9] != again[9]);
  srand(5), scaled(again, COUNT, -1, 1);
  printf("repeats %d\n", y[9] == again[9]);
  SPREAD("scaled", y[i], -1, 1);
  dice(throws, COUNT);
  SPREAD("dice", throws[i], 1, 7);
  scattered(rows, 3, COUNT / 3, &state);
  SPREAD("x", places[i].x, 0, 1);
  SPREAD("y", places[i].y, 0, 10);
}
