// `simplify` and `convert`: both must keep every bit.

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "convert/convert.hpp"
#include "eval/eval.hpp"
#include "ir/math.hpp"
#include "language/programs.hpp"
#include "simplify/simplify.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;

constexpr std::array kEdgeIntegers{0, 1,  -1, 2,           3,         -7,       4,
                                   8, 31, 32, 1 << 24 | 1, INT32_MAX, INT32_MIN};
constexpr std::array kEdgeReals{0.0F,
                                -0.0F,
                                1.0F,
                                -1.0F,
                                2.5F,
                                3e9F,
                                -2147483648.0F,
                                scalar::kInfinity,
                                -scalar::kInfinity,
                                scalar::kNan};

/// Random scalar expressions over %i, %j, %x and %c, dense in what the rewrites look for.
class Expressions {
 public:
  Expressions(Dialect dialect, uint32_t seed)
      : official_(dialect == Dialect::Official), random_(seed) {
    int slot = 0;
    for (const auto& [name, dtype] :
         {std::pair('i', "i32"), {'j', "i32"}, {'x', "f32"}, {'c', "bool"}}) {
      text_ +=
          fmt::format(official_ ? fmt::runtime("%{} = param [] slot={} dtype={} addrspace=ALU\n")
                                : fmt::runtime("%{} = param {} dtype={}\n"),
                      name, slot++, dtype);
    }
    text_ += fmt::format("%out = detach {}\n", operand("ifb"[below(3)], 5));
  }

  const std::string& text() const { return text_; }

