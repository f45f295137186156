// Rendered by uir-oracle. Build with -ffp-contract=off.
#include <stdbool.h>
#include <stdint.h>

static int32_t add_i32(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }

void kernel(int32_t *restrict x, int32_t *restrict sums) {
  for (int32_t row = 0; row < 2; row++) {
    int32_t own[1] = {0};
    const int32_t base = row * 4;
    for (int32_t lane = 0; lane < 4; lane++) {
      const int32_t at = base + lane;
      const int32_t element = x[at];
      const int32_t sum = own[0];
      const int32_t next = add_i32(sum, element);
      own[0] = next;
    }
    const int32_t total = own[0];
    sums[row] = total;
  }
}
