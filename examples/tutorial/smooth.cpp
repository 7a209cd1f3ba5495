// Amplifies a block of samples and smooths it without shifting it in time: one pass averages
// each sample with the one before, and a second pass with the one after.

#include <cstdint>

constexpr int N = 512;

// `scaled` and `forward` are scratch space. They are arguments, and not local arrays, so that
// they become memory ports and Olympus can decide which RAM holds them.
void smooth(const uint16_t x[N], uint32_t y[N], uint32_t scaled[N], uint32_t forward[N],
            uint8_t gain) {
  for (int i = 0; i < N; i++) {
#pragma HLS pipeline II=1
    scaled[i] = gain * x[i];
  }

  uint32_t before = 0;
  for (int i = 0; i < N; i++) {
#pragma HLS pipeline II=1
    const uint32_t sample = scaled[i];
    forward[i] = (sample + before) / 2;
    before = sample;
  }

  uint32_t after = 0;
  for (int i = N - 1; i >= 0; i--) {
#pragma HLS pipeline II=1
    const uint32_t sample = forward[i];
    y[i] = (sample + after) / 2;
    after = sample;
  }
}
