#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace uir::shape {

enum class Reason : uint8_t {
  // KISS-Ops 6.20
  ZeroTag,
  ReservedTag,
  TruncatedBlob,
  TrailingBytes,
  AxisOutOfRange,
  OperandOutOfRange,
  ParamOutOfRange,
  DivideByZero,
  // Where it has no rule
  Overflow,
  TooLong,
  TooDeep,
  RankMismatch,
  ExtentMismatch,
  NegativeExtent,
  BadSyntax,
  UnknownRole,
  NoWireForm,
};

/// The one way in which this folder refuses its input.
class Decline : public std::runtime_error {
 public:
  /// `numbers` are the reason's payload, in the order of its message in decline.cpp.
  explicit Decline(Reason reason, const std::vector<int64_t>& numbers = {},
                   std::string_view detail = {});

  Reason reason() const { return reason_; }
  std::string_view name() const;
  const std::vector<std::pair<std::string_view, int64_t>>& payload() const { return payload_; }

 private:
  Reason reason_;
  std::vector<std::pair<std::string_view, int64_t>> payload_;
};

}  // namespace uir::shape
