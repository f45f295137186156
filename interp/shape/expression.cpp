#include "shape/expression.hpp"

#include <utility>

namespace uir::shape {

Binary::Binary(Arithmetic op, Dim left, Dim right) : op(op) {
  sides.reserve(2);
  sides.push_back(std::move(left));
  sides.push_back(std::move(right));
}

bool Binary::operator==(const Binary& other) const {
  return op == other.op && sides == other.sides;
}

}  // namespace uir::shape
