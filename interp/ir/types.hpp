#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace uir {

enum class Dialect : uint8_t { Draft, Official };
enum class DType : uint8_t { Void, Bool, I8, I32, F32 };

/// How a loop may run. The evaluator runs them all in order.
enum class Axis : uint8_t { Loop, Upcast, Thread, Global, Local, Warp, Device };

std::string_view name_of(Dialect dialect);
std::string_view name_of(DType dtype);
std::string_view name_of(Axis axis);
std::optional<Dialect> dialect_named(std::string_view name);
std::optional<DType> dtype_named(std::string_view name);
std::optional<Axis> axis_named(std::string_view name);

/// Bytes in one stored element.
constexpr size_t size_of(DType dtype) { return dtype == DType::I32 || dtype == DType::F32 ? 4 : 1; }

/// One element of any dtype. A bool is 0 or 1, and an i8 is sign-extended.
using Bits = uint32_t;

constexpr Bits to_bits(float value) { return std::bit_cast<Bits>(value); }
constexpr Bits to_bits(int32_t value) { return static_cast<Bits>(value); }
constexpr Bits to_bits(bool value) { return value ? 1 : 0; }
constexpr float as_f32(Bits bits) { return std::bit_cast<float>(bits); }
constexpr int32_t as_i32(Bits bits) { return static_cast<int32_t>(bits); }

inline constexpr Bits kCanonicalNan = 0x7FC00000;
constexpr bool is_nan(Bits bits) { return (bits & 0x7FFFFFFF) > 0x7F800000; }

/// How results are compared: bit for bit, but any NaN matches any NaN.
constexpr bool same_bits(DType dtype, Bits a, Bits b) {
  return a == b || (dtype == DType::F32 && is_nan(a) && is_nan(b));
}

/// The shortest literal that reads back as this element: `-3`, `true`, `1.0`, `1e+08`, `nan`.
std::string literal_text(DType dtype, Bits bits);

/// Extents, outermost first; empty for a scalar. Also any other list of sizes.
using Dims = std::span<const int64_t>;

/// The product of the extents, saturating at INT64_MAX.
int64_t element_count(Dims shape);

/// `[2 3]`
std::string list_text(Dims list);

/// `f32` for a scalar, `f32[2 3]` otherwise.
std::string type_text(DType dtype, Dims shape);

/// A buffer's contents, laid out as a kernel sees them.
struct Buffer {
  uint32_t slot = 0;
  DType dtype = DType::I32;
  std::vector<std::byte> bytes;

  size_t size() const { return bytes.size() / size_of(dtype); }

  Bits get(size_t index) const {
    if (dtype == DType::I8) return to_bits(int32_t{static_cast<int8_t>(bytes[index])});
    if (dtype == DType::Bool) return static_cast<Bits>(bytes[index]);
    Bits bits = 0;
    std::memcpy(&bits, &bytes[index * sizeof bits], sizeof bits);
    return bits;
  }

  void set(size_t index, Bits bits) {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(&bytes[index * size_of(dtype)], &bits, size_of(dtype));
  }

  bool operator==(const Buffer&) const = default;
};

}  // namespace uir
