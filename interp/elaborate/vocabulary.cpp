#include "elaborate/vocabulary.hpp"

#include <algorithm>
#include <array>

#include "base/nearest_word.hpp"
#include "elaborate/type_rules.hpp"

namespace uir {
namespace {

namespace rules = type_rules;

template <Op kOp>
NodeId f32_function(Arguments& args) {
  return rules::of_one_f32(args, kOp);
}

constexpr auto kKeywords = std::to_array<Keyword>({
    {"add", rules::add},
    {"after", rules::after},
    {"alloc", rules::alloc, "dtype "},
    {"assert", rules::assertion},
    {"bitcast", rules::bitcast, "dtype "},
    {"buffer", rules::buffer, "dtype slot data url sha256 ", "dtype slot url sha256 "},
    {"call", rules::call},
    {"cast", rules::cast, "dtype "},
    {"cmpeq", rules::cmpeq},
    {"cmplt", rules::cmplt},
    {"const", rules::constant, "dtype "},
    {"detach", rules::detach},
    {"div", rules::div},
    {"end", rules::end},
    {"exp", rules::exp},
    {"exp2", f32_function<Op::Exp2>},
    {"expand", rules::expand, "shape ", ""},
    {"fdiv", rules::fdiv},
    {"floor", rules::floor},
    {"gradient", rules::gradient},
    {"index", rules::index},
    {"load", rules::load},
    {"log", rules::log},
    {"log2", f32_function<Op::Log2>},
    {"matmul", rules::matmul},
    {"max", rules::max},
    {"mma", rules::mma, "lda ldb ldc "},
    {"mod", rules::mod},
    {"mul", rules::mul},
    {"neg", rules::neg},
    {"pad", rules::pad, "pads ", ""},
    {"param", rules::param, "dtype shape ", "slot dtype addrspace "},
    {"permute", rules::permute, "order ", ""},
    {"range", rules::range, "axis "},
    {"recip", f32_function<Op::Recip>},
    {"reduce", rules::reduce, "op pop "},
    {"relu", rules::relu},
    {"reshape", rules::reshape, "shape ", ""},
    {"shl", rules::shl},
    {"shrink", rules::shrink, "shape ", ""},
    {"sin", f32_function<Op::Sin>},
    {"sqrt", f32_function<Op::Sqrt>},
    {"stack", rules::stack},
    {"stage", rules::stage},
    {"store", rules::store},
    {"sub", rules::sub},
    {"where", rules::where},
    {"xor", rules::exclusive_or},
});
static_assert(std::ranges::is_sorted(kKeywords, {}, &Keyword::spelling));

constexpr Keyword kAlias{"", [](Arguments& args) { return args.node(0); }};

bool lists_key(std::string_view keys, std::string_view key) {
  for (; !keys.empty(); keys.remove_prefix(keys.find(' ') + 1)) {
    if (keys.substr(0, keys.find(' ')) == key) return true;
  }
  return false;
}

[[noreturn]] void unknown_op(const Source& source, const Statement& statement) {
  Diagnostic error = diagnose(Rule::UnknownOp, source.locate(statement.op_span),
                              "there is no op `{}`", statement.op);
  NearestWord nearest(statement.op);
  for (const Keyword& keyword : kKeywords) nearest.consider(keyword.spelling);
  if (statement.op == "const") {
    error.help = "in the official dialect a literal stands alone, as in `%a = 1`";
  } else if (parse_literal(statement.op, Dialect::Draft)) {
    error.help = fmt::format("a constant is written `const {}`", statement.op);
  } else if (!nearest.word().empty()) {
    error.help = fmt::format("did you mean `{}`?", nearest.word());
  }
  throw error;
}

}  // namespace

const Keyword& look_up_keyword(const Source& source, Dialect dialect, const Statement& statement) {
  if (statement.op.empty()) return kAlias;
  const bool official = dialect == Dialect::Official;
  const std::string_view op = statement.op;
  const auto* found = std::ranges::lower_bound(kKeywords, op, {}, &Keyword::spelling);
  if (found == kKeywords.end() || found->spelling != op || (official && op == "const")) {
    unknown_op(source, statement);
  }
  const std::string_view keys = official ? found->official_attributes : found->draft_attributes;
  for (const Attribute& attribute : statement.attributes) {
    if (!lists_key(keys, attribute.key)) {
      throw diagnose(Rule::UnknownAttribute, source.locate(attribute.span), "`{}` takes no `{}=`",
                     op, attribute.key)
          .advise(keys.empty() ? "" : fmt::format("it takes: {}", keys.substr(0, keys.size() - 1)));
    }
    if (statement.attribute(attribute.key) != &attribute.value) {
      throw diagnose(Rule::DuplicateAttribute, source.locate(attribute.span),
                     "`{}=` is given twice", attribute.key);
    }
  }
  return *found;
}

}  // namespace uir
