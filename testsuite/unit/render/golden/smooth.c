// Rendered by uir-oracle. Build with -ffp-contract=off.
#include <stdbool.h>
#include <stdint.h>

static int32_t max_i32(int32_t a, int32_t b) { return a > b ? a : b; }
static int32_t min_i32(int32_t a, int32_t b) { return a < b ? a : b; }

void kernel(float *restrict x) {
  float padded[8];
  float window[6];
  for (int32_t i = 0; i < 8; i++) {
    const int32_t t = i - 1;
    padded[i] = t >= 0 && t <= 5 ? x[min_i32(max_i32(t, 0), 5)] : 0.0f;
  }
  for (int32_t i = 0; i < 6; i++) {
    window[i] = padded[i] + padded[i + 2];
  }
  float total = -0.0f;
  for (int32_t i = 0; i < 6; i++) {
    total = total + window[i];
  }
  const float t = 1.0f / total;
  for (int32_t i = 0; i < 6; i++) {
    const float share = window[i] * t;
    x[i] = share;
  }
}
