#include <gtest/gtest.h>

#include <random>

#include "shape/codec.hpp"
#include "shape/evaluate.hpp"
#include "shape/notation.hpp"
#include "shape/rules.hpp"

namespace uir::shape {
namespace {

/// What `action` gives, or its decline as "Name 1 2".
template <class Action>
std::string outcome(Action action) {
  try {
    return action();
  } catch (const Decline& decline) {
    std::string text(decline.name());
    for (const auto& [field, number] : decline.payload()) text += fmt::format(" {}", number);
    return text;
  }
}

std::string encoded(const std::string& text) {
  return outcome([&] { return to_hex(encode(parse(text))); });
}

std::string decoded(const std::string& hex) {
  return outcome([&] { return to_text(decode(from_hex(hex))); });
}

std::string evaluated(const std::string& text, bool as_shape = false) {
  const Inputs inputs{{{6, 7}, {5, kSymbolic}, {}, {7, 2}}, {INT64_MIN, INT64_MAX}};
  const auto shown = [](const std::optional<Extents>& shape) {
    return shape ? fmt::format("[{}]", fmt::join(*shape, ",")) : "gap";
  };
  return outcome([&] {
    const Expression expression = parse(text);
    const auto* dim = std::get_if<Dim>(&expression);
    if (as_shape) return shown(output_shape(expression, inputs));
    if (dim == nullptr) return shown(eval_shape(std::get<ShapeExpr>(expression), inputs));
    const auto value = eval_dim(*dim, inputs);
    return value ? std::to_string(*value) : "gap";
  });
}

std::string nested(int levels) {
  std::string text;
  for (int i = 1; i < levels; ++i) text += "add(param(0),";
  return text + "param(0)" + std::string(levels - 1, ')');
}

TEST(ShapeCodec, LaysOutEachNode) {
  EXPECT_EQ(encoded("sub( extent(3, 255), const(-2) )"),
            "06 03 00 02 03 FF 09 00 03 FE FF FF FF FF FF FF FF");
  EXPECT_EQ(encoded("with_dim(2,4,param(9))"), "0A 02 04 02 00 04 09");
  EXPECT_EQ(encoded("dims([param(1),param(2)])"), "0B 02 02 00 04 01 02 00 04 02");
  EXPECT_EQ(decoded("0107"), "same_as(7)");
}

TEST(ShapeCodec, DeclinesTheFirstFaultRelativeToItsChild) {
  EXPECT_EQ(decoded(""), "TruncatedBlob 1 0");
  EXPECT_EQ(decoded("02 01"), "TruncatedBlob 3 2");
  EXPECT_EQ(decoded("07 02"), "TruncatedBlob 2 1");
  EXPECT_EQ(decoded("07 00 00 00 00"), "TruncatedBlob 1 0");
  EXPECT_EQ(decoded("07 05 00 00"), "TruncatedBlob 5 1");
  EXPECT_EQ(decoded("07 02 00 03 01 01 00 00"), "TruncatedBlob 9 2");
  EXPECT_EQ(decoded("07 04 00 04 00 AA BB"), "TrailingBytes 2");
  EXPECT_EQ(decoded("0B 01 02 00 01 00"), "ReservedTag 1");
  EXPECT_EQ(decoded("0B 01 01 00 00"), "ZeroTag");
  EXPECT_EQ(decoded("04 0"), "BadSyntax 4");
}

TEST(ShapeCodec, DeclinesWhatTheWireCannotHold) {
  EXPECT_EQ(decoded(encoded(nested(kMaxDepth))), nested(kMaxDepth));
  EXPECT_EQ(encoded(nested(100'000)), "TooDeep 256");
  const Bytes deepest = encode(parse(nested(kMaxDepth)));
  EXPECT_EQ(decoded(fmt::format("0B 01 {:02X} {:02X} {}", deepest.size() % 256,
                                deepest.size() / 256, to_hex(deepest))),
            "TooDeep 256");

  std::string wide = "const(1)";
  for (int i = 0; i < 13; ++i) wide = fmt::format("mul({0},{0})", wide);
  EXPECT_EQ(encoded("dims([" + wide + "])"), "TooLong 114683 65535");
  EXPECT_EQ(encoded(to_text(ShapeExpr{Dims{std::vector<Dim>(256)}})), "TooLong 256 255");
  EXPECT_EQ(encoded("matmul(0,1)"), "NoWireForm");
}

TEST(ShapeNotation, NamesTheColumnOfAFault) {
  EXPECT_EQ(encoded("const (1)"), "BadSyntax 6");
  EXPECT_EQ(encoded("param(256)"), "BadSyntax 7");
  EXPECT_EQ(encoded("add(same_as(0),const(1))"), "BadSyntax 5");
  EXPECT_EQ(encoded("const(1) + 2"), "BadSyntax 10");
  EXPECT_EQ(encoded("same_as(x)"), "UnknownRole 9");
  const std::vector<std::string> roles{"a", "b", "b"};
  EXPECT_EQ(to_text(parse("gather(b, a, 1)", roles)), "gather(1,0,1)");
}

TEST(ShapeEvaluation, ADeclineWinsOverAGapAndAGapOverArithmetic) {
  EXPECT_EQ(evaluated("div(extent(1,last),const(0))"), "gap");
  EXPECT_EQ(evaluated("mul(const(0),extent(1,1))"), "gap");
  EXPECT_EQ(evaluated("add(extent(1,1),div(const(1),const(0)))"), "DivideByZero");
  EXPECT_EQ(evaluated("dims([extent(1,1),param(2),extent(9,0)])"), "ParamOutOfRange 2 2");
  EXPECT_EQ(evaluated("with_dim(4,9,param(9))"), "OperandOutOfRange 4 4");
  EXPECT_EQ(evaluated("with_dim(2,last,param(9))"), "AxisOutOfRange 255 0");
  EXPECT_EQ(evaluated("with_dim(1,1,param(0))"), "[5,-9223372036854775808]");
}

TEST(ShapeEvaluation, DivisionFloorsAndOverflowDeclines) {
  EXPECT_EQ(evaluated("div(const(9),const(-2))"), "-5");
  EXPECT_EQ(evaluated("div(const(-9),const(-2))"), "4");
  EXPECT_EQ(evaluated("div(param(0),const(-1))"), "Overflow -9223372036854775808 -1");
  for (const char* text :
       {"add(param(1),const(1))", "sub(param(0),const(1))", "mul(param(1),const(2))"}) {
    EXPECT_TRUE(evaluated(text).starts_with("Overflow")) << text;
  }
}

TEST(ShapeRules, GiveOutputShapes) {
  EXPECT_EQ(evaluated("reduce(0,[1,1,255,-1],keepdim)", true), "[6,1]");
  EXPECT_EQ(evaluated("reduce(1,[1])", true), "[5]");
  EXPECT_EQ(evaluated("gather(0,3,1)", true), "[6,7,2]");
  EXPECT_EQ(evaluated("gather(0,3,2)", true), "AxisOutOfRange 2 2");
  EXPECT_EQ(evaluated("matmul(0,3)", true), "[6,2]");
  EXPECT_EQ(evaluated("matmul(3,0)", true), "ExtentMismatch 2 6");
  EXPECT_EQ(evaluated("matmul(0,2)", true), "RankMismatch 2 0");
  EXPECT_EQ(evaluated("matmul(1,3)", true), "gap");
  EXPECT_EQ(evaluated("const(-1)", true), "NegativeExtent -1");
  EXPECT_THROW(matmul_shape({2, 3, 4}, {3, 4, 5}), Decline);
  EXPECT_EQ(matmul_shape({kSymbolic, 4}, {4, 5}), (Extents{kSymbolic, 5}));
}

Dim random_dim(std::mt19937_64& random, int depth) {
  const auto byte = [&] { return static_cast<uint8_t>(random()); };
  switch (random() % (depth == 0 ? 3 : 7)) {
    case 0: return Extent{byte(), byte()};
    case 1: return Const{static_cast<int64_t>(random()) >> (random() % 64)};
    case 2: return Param{byte()};
    default:
      return Binary{static_cast<Arithmetic>(random() % 4), random_dim(random, depth - 1),
                    random_dim(random, depth - 1)};
  }
}

Expression random_wire_expression(std::mt19937_64& random) {
  const auto byte = static_cast<uint8_t>(random());
  Dims list;
  switch (random() % 4) {
    case 0: return random_dim(random, 6);
    case 1: return ShapeExpr{SameAs{byte}};
    case 2: return ShapeExpr{WithDim{byte, static_cast<uint8_t>(random()), random_dim(random, 4)}};
    default:
      for (int i = byte % 9; i > 0; --i) list.dims.push_back(random_dim(random, 3));
      return ShapeExpr{list};
  }
}

TEST(ShapeProperties, DecodingInvertsEncodingAndParsingInvertsPrinting) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 3000; ++round) {
    const Expression expression = random_wire_expression(random);
    ASSERT_TRUE(decode(encode(expression)) == expression) << to_text(expression);
    ASSERT_TRUE(parse(to_text(expression)) == expression) << to_text(expression);
  }
}

TEST(ShapeProperties, ADamagedBlobDeclinesOrIsCanonical) {
  std::mt19937_64 random(2);
  int declined = 0;
  constexpr int kRounds = 5000;
  for (int round = 0; round < kRounds; ++round) {
    Bytes blob = encode(random_wire_expression(random));
    EXPECT_THROW(decode(Blob(blob).first(random() % blob.size())), Decline);
    blob[random() % blob.size()] = random() % 16;
    try {
      const Expression expression = decode(blob);
      ASSERT_EQ(encode(expression), blob);
    } catch (const Decline&) {
      ++declined;
    }
  }
  EXPECT_GT(declined, kRounds / 10);
  EXPECT_LT(declined, kRounds * 9 / 10);
}

}  // namespace
}  // namespace uir::shape
