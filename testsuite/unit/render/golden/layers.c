// Rendered by uir-oracle. Build with -ffp-contract=off.
#include <stdbool.h>
#include <stdint.h>

__attribute__((noinline)) static void compute_m2(float *restrict m2, float *restrict x) {
  for (int32_t i = 0; i < 2; i++) {
    const int32_t t = i * 2;
    for (int32_t j = 0; j < 2; j++) {
      float acc = -0.0f;
      for (int32_t k = 0; k < 2; k++) {
        acc = acc + x[t + k] * x[j + k * 2];
      }
      m2[t + j] = acc;
    }
  }
}

void kernel(float *restrict x) {
  float m2[4];
  float m4[4];
  compute_m2(m2, x);
  compute_m2(m4, m2);
  compute_m2(x, m4);
}
