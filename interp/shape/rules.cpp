#include "shape/rules.hpp"

namespace uir::shape {
namespace {

void require_agreement(int64_t left, int64_t right, std::string_view role) {
  if (left == right || left == kSymbolic || right == kSymbolic) return;
  throw Decline(Reason::ExtentMismatch, {left, right}, role);
}

}  // namespace

Extents reduce_shape(const Extents& input, std::span<const int64_t> axes, bool keepdim) {
  std::vector<bool> reduced(input.size());
  for (const int64_t axis : axes) {
    if (axis >= 0 && axis < std::ssize(input)) reduced[axis] = true;
  }
  Extents result;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (!reduced[axis] || keepdim) result.push_back(reduced[axis] ? 1 : input[axis]);
  }
  return result;
}

Extents gather_shape(const Extents& data, const Extents& index, int64_t axis) {
  const int64_t rank = std::ssize(data);
  if (axis < 0 || axis >= rank) throw Decline(Reason::AxisOutOfRange, {axis, rank});
  Extents result = data;
  result.insert(result.erase(result.begin() + axis), index.begin(), index.end());
  return result;
}

Extents matmul_shape(const Extents& left, const Extents& right) {
  const int64_t rank = std::ssize(left);
  if (rank < 2 || rank != std::ssize(right)) {
    throw Decline(Reason::RankMismatch, {rank, std::ssize(right)});
  }
  for (int64_t axis = 0; axis < rank - 2; ++axis) {
    require_agreement(left[axis], right[axis], "batch");
  }
  require_agreement(left[rank - 1], right[rank - 2], "inner");
  Extents result = left;
  result.back() = right.back();
  return result;
}

bool consistent(const Extents& declared, const std::optional<Extents>& computed) {
  return !computed || *computed == declared;
}

}  // namespace uir::shape
