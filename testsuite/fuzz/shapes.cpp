#include <nlohmann/json.hpp>

#include "shape/codec.hpp"
#include "shape/decline.hpp"
#include "shape/notation.hpp"
#include "shape_request/answer.hpp"
#include "targets.hpp"

namespace uir::readers {

void shape_wire(const std::string& input) {
  const shape::Bytes blob(input.begin(), input.end());
  tolerating<shape::Decline>([&] { shape::from_hex(input); });
  tolerating<shape::Decline>(
      [&] { require(shape::encode(shape::decode(blob)) == blob, "the wire form is canonical"); });
}

void shape_text(const std::string& input) {
  const std::vector<std::string> roles{"x", "y"};
  tolerating<shape::Decline>([&] {
    const shape::Expression expression = shape::parse(input, roles);
    const std::string text = shape::to_text(expression);
    require(shape::to_text(shape::parse(text)) == text, "printing and parsing round-trip");
    require(shape::to_text(shape::decode(shape::encode(expression))) == text,
            "encoding and decoding round-trip");
  });
}

void shape_request(const std::string& input) {
  const auto request = nlohmann::json::parse(input, nullptr, false);
  if (request.is_discarded()) return;
  tolerating<Undecided>([&] { shape::answer(request, kLimits).dump(); });
}

}  // namespace uir::readers
