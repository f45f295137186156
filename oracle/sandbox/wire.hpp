#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/undecided.hpp"

/// Messages between us and our helpers, which are built together. A message is a number, an enum,
/// a string, a vector, or a struct that lists its members with UIR_WIRE. Decoding trusts nothing,
/// and a decoded string_view points into the bytes that it came from.
#define UIR_WIRE(...)                             \
  auto fields() { return std::tie(__VA_ARGS__); } \
  auto fields() const { return std::tie(__VA_ARGS__); }

namespace uir::sandbox {

template <class T>
concept WireText = std::is_convertible_v<T, std::string_view>;

template <class T>
void encode_onto(std::string& bytes, const T& value) {
  if constexpr (std::is_scalar_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](const auto&... field) { (encode_onto(bytes, field), ...); }, value.fields());
  } else {
    encode_onto(bytes, uint64_t{value.size()});
    if constexpr (WireText<T>) {
      bytes.append(value);
    } else {
      for (const auto& element : value) encode_onto(bytes, element);
    }
  }
}

inline std::string_view take_bytes(std::string_view& bytes, uint64_t count) {
  if (count > bytes.size()) throw Undecided("a helper's message is cut short");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class T>
void decode_from(std::string_view& bytes, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    value = take_bytes(bytes, 1)[0] != 0;
  } else if constexpr (std::is_scalar_v<T>) {
    std::memcpy(&value, take_bytes(bytes, sizeof value).data(), sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... field) { (decode_from(bytes, field), ...); }, value.fields());
  } else {
    uint64_t count = 0;
    decode_from(bytes, count);
    if constexpr (WireText<T>) {
      value = take_bytes(bytes, count);
    } else {
      while (count-- > 0) decode_from(bytes, value.emplace_back());
    }
  }
}

template <class T>
std::string encode(const T& value) {
  std::string bytes;
  encode_onto(bytes, value);
  return bytes;
}

template <class T>
T decode(std::string_view bytes) {
  T value{};
  decode_from(bytes, value);
  return value;
}

}  // namespace uir::sandbox
