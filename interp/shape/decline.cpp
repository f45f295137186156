#include "shape/decline.hpp"

#include <fmt/format.h>

#include <array>

namespace uir::shape {
namespace {

struct ReasonInfo {
  std::string_view name;
  std::array<std::string_view, 2> fields;
  std::string_view message;  ///< {0} and {1} are the fields, {2} the detail.
};

// In the order of Reason.
constexpr std::array<ReasonInfo, 17> kReasons{{
    {"ZeroTag", {}, "00 is never a tag"},
    {"ReservedTag", {"tag"}, "tag {0:02X} is reserved, or belongs to the other level"},
    {"TruncatedBlob", {"need", "got"}, "the blob is cut short (bytes needed: {0}, left: {1})"},
    {"TrailingBytes", {"extra"}, "bytes are left after a whole expression: {0}"},
    {"AxisOutOfRange", {"axis", "rank"}, "a shape of rank {1} has no axis {0}"},
    {"OperandOutOfRange", {"operand", "operands"}, "there is no operand {0} among the {1} given"},
    {"ParamOutOfRange", {"field", "params"}, "there is no param {0} among the {1} given"},
    {"DivideByZero", {}, "division by zero"},
    {"Overflow", {"left", "right"}, "{2}({0}, {1}) does not fit in 64 bits"},
    {"TooLong", {"length", "limit"}, "the wire form holds at most {1} {2}, not {0}"},
    {"TooDeep", {"limit"}, "the expression is more than {0} levels deep"},
    {"RankMismatch", {"left", "right"}, "matmul needs equal ranks of 2 or more, not {0} and {1}"},
    {"ExtentMismatch", {"left", "right"}, "the {2} extents disagree: {0} and {1}"},
    {"NegativeExtent", {"extent"}, "a shape cannot have the extent {0}"},
    {"BadSyntax", {"column"}, "column {0}: expected {2}"},
    {"UnknownRole", {"column"}, "column {0}: no operand is named `{2}`"},
    {"NoWireForm", {}, "the reduce, gather and matmul rules have no wire form"},
}};

const ReasonInfo& info(Reason reason) { return kReasons[static_cast<size_t>(reason)]; }

std::string describe(Reason reason, std::vector<int64_t> numbers, std::string_view detail) {
  numbers.resize(2);
  return fmt::format(fmt::runtime(info(reason).message), numbers[0], numbers[1], detail);
}

}  // namespace

Decline::Decline(Reason reason, const std::vector<int64_t>& numbers, std::string_view detail)
    : std::runtime_error(describe(reason, numbers, detail)), reason_(reason) {
  for (size_t i = 0; i < numbers.size(); ++i) {
    payload_.emplace_back(info(reason).fields.at(i), numbers[i]);
  }
}

std::string_view Decline::name() const { return info(reason_).name; }

}  // namespace uir::shape