  EvalOptions inputs() {
    return {
        .arguments = {
            {0, {element('i')}}, {1, {element('i')}}, {2, {element('f')}}, {3, {element('b')}}}};
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  Bits element(char type) {
    if (type == 'b') return below(2);
    return type == 'i' ? to_bits(kEdgeIntegers[below(kEdgeIntegers.size())])
                       : to_bits(kEdgeReals[below(kEdgeReals.size())]);
  }

  /// In a form, I, F and B stand for operands, and K for an i32 literal.
  std::string operand(char type, int depth) {
    std::vector<std::string>& names = names_[type];
    if (depth == 0 || below(5) == 0) {
      const DType dtype = type == 'i' ? DType::I32 : type == 'f' ? DType::F32 : DType::Bool;
      return below(3) == 0 ? literal_text(dtype, element(type)) : names[below(names.size())];
    }
    std::vector<std::string> forms = forms_.at(type);
    if (official_ && type == 'b')
      forms.insert(forms.end(), {"add B B", "mul B B", "max B B", "cmplt B B"});
    const std::string form = forms[below(forms.size())];
    std::string written;
    for (const char c : form) {
      if (c == 'K') {
        written += literal_text(DType::I32, element('i'));
      } else {
        written += c >= 'A' && c <= 'Z' ? operand(static_cast<char>(c - 'A' + 'a'), depth - 1)
                                        : std::string(1, c);
      }
    }
    names.push_back(fmt::format("%{}{}", type, names.size()));
    text_ += fmt::format("{} = {}\n", names.back(), written);
    return names.back();
  }

  bool official_;
  std::mt19937 random_;
  std::string text_;
  std::map<char, std::vector<std::string>> names_{
      {'i', {"%i", "%j"}}, {'f', {"%x"}}, {'b', {"%c"}}};
  std::map<char, std::vector<std::string>> forms_{
      {'i',
       {"add I I", "add I K", "mul I I", "mul I K", "max I I", "max I K", "div I I", "div I K",
        "mod I I", "mod I K", "mod I 8", "xor I I", "shl I I", "shl I 2", "where B I I",
        "cast B dtype=i32", "cast F dtype=i32", "bitcast F dtype=i32"}},
      {'f',
       {"add F F", "mul F F", "max F F", "neg F", "recip F", "where B F F", "cast I dtype=f32",
        "cast B dtype=f32", "bitcast I dtype=f32"}},
      {'b',
       {"cmplt I I", "cmplt F F", "xor B B", "where B B B", "cast I dtype=bool",
        "cast F dtype=bool"}}};
};

void expect_same_out(const std::function<std::string(const Program&)>& rewrite, uint32_t programs) {
  for (uint32_t seed = 0; seed < programs; ++seed) {
    const Dialect dialect = seed % 2 == 0 ? Dialect::Draft : Dialect::Official;
    Expressions expressions(dialect, seed);
    const Program before = load_text(expressions.text(), {dialect});
    const Program after = load_text(rewrite(before));
    for (int trial = 0; trial < 12; ++trial) {
      const EvalOptions inputs = expressions.inputs();
      const ValueResult wanted = evaluate(before, before.find("out"), inputs);
      if (wanted.error) continue;
      ASSERT_EQ(evaluate(after, after.find("out"), inputs).value.elements, wanted.value.elements)
          << before.source.text() << "became\n"
          << after.source.text();
    }
  }
}

TEST(Simplify, KeepsEveryBitOfRandomExpressions) { expect_same_out(simplify, 3000); }

TEST(Convert, KeepsEveryBitOfRandomExpressions) {
  expect_same_out(
      [](const Program& program) {
        return convert(program,
                       program.dialect() == Dialect::Draft ? Dialect::Official : Dialect::Draft);
      },
      600);
}

TEST(Simplify, FindsTheShortForm) {
  const std::string params =
      "%x = param 0 dtype=i32\n%y = param 1 dtype=i32\n%f = param 2 dtype=f32\n";
  for (const auto& [statements, last] : std::vector<std::pair<std::string, std::string>>{
           {"%a = add %x %y\n%b = neg %y\n%out = add %b %a", "%out = param 0 dtype=i32"},
           {"%a = shl %x 3\n%b = add %a %x\n%out = add %b %x", "%out = mul %x 10"},
           {"%a = add %x %y\n%b = add %y %x\n%out = xor %a %b", "%out = const 0"},
           {"%a = div %x 4\n%out = div %a 8", "%out = div %x 32"},
           {"%p = max %x 0\n%k = mod %p 8\n%r = mul %k 4\n%s = add %r 3\n%out = div %s 4",
            "%out = mod %p 8"},
           {"%c = cmplt %x %y\n%out = where %c %y %x", "%out = max %x %y"},
           {"%n = neg %f\n%m = neg %n\n%out = add %m -0.0", "%out = param 2 dtype=f32"},
           {"%out = add %f 0.0", "%out = add %f 0.0"},
           {"%v = stack 1 2 3\n%s = reduce %v op=mul\n%out = add %x %s", "%out = add %x 6"},
           {"%v = stack %x %y\n%m = reshape %v shape=[2 1]\n%w = reshape %m shape=[2]\n%out = "
            "index %w 1",
            "%out = param 1 dtype=i32"},
       }) {
    EXPECT_THAT(simplify(load_text(params + statements)), testing::EndsWith(last + "\n"))
        << statements;
  }
}

TEST(Simplify, LeavesAnOffsetProvable) {
  const std::string simple = simplify(load_text(
      "%x = param 0 dtype=i32\n%v = param 1 dtype=f32 shape=[4]\n%p = max %x 0\n%k = mod %p 2\n"
      "%flip = xor %k 1\n%q = max %flip 0\n%o = mod %q 2\n%w = shrink %v %o shape=[2]\n%out = "
      "stage %w"));
  EXPECT_THAT(codes_in(simple), testing::IsEmpty());
  EXPECT_THAT(simple, HasSubstr("%out  = shrink"));
}

TEST(Convert, KeepsNamesAndCommentsBothWays) {
  const std::string draft =
      "# Header\n\n%two = const 2  # why\n%b   = buffer 2 dtype=i32 slot=0 data=[1 2]\n"
      "# A view\n%v = shrink %b 1 shape=[]\n%p = param 3 dtype=f32 shape=[2]\n# The end\n";
  const std::string official = convert(load_text(draft), Dialect::Official);
  EXPECT_EQ(
      official,
      "# dialect: official\n# Header\n\n%two = 2  # why\n%b   = buffer 2 [1 2] dtype=i32 slot=0\n"
      "# A view\n%v = shrink %b 1 []\n%p = param [2] slot=3 dtype=f32 addrspace=ALU\n# The end\n");
  EXPECT_EQ(convert(load_text(official), Dialect::Draft), draft);
}

TEST(Convert, ClampsWhatTheOtherProverCannotSee) {
  const Program official = load_text(
      "%s = [] %b = buffer 0x8 dtype=i32 slot=0 %c = %b %i = range 4 %o = shl %i 1 "
      "%v = shrink %c %o %s %w = store %v %o %e = end %w %i %b1 = after %b %e",
      kOfficial);
  EXPECT_EQ(final_buffers(load_text(convert(official, Dialect::Draft))).buffers,
            final_buffers(official).buffers);
}

TEST(Convert, RewritesAnAssertOfTwoComputedValues) {
  for (const auto& [left, right, passes] : {std::tuple("nan 0.0", "nan -0.0", true),
                                            {"nan 1.0", "1.0 1.0", false},
                                            {"inf 1.0", "inf 2.0", false}}) {
    const Program official = load_text(
        convert(load_text(fmt::format(
                    "%a = stack {}\n%b = stack {}\n%c = stage %b\n%t = assert %a %c", left, right)),
                Dialect::Official));
    EXPECT_EQ(run_asserts(official).name, passes ? "" : "t");
  }
}

TEST(Convert, SaysWhyItCannot) {
  const auto reason = [](const std::string& draft) -> std::string {
    try {
      return convert(load_text(draft), Dialect::Official);
    } catch (const Unconvertible& refusal) {
      return fmt::format("{}: {}", refusal.reason.at.line, refusal.what());
    }
  };
  EXPECT_THAT(reason("%q = div 1 0\n%t = assert %q 0"),
              HasSubstr("1: the official dialect has no run-time"));
  EXPECT_EQ(
      reason("%a = buffer 1 dtype=i32 slot=0\n%b = buffer 2 dtype=i32 slot=1\n%one = stack 1\n"
             "%once = store %a %one\n%k = range 2\n%v = shrink %b %k shape=[]\n%w = store %v %k\n"
             "%e = end %once %w %k\n%b1 = after %b %e"),
      "4: %once runs outside every loop, but in the official dialect it would run in the loop %k");
}

}  // namespace
}  // namespace uir::test
