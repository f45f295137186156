// What CUDA and the grader give a kernel, for the emulator. It is included before the student's
// file, which is compiled as C++. run/emulator.cpp and run/device_memory.cpp are its other half.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ thread_local
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
#define __launch_bounds__(...)
// To the C++ compiler a barrier is a call, across which `restrict` would let it move an access.
#define __restrict__
#define __restrict

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
struct __align__(8) float2 { float x, y; };
struct __align__(16) float4 { float x, y, z, w; };
struct __align__(16) int4 { int x, y, z, w; };
inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }
inline int4 make_int4(int x, int y, int z, int w) { return {x, y, z, w}; }
constexpr int warpSize = 32;

extern "C" {
extern dim3 threadIdx, blockIdx, blockDim, gridDim;
void uir_emulator_launch(void (*thread)(void*), void* context, unsigned grid, unsigned block, bool flat, unsigned line);
void uir_emulator_sync_block(unsigned line);
void uir_emulator_sync_warp(unsigned lanes, unsigned line);
void uir_emulator_sync_tile(const void* address, size_t row_bytes, unsigned line);
void* uir_emulator_allocate(int device, size_t bytes, unsigned line);
void uir_emulator_free(int device, const void* address, unsigned line);
void uir_emulator_copy(int to_device, void* to, int from_device, const void* from, size_t bytes, unsigned line);
void uir_emulator_select(int device, unsigned line);
}

template <class... Parameters>
auto uir_emulator_launcher(void (*function)(Parameters...), dim3 grid, dim3 block, unsigned line) {
  return [=](Parameters... arguments) {
    auto thread = [&] { function(arguments...); };
    uir_emulator_launch([](void* context) { (*static_cast<decltype(thread)*>(context))(); }, &thread,
                        grid.x, block.x, grid.y * grid.z * block.y * block.z == 1, line);
  };
}

#define UIR_LAUNCH(function, grid, block, ...) \
  uir_emulator_launcher(function, grid, block, __LINE__)(__VA_ARGS__)
#define UIR_ALLOC(device, bytes) uir_emulator_allocate(device, bytes, __LINE__)
#define UIR_FREE(device, pointer) uir_emulator_free(device, pointer, __LINE__)
#define UIR_COPY(...) uir_emulator_copy(__VA_ARGS__, __LINE__)
#define UIR_DEVICE(device) uir_emulator_select(device, __LINE__)
#define UIR_SYNC() ((void)0)

inline void __syncthreads(unsigned line = __builtin_LINE()) { uir_emulator_sync_block(line); }
inline void __syncwarp(unsigned lanes = ~0u, unsigned line = __builtin_LINE()) {
  uir_emulator_sync_warp(lanes, line);
}
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __trap() { __builtin_trap(); }

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline float __fadd_rn(float x, float y) { return x + y; }
inline float __fsub_rn(float x, float y) { return x - y; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __frcp_rn(float x) { return 1.0f / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline int __float2int_rz(float x) {
  return x != x ? 0 : x >= 0x1p31f ? INT32_MAX : x <= -0x1p31f ? INT32_MIN : static_cast<int>(x);
}
template <class T, class U>
auto min(T x, U y) -> decltype(x + y) { return y < x || x != x ? y : x; }
template <class T, class U>
auto max(T x, U y) -> decltype(x + y) { return y > x || x != x ? y : x; }
template <class T>
T __ldg(const T* address) { return *address; }
// Threads take turns only at barriers, so everything is atomic.
template <class T, class U>
T atomicAdd(T* address, U value) {
  const T old = *address;
  *address = old + static_cast<T>(value);
  return old;
}

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major { static constexpr bool by_rows = true; };
struct col_major { static constexpr bool by_rows = false; };
enum layout_t { mem_row_major, mem_col_major };

// As on a GPU, a tile is spread over a warp. Each lane has half a row of the accumulator, and of
// the operands what that half needs.
template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  static_assert(M == 16 && N == 16 && K == 16, "the emulator's tiles are 16 x 16 x 16");
  static constexpr int rows = __is_same(Use, matrix_b) ? 16 : 1;
  static constexpr int columns = __is_same(Use, matrix_a) ? 16 : 8;
  static constexpr int num_elements = rows * columns;
  T x[num_elements];

  template <class Element, class Visit>
  void visit(Element* tile, unsigned stride, bool by_rows, unsigned line, Visit move) {
    uir_emulator_sync_tile(tile, stride * sizeof(T), line);
    const size_t top = rows == 1 ? threadIdx.x % 32 / 2 : 0;
    const size_t left = columns == 8 ? threadIdx.x % 2 * 8 : 0;
    for (size_t i = 0; i < rows; ++i) {
      for (size_t j = 0; j < columns; ++j) {
        move(x[i * columns + j], tile[by_rows ? (top + i) * stride + left + j : (left + j) * stride + top + i]);
      }
    }
  }
};

template <class Use, class T, class Layout, class Value>
void fill_fragment(fragment<Use, 16, 16, 16, T, Layout>& part, Value value) {
  for (T& element : part.x) element = value;
}

template <class Use, class T, class Layout>
void load_matrix_sync(fragment<Use, 16, 16, 16, T, Layout>& part, const T* tile, unsigned stride, unsigned line = __builtin_LINE()) {
  part.visit(tile, stride, Layout::by_rows, line, [](T& to, T from) { to = from; });
}

template <class T>
void load_matrix_sync(fragment<accumulator, 16, 16, 16, T>& part, const T* tile, unsigned stride, layout_t layout, unsigned line = __builtin_LINE()) {
  part.visit(tile, stride, layout == mem_row_major, line, [](T& to, T from) { to = from; });
}

template <class T>
void store_matrix_sync(T* tile, fragment<accumulator, 16, 16, 16, T> part, unsigned stride, layout_t layout, unsigned line = __builtin_LINE()) {
  part.visit(tile, stride, layout == mem_row_major, line, [](T from, T& to) { to = from; });
}

template <class T, class LayoutA, class LayoutB>
void mma_sync(fragment<accumulator, 16, 16, 16, int>& result, const fragment<matrix_a, 16, 16, 16, T, LayoutA>& a,
              const fragment<matrix_b, 16, 16, 16, T, LayoutB>& b, const fragment<accumulator, 16, 16, 16, int>& c) {
  auto sum = c;
  for (int k = 0; k < 16; ++k) {
    for (int j = 0; j < 8; ++j) sum.x[j] += a.x[k] * b.x[k * 8 + j];
  }
  result = sum;
}

}  // namespace nvcuda::wmma

using namespace nvcuda;
