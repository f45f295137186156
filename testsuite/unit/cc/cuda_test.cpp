#include "cc/gpu.hpp"
#include "sandbox/layers.hpp"
#include "trial.hpp"

namespace uir::cc {
namespace {

constexpr Options kCuda{.language = Language::Cuda};

/// The device function's body starts on line 2.
std::string launching(const std::string& body,
                      const std::string& host = "UIR_LAUNCH(work, 1, 4, a, o);") {
  return "__global__ void work(int* __restrict__ a, int* __restrict__ o) {\nconst int t = "
         "threadIdx.x; " +
         body + " }\nvoid kernel(int* a, int* o) { " + host + " }\n";
}

const std::string kTileProduct = R"(
    __global__ void work(int8_t* a, int8_t* b, int* c) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, signed char, wmma::row_major> x;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, signed char, wmma::row_major> y;
      wmma::fragment<wmma::accumulator, 16, 16, 16, int> sum;
      c += threadIdx.x / 32 * 16;
      wmma::load_matrix_sync(x, a, 16);
      wmma::load_matrix_sync(y, b, 16);
      wmma::load_matrix_sync(sum, c, 32, wmma::mem_row_major);
      wmma::mma_sync(sum, x, y, sum);
      wmma::store_matrix_sync(c, sum, 32, wmma::mem_row_major);
      __syncwarp();
    }
    void kernel(int8_t* a, int8_t* b, int* c) { UIR_LAUNCH(work, 1, THREADS, a, b, c); })";

const std::string kSharded = launching("o[t] = a[t];", R"(
    for (int d = 0; d < 2; d++) {
      int* in = (int*)UIR_ALLOC(d, 8);
      int* out = (int*)UIR_ALLOC(d, 8);
      UIR_COPY(d, in, 0, a + 2 * d, 8);
      UIR_DEVICE(d);
      UIR_LAUNCH(work, 1, 2, in, out);
      UIR_SYNC();
      UIR_COPY(0, o + 2 * d, d, out, 8);
      UIR_FREE(d, in);
    })");

class Emulator : public testing::Test {
  void SetUp() override {
    if (uses_gpu()) GTEST_SKIP() << "a GPU takes the emulator's place";
  }
};

TEST_F(Emulator, HasRealBarriersAndCatchesEachMissingOne) {
  const auto exchange = [](const std::string& barrier, const std::string& other) {
    return launching("__shared__ __align__(32) int s[4]; s[" + other + "] = a[" + other + "]; " +
                     barrier + " o[t] = s[t];");
  };
  expect_correct(kCuda, {exchange("__syncthreads();", "3 - t"), exchange("__syncwarp();", "3 - t"),
                         exchange("if (t < 2) __syncthreads();\nelse __syncthreads();", "3 - t")});
  // The last two give the right answer if threads happen to run in rising order.
  expect_faults(kCuda,
                {{exchange("", "3 - t"), "execute race:0"},
                 {launching("if (t == 0) o[0] = 1; else o[t] = o[t - 1] + 1;"), "execute race:0"},
                 {launching("if (t == 0) o[0] = 1; __syncwarp(); if (t == 32) o[1] = o[0];",
                            "UIR_LAUNCH(work, 1, 64, a, o);"),
                  "execute race:0"}});
}

TEST_F(Emulator, RefusesWhatAGpuWould) {
  expect_faults(
      kCuda,
      {{launching("static __shared__ int s[4]; o[t] = s[t];"), "execute unwritten-memory:0"},
       {launching("if (t < 2) __syncthreads();\n__syncthreads();"), "execute divergent-barrier:2"},
       {launching("", "UIR_LAUNCH(work, 0, 4, a, o);"), "execute bad-launch:3"},
       {launching("", "UIR_LAUNCH(work, 1, 1025, a, o);"), "execute bad-launch:3"},
       {launching("nonsense;"), "compile c-error:2"}});
}

TEST_F(Emulator, KeepsDevicesApartAndCountsCopies) {
  const Trial sharded(kSharded, kCuda);
  EXPECT_EQ(sharded.output, kCopied) << sharded.message();
  EXPECT_EQ(sharded.run.copied_bytes, 32);
  EXPECT_EQ(Trial(launching("o[t] = a[t];", "UIR_DEVICE(1); UIR_LAUNCH(work, 1, 4, a, o);"), kCuda)
                .message(),
            "a kernel on device 1 touched the memory of device 0");
  expect_faults(
      kCuda,
      {{launching("", "*o = *a;"), "execute device-memory:0"},
       {launching("", "UIR_COPY(1, UIR_ALLOC(1, 8), 0, a, 12);"), "execute device-misuse:3"},
       {launching("", "UIR_COPY(0, o, 1, UIR_ALLOC(1, 16), 16);"), "execute unwritten-memory:0"}});
}

TEST_F(Emulator, MultipliesTiles) {
  std::vector<Buffer> buffers(2, {0, DType::I8, std::vector<std::byte>(256)});
  for (size_t i = 0; i < 256; ++i) {
    buffers[0].set(i, i * 7);
    buffers[1].set(i, i * 13 + 5);
  }
  std::vector<int32_t> expected(512, 1000);
  buffers.push_back(integers(2, expected));
  for (size_t at = 0; at < 512; ++at) {
    for (size_t k = 0; k < 16; ++k)
      expected[at] +=
          as_i32(buffers[0].get(at / 32 * 16 + k)) * as_i32(buffers[1].get(k * 16 + at % 16));
  }
  EXPECT_EQ(Trial("#define THREADS 64" + kTileProduct, kCuda, buffers).output, expected);
  EXPECT_EQ(Trial("#define THREADS 16" + kTileProduct, kCuda, buffers).faults(),
            "execute divergent-barrier:7");
}

TEST(Gpu, IsUsedOnlyIfItAnswers) {
  if (!sandbox::find_program("nvcc")) GTEST_SKIP() << "there is no nvcc";
  const GpuProgram program(
      kSharded, {.language = Language::Cuda, .require_sandbox = !sandbox::jail_obstacle()});
  ASSERT_FALSE(program.failure()) << program.failure()->detail;
  const std::vector buffers{integers(0, kCopied), integers(1, {0, 0, 0, 0})};
  if (uses_gpu()) {
    EXPECT_EQ(values_of(program.run(buffers).buffers->back()), kCopied);
  } else {
    EXPECT_THROW(program.run(buffers), Undecided);
  }
}

}  // namespace
}  // namespace uir::cc
