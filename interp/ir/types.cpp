#include "ir/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace uir {
namespace {

using Name = std::string_view;
constexpr std::array<Name, 2> kDialectNames{"draft", "official"};
constexpr std::array<Name, 5> kDTypeNames{"void", "bool", "i8", "i32", "f32"};
constexpr std::array<Name, 7> kAxisNames{"loop",  "upcast", "thread", "global",
                                         "local", "warp",   "device"};

template <class Enum>
std::optional<Enum> enumerator_named(std::span<const Name> names, Name name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

Name name_of(Dialect dialect) { return kDialectNames[static_cast<size_t>(dialect)]; }
Name name_of(DType dtype) { return kDTypeNames[static_cast<size_t>(dtype)]; }
Name name_of(Axis axis) { return kAxisNames[static_cast<size_t>(axis)]; }

std::optional<Dialect> dialect_named(Name name) {
  return enumerator_named<Dialect>(kDialectNames, name);
}
std::optional<DType> dtype_named(Name name) { return enumerator_named<DType>(kDTypeNames, name); }
std::optional<Axis> axis_named(Name name) { return enumerator_named<Axis>(kAxisNames, name); }

std::string literal_text(DType dtype, Bits bits) {
  if (dtype == DType::Bool) return bits != 0 ? "true" : "false";
  if (dtype != DType::F32) return fmt::to_string(as_i32(bits));
  if (is_nan(bits)) return "nan";
  std::string text = fmt::to_string(as_f32(bits));
  // A literal is rounded twice, which takes the shortest digits of 7.038531e-26 to a neighbour.
  if (static_cast<float>(std::strtod(text.c_str(), nullptr)) != as_f32(bits)) {
    text = fmt::format("{:.9g}", as_f32(bits));
  }
  return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

int64_t element_count(Dims shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count)) return INT64_MAX;
  }
  return count;
}

std::string list_text(Dims list) { return fmt::format("[{}]", fmt::join(list, " ")); }

std::string type_text(DType dtype, Dims shape) {
  return std::string(name_of(dtype)) + (shape.empty() ? "" : list_text(shape));
}

}  // namespace uir
