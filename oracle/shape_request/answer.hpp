#pragma once

#include <nlohmann/json.hpp>

#include "base/limits.hpp"

namespace uir {
struct Module;
class InvalidProgram;
}  // namespace uir

/// The shape oracle in JSON, for `uir-oracle shape` and POST /api/v1/shape. docs/shapes.md gives
/// the fields.
namespace uir::shape {

/// The request itself is malformed. The message names the field.
class BadRequest : public Undecided {
 public:
  using Undecided::Undecided;
};

/// Answers a request to encode, decode, eval or check. A decline is an answer like any other.
/// Throws BadRequest, and LimitExceeded for a program past `limits`.
nlohmann::json answer(const nlohmann::json& request, const Limits& limits = {});

/// The answer to `check`, for a caller that loads the program itself, with its data files.
nlohmann::json answer_for(const Module& program);
nlohmann::json answer_for(const InvalidProgram& invalid);

}  // namespace uir::shape
