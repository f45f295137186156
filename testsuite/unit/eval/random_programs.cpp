#include "random_programs.hpp"

#include <limits>
#include <random>

namespace uir::test {

std::optional<Program> load_if_valid(const std::string& text) {
  try {
    return load_program(Source("random.uir", text));
  } catch (const InvalidProgram&) {
    return std::nullopt;
  }
}

std::vector<Buffer> random_buffers(const Program& program, uint32_t seed) {
  constexpr std::array kEdges{0.0F,
                              -0.0F,
                              1e-40F,
                              3e38F,
                              -std::numeric_limits<float>::infinity(),
                              std::numeric_limits<float>::quiet_NaN()};
  std::minstd_rand random(seed + 1);
  std::vector<Buffer> buffers = program.initial_buffers();
  for (Buffer& buffer : buffers) {
    const size_t size = buffer.size();
    for (size_t k = 0; k < size; ++k) {
      const int32_t whole = static_cast<int32_t>(random() % 20001) - 10000;
      buffer.set(k, buffer.dtype == DType::F32 ? to_bits(float(whole) / 7001) : to_bits(whole));
    }
    const Bits edge = to_bits(kEdges[random() % kEdges.size()]);
    if (size > 100) buffer.set(random() % size, edge);
  }
  return buffers;
}

}  // namespace uir::test
