// Text to statements. The dialects differ in where a statement and a word end, and in where a list
// may stand; the rest of the grammar is shared.

#include "syntax/characters.hpp"
#include "syntax/error_list.hpp"
#include "syntax/rule.hpp"
#include "syntax/statement.hpp"

namespace uir {
namespace {

class Reader {
 public:
  Reader(const Source& source, Dialect dialect, const Limits& limits)
      : source_(source),
        text_(source.text()),
        official_(dialect == Dialect::Official),
        limits_(limits) {}

  /// Moves to the next statement, and says whether there is one.
  bool next() {
    const uint32_t from = at_;
    skip_lines();
    const std::string_view gap = text_.substr(from, at_ - from);
    statement_.above.assign(at_end() ? gap : gap.substr(0, gap.rfind('\n') + 1));
    std::erase(statement_.above, '\r');
    return !at_end();
  }

  /// Throws the Diagnostic of a malformed statement.
  const Statement& read() {
    statement_.op.clear();
    statement_.operands.clear();
    statement_.attributes.clear();
    statement_.comment.clear();
    const uint32_t start = at_;
    read_head();
    read_op();
    while (continues()) read_argument();
    statement_.span = since(start, last_token_end_);
    finish_line();
    return statement_;
  }

  /// Skips the rest of a malformed statement, and gives its name if that much was read.
  Span recover() {
    if (official_) {
      for (at_ += name_.length == 0 ? 1 : 0; skip_lines(), !at_end() && !at_binding();) ++at_;
    } else {
      at_ = line_end();
    }
    return name_;
  }

  std::string tail() { return std::move(statement_.above); }

 private:
  bool at_end() const { return at_ >= text_.size(); }
  char peek() const { return at_end() ? '\n' : text_[at_]; }
  uint32_t line_end() const { return std::min(text_.find('\n', at_), text_.size()); }
  static Span since(uint32_t start, uint32_t end) { return {start, end - start}; }

  bool at_blank() const {
    const char c = peek();
    if (c != '\r') return c == ' ' || c == '\t';
    return official_ || at_ + 1 == text_.size() || text_[at_ + 1] == '\n';
  }
  bool at_line_end() const { return peek() == '\n' || peek() == '#'; }

  void skip_blanks() {
    while (at_blank()) ++at_;
  }

  void skip_lines() {
    for (skip_blanks(); !at_end() && at_line_end(); skip_blanks()) {
      at_ = peek() == '#' ? line_end() : at_ + 1;
    }
  }

  /// What may stand between a name and its `=`.
  void skip_to_equals() {
    while (at_blank() || (official_ && !at_end() && peek() == '\n')) ++at_;
  }

  bool at_binding() {
    if (peek() != '%') return false;
    const uint32_t start = at_++;
    while (is_name_character(peek())) ++at_;
    const bool named = at_ > start + 1;
    skip_to_equals();
    const bool bound = named && peek() == '=';
    at_ = start;
    return bound;
  }

  /// Moves to the next token, and says whether it belongs to this statement.
  bool continues() {
    last_token_end_ = at_;
    if (!official_) {
      skip_blanks();
      return !at_line_end();
    }
    skip_lines();
    if (at_end() || at_binding()) {
      at_ = last_token_end_;
      return false;
    }
    keep_comments(text_.substr(last_token_end_, at_ - last_token_end_));
    return true;
  }

  /// A statement is printed on one line, so the comments inside it move above it.
  void keep_comments(std::string_view gap) {
    for (size_t mark = 0; (mark = gap.find('#', mark)) != std::string_view::npos;) {
      const size_t end = gap.find_first_of("\r\n", mark);
      statement_.above.append(gap.substr(mark, end - mark)).push_back('\n');
      mark = gap.find('\n', mark);
    }
  }

  void finish_line() {
    skip_blanks();
    if (!at_line_end()) return;
    const uint32_t end = line_end();
    statement_.comment.assign(text_.substr(at_, end - at_));
    std::erase(statement_.comment, '\r');
    at_ = std::min<size_t>(end + 1, text_.size());
  }

  [[noreturn]] void refuse(Span where, std::string message, std::string help = "") const {
    if (!at_line_end() && !at_blank() && !is_graphic(peek())) {
      throw misplaced_character(source_, at_);
    }
    throw diagnose(Rule::Syntax, source_.locate(where), std::move(message)).advise(std::move(help));
  }

  void read_head() {
    name_ = {};
    if (peek() != '%') {
      refuse({at_, 1}, "a statement starts with `%name =`",
             "write `%name = op operands`; a comment starts with `#`");
    }
    name_ = read_name();
    statement_.name.assign(source_.text(name_));
    skip_to_equals();
    if (peek() != '=') {
      refuse({at_, 1}, fmt::format("expected `=` after %{}", statement_.name),
             "a name is made of letters, digits and `_`");
    }
    ++at_;
  }

