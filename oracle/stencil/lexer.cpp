#include "stencil/lexer.hpp"

#include <algorithm>

#include "stencil/fault.hpp"
#include "syntax/characters.hpp"

namespace uir::stencil {
namespace {

constexpr std::string_view kKeywords[] = {
    "False", "None",   "True", "and", "assert", "class", "def", "elif", "else",   "for",  "from",
    "if",    "import", "in",   "is",  "lambda", "not",   "or",  "pass", "return", "while"};

// A longer mark comes before those that it starts with.
constexpr std::string_view kMarks[] = {"...", "//=", "->", "**", "//", ">>", "<=", ">=", "==",
                                       "!=",  "+=",  "-=", "*=", "/=", "%=", "+",  "-",  "*",
                                       "/",   "%",   "|",  "&",  "<",  ">",  "=",  "(",  ")",
                                       "[",   "]",   ",",  ":",  ".",  "@"};

class Lexer {
 public:
  Lexer(const Source& source, const Limits& limits)
      : source_(source), limits_(limits), text_(source.text()) {}

  std::vector<Token> run() {
    while (at_ < text_.size()) line();
    for (size_t open = indents_.size(); open > 1; --open) emit(Token::Kind::Dedent, at_);
    emit(Token::Kind::End, at_);
    return std::move(tokens_);
  }

 private:
  /// One logical line: brackets and backslashes join several.
  void line() {
    const size_t start = at_;
    skip_while([](char c) { return c == ' ' || c == '\t'; });
    const std::string_view margin = text_.substr(start, at_ - start);
    skip_blanks();
    if (at_ == text_.size() || skip("\n")) return;
    indent(margin);
    size_t end = at_;
    for (; at_ < text_.size() && peek() != '\n'; skip_blanks()) {
      token();
      end = at_;
    }
    if (!brackets_.empty()) fail(brackets_.back(), "this bracket is never closed");
    tokens_.push_back({Token::Kind::Newline, {static_cast<uint32_t>(end), 0}});
    skip("\n");
  }

  void indent(std::string_view margin) {
    if (margin.size() > indents_.back().size() && margin.starts_with(indents_.back())) {
      indents_.push_back(margin);
      emit(Token::Kind::Indent, at_);
    }
    while (margin.size() < indents_.back().size()) {
      indents_.pop_back();
      emit(Token::Kind::Dedent, at_);
    }
    if (margin != indents_.back()) {
      fail(at_, "this line's spaces and tabs line up with no block above it");
    }
  }

  void skip_blanks() {
    do {
      skip_while([](char c) { return c == ' ' || c == '\t'; });
      if (peek() == '#') skip_while([](char c) { return c != '\n' && c != '\r'; });
      if (peek() == '\r' && peek(1) == '\n') ++at_;
    } while (skip("\\\n") || skip("\\\r\n") || (!brackets_.empty() && skip("\n")));
  }

  void token() {
    const size_t start = at_;
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      number();
      emit(Token::Kind::Number, start);
    } else if (is_name_character(peek())) {
      skip_while(is_name_character);
      const bool keyword = std::ranges::count(kKeywords, text_.substr(start, at_ - start)) > 0;
      emit(keyword ? Token::Kind::Keyword : Token::Kind::Name, start);
    } else if (peek() == '"' || peek() == '\'') {
      string();
      emit(Token::Kind::String, start);
    } else {
      mark();
      emit(Token::Kind::Mark, start);
    }
  }

  /// Takes all that could be meant as one number. The parser judges it.
  void number() {
    do skip_while([](char c) { return is_name_character(c) || c == '.'; });
    while ((text_[at_ - 1] == 'e' || text_[at_ - 1] == 'E') && (skip("-") || skip("+")));
  }

  void string() {
    const size_t start = at_;
    const bool triple = peek(1) == peek() && peek(2) == peek();
    const std::string_view quote = text_.substr(at_, triple ? 3 : 1);
    for (at_ += quote.size(); !skip(quote); at_ += peek() == '\\' && peek(1) != '\0' ? 2 : 1) {
      if (at_ == text_.size() || (!triple && peek() == '\n')) fail(start, "this string never ends");
    }
  }

  void mark() {
    const size_t start = at_;
    if (!std::ranges::any_of(kMarks, [&](std::string_view mark) { return skip(mark); })) {
      if (!is_graphic(peek())) throw InvalidProgram(misplaced_character(source_, at_));
      fail(at_, fmt::format("`{}` has no meaning here", peek()));
    }
    const char first = text_[start];
    if (first == '(' || first == '[') brackets_.push_back(start);
    if (first != ')' && first != ']') return;
    if (brackets_.empty()) fail(start, "this bracket closes nothing");
    if ((text_[brackets_.back()] == '(') != (first == ')')) {
      fail(start, fmt::format("this bracket does not match the one opened on line {}",
                              source_.line_of(brackets_.back())));
    }
    brackets_.pop_back();
  }

  char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  bool skip(std::string_view wanted) {
    if (!text_.substr(at_).starts_with(wanted)) return false;
    at_ += wanted.size();
    return true;
  }

  template <class Predicate>
  void skip_while(Predicate holds) {
    while (at_ < text_.size() && holds(text_[at_])) ++at_;
  }

  void emit(Token::Kind kind, size_t start) {
    limits_.require(&Limits::nodes, tokens_.size());
    tokens_.push_back({kind, {static_cast<uint32_t>(start), static_cast<uint32_t>(at_ - start)}});
  }

  [[noreturn]] void fail(size_t offset, std::string message) const {
    const Span span{static_cast<uint32_t>(offset), 1};
    throw InvalidProgram(diagnose(Fault::Syntax, source_, span, std::move(message)));
  }

  const Source& source_;
  const Limits& limits_;
  std::string_view text_;
  size_t at_ = 0;
  std::vector<std::string_view> indents_{""};
  std::vector<size_t> brackets_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(const Source& source, const Limits& limits) {
  if (auto not_text = check_encoding(source)) throw InvalidProgram(std::move(*not_text));
  return Lexer(source, limits).run();
}

}  // namespace uir::stencil
