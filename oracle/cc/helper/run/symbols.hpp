#pragma once

#include <map>
#include <string>
#include <string_view>

namespace uir::cc {

using Symbols = std::map<std::string_view, void*>;

template <class T>
void* address_of(T& function_or_variable) {
  return reinterpret_cast<void*>(&function_or_variable);
}

/// Comes before confinement.
void open_libraries();

/// What a kernel is linked with: our runtime, then the C, math and compiler support libraries.
/// Null for any other name.
void* find_symbol(const std::string& name);

}  // namespace uir::cc