  void read_op() {
    if (!continues()) refuse({last_token_end_ - 1, 1}, "expected an op after `=`");
    statement_.op_span = {at_, 1};
    const bool word = peek() != '%' && peek() != '[';
    const Term first = official_ || word ? read_term(0) : Term{};
    if (first.kind == Term::Kind::Word && !first.text.empty() && !is_alias(first.text)) {
      statement_.op = first.text;
      statement_.op_span = first.span;
    } else if (official_) {
      statement_.operands.push_back(first);
      if (continues()) refuse({at_, 1}, "expected an op before these operands");
      at_ = last_token_end_;
    } else {
      refuse(
          {at_, 1}, "expected an op after `=`",
          peek() == '[' ? "a vector is written `stack 1 2`" : "the draft dialect has no aliases");
    }
  }

  bool is_alias(std::string_view word) const {
    return official_ && (is_digit(word[0]) || !is_name_character(word[0]) ||
                         parse_literal(word, Dialect::Official));
  }

  void read_argument() {
    const uint32_t start = at_;
    while (is_name_character(peek())) ++at_;
    if (peek() == '=') return read_attribute(since(start, at_));
    at_ = start;
    if (!official_ && peek() == '[') {
      refuse({at_, 1}, "a list cannot be an operand",
             "a list is an attribute's value, as in `shape=[2 3]`; `stack` makes a vector");
    }
    statement_.operands.push_back(read_term(0));
    if (statement_.attributes.empty()) return;
    refuse(statement_.operands.back().span, "this operand comes after an attribute",
           "put every operand before the first `key=value`");
  }

  void read_attribute(Span key) {
    ++at_;
    const bool empty = at_word_end() && (official_ || peek() != '[');
    if (key.length == 0 || empty) {
      refuse(
          {key.end(), 1}, "an attribute is `key=value`, with no blank beside the `=`",
          official_ && peek() == '[' ? "in the official dialect a list is the last operand" : "");
    }
    const bool url = text_.substr(key.offset).starts_with("url=https://");
    Term value = !official_ && peek() == '[' ? read_list(0) : read_word(official_ && url);
    statement_.attributes.push_back(
        {std::string(source_.text(key)), std::move(value), since(key.offset, at_)});
  }

  Term read_term(size_t depth) {
    if (peek() == '[') return read_list(depth);
    if (peek() == ']') refuse({at_, 1}, "this `]` closes no list");
    if (peek() != '%') return read_word(false);
    const Span name = read_name();
    const Span whole = since(name.offset - 1, at_);
    if (!at_word_end()) {
      refuse({at_, 1}, fmt::format("unexpected `{}` after {}", peek(), source_.text(whole)),
             peek() == ',' ? "separate operands with blanks, not commas"
                           : "a name is made of letters, digits and `_`");
    }
    return {Term::Kind::Name, std::string(source_.text(name)), {}, whole};
  }

  Span read_name() {
    const uint32_t start = ++at_;
    while (is_name_character(peek())) ++at_;
    if (at_ == start) refuse({start - 1, 1}, "expected a name after `%`");
    return since(start, at_);
  }

  bool at_word_end() const {
    const char c = peek();
    return at_line_end() || at_blank() || c == ']' || c == '[' || (official_ && c == '%');
  }

  Term read_word(bool until_blank) {
    const uint32_t start = at_;
    for (; until_blank ? !at_blank() && peek() != '\n' : !at_word_end(); ++at_) {
      if (!is_graphic(peek())) throw misplaced_character(source_, at_);
    }
    return {Term::Kind::Word, std::string(text_.substr(start, at_ - start)), {}, since(start, at_)};
  }

  Term read_list(size_t depth) {
    limits_.require(&Limits::nesting, depth + 1);
    const uint32_t start = at_++;
    Term list{.kind = Term::Kind::List};
    while (true) {
      if (!continues()) refuse({start, 1}, "this `[` is never closed");
      if (peek() == ']') break;
      if (!official_ && peek() == '[') refuse({at_, 1}, "a list cannot hold a list");
      list.items.push_back(read_term(depth + 1));
    }
    list.span = since(start, ++at_);
    return list;
  }

  const Source& source_;
  std::string_view text_;
  bool official_;
  const Limits& limits_;
  uint32_t at_ = 0;
  uint32_t last_token_end_ = 0;
  Span name_;
  Statement statement_;
};

}  // namespace

std::string read_statements(const Source& source, Dialect dialect, const Limits& limits,
                            const std::function<void(const Statement&)>& accept,
                            const std::function<void(Diagnostic, Span)>& reject) {
  if (auto junk = check_encoding(source)) {
    reject(std::move(*junk), {});
    return "";
  }
  Reader reader(source, dialect, limits);
  bool empty = true;
  for (; reader.next(); empty = false) {
    const Statement* statement = nullptr;
    try {
      statement = &reader.read();
    } catch (Diagnostic& error) {
      reject(std::move(error), reader.recover());
    }
    if (statement != nullptr) accept(*statement);
  }
  if (empty && dialect == Dialect::Official) {
    reject(diagnose(Rule::Syntax, source.locate({}), "a file needs at least one binding"), {});
  }
  return reader.tail();
}

Listing read_listing(const Source& source, Dialect dialect, const Limits& limits) {
  Listing listing;
  ErrorList errors;
  listing.tail = read_statements(
      source, dialect, limits,
      [&](const Statement& statement) { listing.statements.push_back(statement); },
      [&](Diagnostic error, Span) { errors.add(std::move(error)); });
  errors.throw_if_any();
  return listing;
}

}  // namespace uir
