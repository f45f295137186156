#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <variant>
#include <vector>

#include "shape/decline.hpp"

/// Shape expressions, as KISS-Ops 6.20 defines them: a result's shape from its operands' shapes.
namespace uir::shape {

using Extents = std::vector<int64_t>;

/// As an axis: the trailing one.
inline constexpr uint8_t kLast = 0xFF;

/// As an operand's extent: not known until run time.
inline constexpr int64_t kSymbolic = std::numeric_limits<int64_t>::min();

/// The readers and the encoder refuse more levels, so that everything here may recurse.
inline constexpr int kMaxDepth = 256;

inline void require_depth(int depth) {
  if (depth > kMaxDepth) throw Decline(Reason::TooDeep, {kMaxDepth});
}

/// Picks the overload for each alternative of a variant.
template <class... Cases>
struct Match : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Match(Cases...) -> Match<Cases...>;

// The Dim level: one extent.

struct Extent {
  uint8_t operand;
  uint8_t axis;
  bool operator==(const Extent&) const = default;
};

struct Const {
  int64_t value;
  bool operator==(const Const&) const = default;
};

struct Param {
  uint8_t field;
  bool operator==(const Param&) const = default;
};

enum class Arithmetic : uint8_t { Add, Sub, Mul, Div };
inline constexpr std::array<std::string_view, 4> kArithmeticNames{"add", "sub", "mul", "div"};

struct Binary;
using Dim = std::variant<Extent, Const, Param, Binary>;

struct Binary {
  Binary(Arithmetic op, Dim left, Dim right);
  bool operator==(const Binary& other) const;
  std::string_view name() const { return kArithmeticNames[static_cast<size_t>(op)]; }

  Arithmetic op;
  std::vector<Dim> sides;  ///< Left, then right.
};

// The Shape level: a whole shape.

struct SameAs {
  uint8_t operand;
  bool operator==(const SameAs&) const = default;
};

struct WithDim {
  uint8_t operand;
  uint8_t axis;
  Dim dim;
  bool operator==(const WithDim&) const = default;
};

struct Dims {
  std::vector<Dim> dims;
  bool operator==(const Dims&) const = default;
};

using ShapeExpr = std::variant<SameAs, WithDim, Dims>;

// The rules of rules.hpp, applied to operands. These have a text form but no wire form.

struct Reduce {
  uint8_t operand;
  std::vector<int64_t> axes;
  bool keepdim;
  bool operator==(const Reduce&) const = default;
};

struct Gather {
  uint8_t data;
  uint8_t index;
  uint8_t axis;
  bool operator==(const Gather&) const = default;
};

struct Matmul {
  uint8_t left;
  uint8_t right;
  bool operator==(const Matmul&) const = default;
};

using OpRule = std::variant<Reduce, Gather, Matmul>;

using Expression = std::variant<Dim, ShapeExpr, OpRule>;

}  // namespace uir::shape
