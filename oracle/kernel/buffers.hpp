#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/run.hpp"

/// A run's inputs and results, as users give and see them.
namespace uir::kernel {

/// Raw little-endian elements: four bytes each, or one for Bool and I8.
std::string to_bytes(std::span<const uint32_t> elements, Type type);

/// Throws Undecided if the bytes are not whole elements of the binding's type.
std::vector<uint32_t> from_bytes(std::string_view bytes, const Binding& binding);

/// The parameter with this name or slot number. Throws Undecided, listing those that there are.
const Binding& find_parameter(const Kernel& kernel, std::string_view name);

/// A line for each parameter, `o: U32[2] = [7 7]`, and one for each handled trap.
std::string to_text(const Kernel& kernel, const RunResult& result);

/// {"verdict": "pass" or "fail", "problems": [...], "buffers": [...], "traps": [...]}
std::string to_json(const Kernel& kernel, const RunResult& result);

}  // namespace uir::kernel
