#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace uir::cc {

/// An object file, linked into this process for good.
struct Image {
  explicit Image(std::string_view object);

  void (*entry)(void** buffers) = nullptr;
  void (*declare_statics)() = nullptr;  ///< If instrumented.
  std::span<std::byte> shared;          ///< If CUDA.
};

/// A name that would keep the object from linking.
std::optional<std::string> find_undefined_symbol(std::string_view object);

}  // namespace uir::cc
