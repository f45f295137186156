#include "shape/codec.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

namespace uir::shape {
namespace {

enum Tag : uint8_t {
  kSameAs = 0x01,
  kExtent = 0x02,
  kConst = 0x03,
  kParam = 0x04,
  kAdd = 0x05,  // These four are in the order of Arithmetic.
  kSub = 0x06,
  kMul = 0x07,
  kDiv = 0x08,
  kWithDim = 0x0A,
  kDims = 0x0B,
};

constexpr int kLengthBytes = 2;
constexpr int kConstBytes = 8;

class Encoder {
 public:
  Bytes finish() { return std::move(bytes_); }

  void operator()(const Extent& node) { put({kExtent, node.operand, node.axis}); }
  void operator()(const Param& node) { put({kParam, node.field}); }
  void operator()(const SameAs& node) { put({kSameAs, node.operand}); }

  void operator()(const Const& node) {
    put({kConst});
    fill(reserve(kConstBytes), kConstBytes, node.value);
  }

  void operator()(const Binary& node) {
    put({static_cast<uint8_t>(kAdd + static_cast<uint8_t>(node.op))});
    for (const Dim& side : node.sides) child(side);
  }

  void operator()(const WithDim& node) {
    put({kWithDim, node.operand, node.axis});
    child(node.dim);
  }

  void operator()(const Dims& node) {
    require_at_most(std::ssize(node.dims), UINT8_MAX, "dims");
    put({kDims, static_cast<uint8_t>(node.dims.size())});
    for (const Dim& dim : node.dims) child(dim);
  }

 private:
  static void require_at_most(int64_t length, int64_t limit, std::string_view unit) {
    if (length > limit) throw Decline(Reason::TooLong, {length, limit}, unit);
  }

  void put(std::initializer_list<uint8_t> bytes) {
    for (const uint8_t byte : bytes) bytes_.push_back(byte);
  }

  int64_t reserve(int width) {
    bytes_.resize(bytes_.size() + width);
    return std::ssize(bytes_) - width;
  }

  void fill(int64_t at, int width, uint64_t number) {
    for (int i = 0; i < width; ++i) bytes_[at + i] = static_cast<uint8_t>(number >> (8 * i));
  }

  void child(const Dim& dim) {
    require_depth(++depth_);
    const int64_t prefix = reserve(kLengthBytes);
    std::visit(*this, dim);
    const int64_t length = std::ssize(bytes_) - prefix - kLengthBytes;
    require_at_most(length, UINT16_MAX, "bytes in a child");
    fill(prefix, kLengthBytes, length);
    --depth_;
  }

  Bytes bytes_;
  int depth_ = 1;
};

/// Reads one node, which must fill its blob. A child gets a decoder of its own, so the numbers in a
/// decline are relative to the innermost blob.
class Decoder {
 public:
  Decoder(Blob blob, int depth) : whole_(blob), rest_(blob), depth_(depth) { require_depth(depth); }

  Dim dim() {
    switch (const uint8_t tag = take(1)[0]) {
      case kExtent: {
        const Blob fields = fixed(2);
        return finish(Extent{fields[0], fields[1]});
      }
      case kConst: return finish(Const{little_endian(fixed(kConstBytes))});
      case kParam: return finish(Param{fixed(1)[0]});
      case kAdd:
      case kSub:
      case kMul:
      case kDiv: return finish(Binary{static_cast<Arithmetic>(tag - kAdd), child(), child()});
      default: refuse(tag);
    }
  }

  ShapeExpr shape() {
    switch (const uint8_t tag = take(1)[0]) {
      case kSameAs: return finish(SameAs{fixed(1)[0]});
      case kWithDim: {
        const Blob fields = fixed(2);
        return finish(WithDim{fields[0], fields[1], child()});
      }
      case kDims: {
        std::vector<Dim> dims(fixed(1)[0]);
        for (Dim& dim : dims) dim = child();
        return finish(Dims{std::move(dims)});
      }
      default: refuse(tag);
    }
  }

 private:
  [[noreturn]] static void refuse(uint8_t tag) {
    throw tag == 0 ? Decline(Reason::ZeroTag) : Decline(Reason::ReservedTag, {tag});
  }

  static void require_bytes(int64_t need, Blob blob) {
    if (std::ssize(blob) < need) throw Decline(Reason::TruncatedBlob, {need, std::ssize(blob)});
  }

  static int64_t little_endian(Blob bytes) {
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size(); ++i) number |= uint64_t{bytes[i]} << (8 * i);
    return static_cast<int64_t>(number);
  }

  Blob take(int64_t count) {
    require_bytes(count, rest_);
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  /// The fields right after the tag. When they are short, the tag counts on both sides.
  Blob fixed(int64_t count) {
    require_bytes(1 + count, whole_);
    return take(count);
  }

  Dim child() { return Decoder(take(little_endian(take(kLengthBytes))), depth_ + 1).dim(); }

  template <class Node>
  Node finish(Node node) const {
    if (!rest_.empty()) throw Decline(Reason::TrailingBytes, {std::ssize(rest_)});
    return node;
  }

  Blob whole_;
  Blob rest_;
  int depth_;
};

}  // namespace

Bytes encode(const Expression& expression) {
  Encoder encoder;
  std::visit(Match{[](const OpRule&) { throw Decline(Reason::NoWireForm); },
                   [&](const auto& level) { std::visit(encoder, level); }},
             expression);
  return encoder.finish();
}

Dim decode_dim(Blob blob) { return Decoder(blob, 1).dim(); }

ShapeExpr decode_shape(Blob blob) { return Decoder(blob, 1).shape(); }

Expression decode(Blob blob) {
  if (!blob.empty() && blob[0] >= kExtent && blob[0] <= kDiv) return decode_dim(blob);
  return decode_shape(blob);
}

std::string to_hex(Blob blob) { return fmt::format("{:02X}", fmt::join(blob, " ")); }

Bytes from_hex(std::string_view text) {
  Bytes bytes;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    const std::string_view digits = text.substr(at, 2);
    const char* end = std::from_chars(digits.begin(), digits.end(), bytes.emplace_back(), 16).ptr;
    if (end - digits.begin() != 2) {
      throw Decline(Reason::BadSyntax, {static_cast<int64_t>(at) + 1}, "two hex digits");
    }
    at += 2;
  }
  return bytes;
}

}  // namespace uir::shape
