#include <fmt/format.h>

#include "fuzz/writer.hpp"

namespace uir::fuzz {

Bits Writer::any_bits(DType dtype) {
  constexpr size_t kPlainEdges = 5;
  const std::span<const Bits> edges = edge_values(dtype);
  // A rewrite often needs one constant twice, as in `(x * c) div c`.
  std::vector<Bits>& earlier = earlier_literals_[dtype];
  if (!earlier.empty() && dice_.percent(15)) return dice_.pick(earlier);
  Bits bits = 0;
  if (!earlier.empty() && dtype != DType::I8 && dtype != DType::Bool &&
      sometimes(Feature::EdgeValues, 15)) {
    // The last one's neighbour, or its negation.
    bits = earlier.back() ^ (dice_.percent(50) ? 1 : 0x80000000);
    if (dtype == DType::F32 && is_nan(bits)) bits = kCanonicalNan;
  } else if (dice_.percent(25)) {
    bits = dice_.pick(edges.first(std::min(edges.size(), kPlainEdges)));
  } else if (sometimes(Feature::EdgeValues, 55)) {
    bits = dice_.percent(75) ? dice_.pick(edges) : dice_.wide(dtype);
    if (dtype == DType::F32 && dice_.percent(15)) bits = kCanonicalNan;
    if (dtype == DType::I32 && dice_.percent(15)) bits = to_bits(INT32_MIN);
  } else if (dtype == DType::I32 && dice_.percent(60)) {
    bits = to_bits(dice_.between(-9, 9));
  } else {
    bits = dice_.ordinary(dtype);
  }
  return earlier.emplace_back(bits);
}

Term Writer::spelled(DType dtype, Bits bits) {
  std::string text = literal_text(dtype, bits);
  if (dtype == DType::Bool || !sometimes(Feature::Spellings, 40)) return Term::word(text);
  const size_t first_digit = text.starts_with('-') ? 1 : 0;
  if (dtype != DType::F32) {
    const bool hex = official() && first_digit == 0 && dice_.percent(50);
    return Term::word(hex ? fmt::format("0x{:X}", bits) : text.insert(first_digit, "0"));
  }
  if (text.ends_with(".0")) return Term::word(text.substr(0, text.size() - 1));
  if (text.substr(first_digit).starts_with("0.")) return Term::word(text.erase(first_digit, 1));
  if (text.ends_with("inf")) return Term::word(text.replace(first_digit, 3, "1e39"));
  return Term::word(is_nan(bits) ? text : fmt::format("{:.9E}", as_f32(bits)));
}

void Writer::constant() {
  Value value = literal(any_dtype());
  if (value.dtype == DType::F32 && sometimes(Feature::Spellings, 50)) {
    // The first three round differently by way of a double than directly.
    value.term.text = dice_.one_of({"1.00000005960464477539062500001", "16777217.0000000001",
                                    "-8388608.50000000001", "1e-46", "3.4028236e38", "1e-400"});
  }
  if (official()) return offer(apply("", {value}));
  if (value.dtype == DType::F32 || dice_.percent(60)) return offer(apply("const", {value}));
  const DType dtype = any_dtype();
  offer(emit("const", {value}, dtype, {}, {dtype_attribute(dtype)}));
}

}  // namespace uir::fuzz
