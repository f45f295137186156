#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/kernel.hpp"
#include "kernel/problem.hpp"

namespace uir::kernel {

/// JSON with one op a line, which read_json reads back.
std::string to_json(const Kernel& kernel);

/// A value as JSON has it: a bool, a number, or "inf", "-inf" or "nan".
nlohmann::ordered_json to_json(Literal literal);

nlohmann::ordered_json to_json(std::span<const Problem> problems);

struct Reading {
  Kernel kernel;                  ///< Usable only if there is no problem.
  std::vector<Problem> problems;  ///< Of the JSON or, if it has none, of verify().
};

/// Reads and verifies a kernel.
Reading read_json(std::string_view text);

/// The bits of a JSON array of values. Throws Undecided if the text is anything else.
std::vector<uint32_t> read_values(std::string_view text, Type type);

}  // namespace uir::kernel
