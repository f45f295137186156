// Rendered by uir-oracle. Build with -ffp-contract=off.
#include <stdbool.h>
#include <stdint.h>

static float maximum_f32(float a, float b) { union { float f; uint32_t u; } x = {a}, y = {b}; x.u = a == b ? x.u & y.u : a > b || a != a ? x.u : y.u; return x.f; }

void kernel(float *restrict a, float *restrict b, float *restrict c) {
  float ae[1280];
  for (int32_t i = 0; i < 1280; i++) {
    ae[i] = a[i] + 0.25f;
  }
  for (int32_t i = 0; i < 32; i++) {
    const int32_t t = i * 40;
    const int32_t t_2 = i * 48;
    for (int32_t j = 0; j < 48; j++) {
      float product = -0.0f;
      for (int32_t k = 0; k < 40; k++) {
        product = product + ae[t + k] * b[j + k * 48];
      }
      const float active = maximum_f32(product, 0.0f);
      c[t_2 + j] = active;
    }
  }
}
