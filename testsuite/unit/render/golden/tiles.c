// Rendered by uir-oracle. Build with -ffp-contract=off.
#include <stdbool.h>
#include <stdint.h>

static void mma_16x16(int32_t *c, int32_t ldc, const int8_t *a, int32_t lda, const int8_t *b, int32_t ldb) {
  for (int32_t i = 0; i < 16; i++)
    for (int32_t k = 0; k < 16; k++)
      for (int32_t j = 0; j < 16; j++)
        c[i * ldc + j] = (int32_t)((uint32_t)c[i * ldc + j] + (uint32_t)(a[i * lda + k] * b[k * ldb + j]));
}

void kernel(int32_t *restrict C) {
  for (int32_t block = 0; block < 2; block++) {
    int8_t tile[256] = {0};
    for (int32_t t = 0; t < 32; t++) {
      const int32_t t8 = t * 8;
      for (int32_t k = 0; k < 8; k++) {
        const int32_t at = t8 + k;
        const int32_t seed = at + block;
        const int8_t byte = (int8_t)seed;
        tile[at] = byte;
      }
    }
    const int32_t first = block * 256;
    for (int32_t w = 0; w < 1; w++) {
      const int32_t own = w * 256;
      const int32_t offset = first + own;
      mma_16x16(&C[offset], 16, &tile[0], 16, &tile[0], 16);
    }
  }
}
