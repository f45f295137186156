#include "shape/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "syntax/characters.hpp"

namespace uir::shape {
namespace {

class NotationReader {
 public:
  NotationReader(std::string_view text, std::span<const std::string> roles)
      : text_(text), roles_(roles) {}

  Expression whole() {
    Expression result = expression();
    if (next_token() != text_.size()) expected("the end of the expression");
    return result;
  }

 private:
  // Braces evaluate their elements from left to right, which the arguments rely on.
  Expression expression() {
    if (open("same_as")) return ShapeExpr{SameAs{last(operand())}};
    if (open("with_dim")) return ShapeExpr{WithDim{comma(operand()), comma(axis()), last(dim(2))}};
    if (open("dims")) return ShapeExpr{Dims{last(list([&] { return dim(2); }))}};
    if (open("matmul")) return OpRule{Matmul{comma(operand()), last(operand())}};
    if (open("gather")) return OpRule{Gather{comma(operand()), comma(operand()), last(byte())}};
    if (open("reduce")) {
      return OpRule{Reduce{comma(operand()), list([&] { return integer(); }), last(keepdim())}};
    }
    return dim(1);
  }

  Dim dim(int depth) {
    require_depth(depth);
    if (open("extent")) return Extent{comma(operand()), last(axis())};
    if (open("const")) return Const{last(integer())};
    if (open("param")) return Param{last(byte())};
    for (size_t op = 0; op < kArithmeticNames.size(); ++op) {
      if (!open(kArithmeticNames[op])) continue;
      return Binary{static_cast<Arithmetic>(op), comma(dim(depth + 1)), last(dim(depth + 1))};
    }
    expected(fmt::format("{}extent, const, param, add, sub, mul or div",
                         depth == 1 ? "same_as, with_dim, dims, reduce, gather, matmul, " : ""));
  }

  uint8_t operand() {
    const std::string_view role = word();
    if (role.empty() || is_digit(role[0])) {
      return number<uint8_t>("an operand's name, or its position from 0 to 255");
    }
    const auto addressable = roles_.first(std::min<size_t>(roles_.size(), UINT8_MAX + 1));
    const auto found = std::ranges::find(addressable, role);
    if (found == addressable.end()) throw Decline(Reason::UnknownRole, {column()}, role);
    at_ += role.size();
    return found - addressable.begin();
  }

  uint8_t axis() { return keyword("last") ? kLast : number<uint8_t>("`last` or an axis to 255"); }
  uint8_t byte() { return number<uint8_t>("a number from 0 to 255"); }
  int64_t integer() { return number<int64_t>("a 64-bit decimal integer"); }

  bool keepdim() {
    if (!accept(',')) return false;
    if (!keyword("keepdim")) expected("`keepdim`");
    return true;
  }

  template <class Number>
  Number number(std::string_view wanted) {
    Number value{};
    const auto [end, error] = std::from_chars(text_.begin() + next_token(), text_.end(), value);
    if (error != std::errc{}) expected(wanted);
    at_ = end - text_.begin();
    return value;
  }

  template <class Read>
  std::vector<std::invoke_result_t<Read>> list(Read element) {
    std::vector<std::invoke_result_t<Read>> elements;
    expect('[');
    if (accept(']')) return elements;
    do elements.push_back(element());
    while (accept(','));
    expect(']');
    return elements;
  }

  template <class Argument>
  Argument comma(Argument argument) {
    expect(',');
    return argument;
  }

  template <class Argument>
  Argument last(Argument argument) {
    expect(')');
    return argument;
  }

  bool open(std::string_view head) {
    if (!keyword(head)) return false;
    if (!text_.substr(at_).starts_with('(')) expected(fmt::format("`(` right after {}", head));
    ++at_;
    return true;
  }

  bool keyword(std::string_view wanted) {
    if (word() != wanted) return false;
    at_ += wanted.size();
    return true;
  }

  std::string_view word() {
    const std::string_view rest = text_.substr(next_token());
    return {rest.begin(), std::ranges::find_if_not(rest, is_name_character)};
  }

  bool accept(char mark) {
    if (!text_.substr(next_token()).starts_with(mark)) return false;
    ++at_;
    return true;
  }

  void expect(char mark) {
    if (!accept(mark)) expected(fmt::format("`{}`", mark));
  }

  size_t next_token() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_;
  }

  int64_t column() const { return static_cast<int64_t>(at_) + 1; }

  [[noreturn]] void expected(std::string_view wanted) const {
    throw Decline(Reason::BadSyntax, {column()}, wanted);
  }

  std::string_view text_;
  std::span<const std::string> roles_;
  size_t at_ = 0;
};

struct NotationWriter {
  std::string text;

  template <class... Nodes>
  void operator()(const std::variant<Nodes...>& level) {
    std::visit(*this, level);
  }

  void operator()(const Extent& node) { write("extent({},{})", node.operand, axis(node.axis)); }
  void operator()(const Const& node) { write("const({})", node.value); }
  void operator()(const Param& node) { write("param({})", node.field); }
  void operator()(const SameAs& node) { write("same_as({})", node.operand); }
  void operator()(const Matmul& node) { write("matmul({},{})", node.left, node.right); }
  void operator()(const Gather& node) {
    write("gather({},{},{})", node.data, node.index, node.axis);
  }
  void operator()(const Binary& node) { enclose(fmt::format("{}(", node.name()), node.sides, ")"); }
  void operator()(const Dims& node) { enclose("dims([", node.dims, "])"); }

  void operator()(const WithDim& node) {
    enclose(fmt::format("with_dim({},{},", node.operand, axis(node.axis)), {&node.dim, 1}, ")");
  }

  void operator()(const Reduce& node) {
    write("reduce({},[{}]{})", node.operand, fmt::join(node.axes, ","),
          node.keepdim ? ",keepdim" : "");
  }

  static std::string axis(uint8_t axis) { return axis == kLast ? "last" : std::to_string(axis); }

  template <class... Args>
  void write(fmt::format_string<Args...> format, Args&&... args) {
    text += fmt::format(format, std::forward<Args>(args)...);
  }

  void enclose(std::string_view before, std::span<const Dim> dims, std::string_view after) {
    text += before;
    for (const Dim& dim : dims) {
      if (&dim != dims.data()) text += ',';
      (*this)(dim);
    }
    text += after;
  }
};

}  // namespace

Expression parse(std::string_view text, std::span<const std::string> roles) {
  return NotationReader(text, roles).whole();
}

std::string to_text(const Expression& expression) {
  NotationWriter writer;
  writer(expression);
  return std::move(writer.text);
}

}  // namespace uir::shape
