#include "fuzz/near_miss.hpp"

#include <algorithm>
#include <map>

#include "syntax/rule.hpp"

namespace uir::fuzz {
namespace {

constexpr int kSlipsTried = 24;

/// Nearly any statement can be given the wrong operands, so those rules need no help.
size_t weight_of(std::string_view code) {
  using enum Rule;
  for (const Rule common :
       {UnknownOp, UndefinedName, DuplicateName, UnknownAttribute, BadAttribute, OperandCount,
        OperandKind, DTypeMismatch, ShapeMismatch, TestUnreachable, TestAssert, AssertLiteral}) {
    if (code == code_of(common)) return 1;
  }
  return 8;
}

/// Each method makes one change at a statement. Many leave the program valid, or change nothing.
class Slip {
 public:
  Slip(Listing listing, const Test& like, Dice& dice)
      : listing_(std::move(listing)), like_(like), dice_(dice), at_(any_position()) {}

  Listing make() && {
    const auto slip =
        dice_.one_of({&Slip::misspell, &Slip::miscount, &Slip::retype, &Slip::nudge, &Slip::nudge,
                      &Slip::nudge, &Slip::rewire, &Slip::rewire, &Slip::rewire, &Slip::bypass,
                      &Slip::disguise, &Slip::disguise, &Slip::repeat, &Slip::repeat,
                      &Slip::enclose, &Slip::cut, &Slip::look_back});
    (this->*slip)();
    return std::move(listing_);
  }

 private:
  Statement& here() { return listing_.statements[at_]; }

  /// Each op is as likely as any other, however often it occurs.
  size_t any_position() {
    std::map<std::string_view, std::vector<size_t>> by_op;
    for (size_t at = 0; at < listing_.statements.size(); ++at) {
      by_op[listing_.statements[at].op].push_back(at);
    }
    return dice_.among(dice_.among(by_op).second);
  }

  template <class Wanted>
  Term* any_atom(Wanted wanted) {
    std::vector<Term*> atoms;
    for_each_atom(here(), [&](Term& term) {
      if (wanted(term)) atoms.push_back(&term);
    });
    return atoms.empty() ? nullptr : dice_.among(atoms);
  }
  Term* any_name() {
    return any_atom([](const Term& term) { return term.kind == Term::Kind::Name; });
  }
  Term* any_number() {
    return any_atom([](const Term& term) { return integer_in(term).has_value(); });
  }

  /// Moves to a statement with this op, if there is one.
  bool seek(std::string_view op) {
    std::vector<size_t> found;
    for (size_t at = 0; at < listing_.statements.size(); ++at) {
      if (listing_.statements[at].op == op) found.push_back(at);
    }
    if (!found.empty()) at_ = dice_.among(found);
    return !found.empty();
  }

  /// A loop around an effect that has no use for it, or that has been put under an `after` before.
  void enclose() {
    if (like_.week < 3 || !seek("after")) return;
    Addition addition(listing_, like_.dialect);
    const std::vector<Term> old = here().operands;
    const Term range = addition.add("range", {number_term(2)});
    std::vector<Term> effects{old[1], range};
    if (dice_.percent(50)) {
      const Term cell = addition.add("shrink", {addition.buffer(DType::I32, 2, {}), range},
                                     {list_attribute("shape", {})});
      effects.insert(effects.begin(), addition.add("store", {cell, range}));
      addition.add("after", old);
    }
    here().operands[1] = addition.add("end", effects);
    addition.insert(listing_, at_);
  }

  /// Something on a gradient's path that it cannot pass, or a param that clashes with another.
  void cut() {
    if (dice_.percent(50) && seek("gradient")) {
      Addition addition(listing_, like_.dialect);
      Term& y = here().operands[0];
      y = addition.add("reduce", {addition.add("stack", {y, y})}, {word_attribute("op", "mul")});
      addition.insert(listing_, at_);
    } else if (seek("param")) {
      nudge();
    }
  }

  /// A view of an old version, at an offset that needs the version after it.
  void look_back() {
    if (!seek("after")) return;
    const Statement after = here();
    const auto is_late_view = [&](const Statement& other) {
      return other.op == "shrink" && other.operands[0].text == after.name;
    };
    const auto late = std::ranges::find_if(listing_.statements, is_late_view);
    if (late == listing_.statements.end()) return;

    Addition addition(listing_, like_.dialect);
    const Term first = addition.add("shrink", {Term::name(after.name), number_term(0)},
                                    {list_attribute("shape", {})});
    const Term truth =
        addition.add("cast", {addition.add("load", {first})}, {dtype_attribute(DType::Bool)});
    const Term at = addition.add("where", {truth, number_term(0), number_term(0)});
    late->operands[0] = after.operands[0];
    late->operands[1] = at;
    addition.insert(listing_, late - listing_.statements.begin());
  }

  void misspell() {
    Term* name = any_name();
    Term* number = any_number();
    switch (dice_.below(5)) {
      case 0: here().op += dice_.one_of({"s", "_", "2"}); break;
      case 1:
        listing_.statements.insert(listing_.statements.begin() + at_, Statement(here()));
        break;
      case 2:
        if (name != nullptr) name->text = dice_.percent(50) ? here().name : name->text + "_";
        break;
      default:
        if (number == nullptr) break;
        number->text =
            dice_.one_of({"+1", "1_000", "0x1F", "0X1", "-nan", "Infinity", "True", "1e", "1,",
                          "2147483648", "2147483648", "-2147483649", "4294967296"});
    }
  }

  void miscount() {
    std::vector<Term>& operands = here().operands;
    std::vector<Attribute>& attributes = here().attributes;
    switch (dice_.below(5)) {
      case 0: operands.resize(operands.size() - 1); break;
      case 1: operands.push_back(Term(operands.back())); break;
      case 2:
        attributes.push_back(word_attribute(dice_.one_of({"dtype", "slot", "size"}), "i32"));
        break;
      case 3:
        if (!attributes.empty()) attributes.push_back(Attribute(dice_.among(attributes)));
        break;
      default:
        if (!attributes.empty())
          attributes.erase(attributes.begin() + dice_.below(attributes.size()));
    }
  }

  void retype() {
    if (like_.week >= 7 && dice_.percent(40)) seek("range");
    if (!like_.files.empty() && dice_.percent(50)) seek("buffer");
    if (here().op == "range" && like_.week >= 7) {
      const char* axis = dice_.one_of({"loop", "upcast", "thread", "thread", "global", "local"});
      here().set_attribute("axis", Term::word(axis));
    } else if (here().attribute("sha256") != nullptr) {
      here().set_attribute("sha256", Term::word(std::string(64, '0')));
    } else if (here().attribute("op") != nullptr) {
      here().set_attribute("op", Term::word(dice_.one_of({"mul", "xor"})));
    } else if (here().attribute("dtype") != nullptr) {
      here().set_attribute("dtype", Term::word(dice_.one_of({"i32", "f32", "bool", "i64"})));
    } else if (here().operands.size() == 2 && dice_.percent(60)) {
      here().op = dice_.one_of({"add", "max", "cmplt", "xor", "div", "mod", "shl"});
    } else if (Term* number = any_number()) {
      number->text = dice_.percent(70) ? number->text + ".0" : "true";
    }
  }

  void nudge() {
    // Strides and bounds are what the rules on axes and tiles are about.
    if (like_.week >= 7 && here().op != "param" && dice_.percent(40))
      seek(dice_.one_of({"mul", "range"}));
    Term* number = any_number();
    if (number == nullptr) return;
    const int64_t value = *integer_in(*number);
    *number = number_term(
        dice_.one_of<int64_t>({value + 1, value + 1, value - 1, value - 1, value / 2, 0, 33}));
  }

  /// Most often to the result of the same op, which is likely to be of the right kind.
  void rewire() {
    Term* name = any_name();
    if (name == nullptr) return;
    const auto old = std::ranges::find(listing_.statements, name->text, &Statement::name);
    const bool alike = dice_.percent(50);
    std::vector<std::string> names;
    for (const Statement& earlier : std::span(listing_.statements).first(at_)) {
      if (!alike || earlier.op == old->op) names.push_back(earlier.name);
    }
    name->text = dice_.among(names);
  }

  void bypass() {
    if (dice_.percent(40)) seek("after");
    if (here().operands[0].kind != Term::Kind::Name) return;
    const Statement gone = here();
    substitute(listing_, gone.name, gone.operands[0]);
  }

  /// The value stays, and only what the prover or the rule on open ranges sees is changed.
  void disguise() {
    Term& operand = here().operands[std::min<size_t>(1, here().operands.size() - 1)];
    Addition addition(listing_, like_.dialect);
    if (like_.week >= 4 && dice_.percent(25)) {
      operand = addition.add("stage", {operand});
    } else if (dice_.percent(25)) {
      operand = addition.add("cast", {operand}, {dtype_attribute(DType::I32)});
    } else {
      operand = addition.add(dice_.one_of({"xor", "shl", "add"}), {operand, number_term(0)});
    }
    addition.insert(listing_, at_);
  }

  /// A second statement like this one: another store, `end`, `after`, buffer or assert.
  void repeat() {
    if (dice_.percent(30)) seek("store");
    Statement twin = here();
    twin.name += "_again";
    listing_.statements.insert(listing_.statements.begin() + ++at_, twin);
    if (twin.op == "end") {
      here().operands.insert(here().operands.begin(), twin.operands.front());
    } else if (twin.op == "store") {
      Addition addition(listing_, like_.dialect);
      here().operands[1] = addition.add("load", {twin.operands[0]});
      addition.insert(listing_, at_);
    } else if (twin.op != "buffer" && twin.op != "assert") {
      rewire();
    }
    if (twin.op != "store" || dice_.percent(15)) return;
    // Under an `after` of its own, the store breaks no rule but that of one store for each version.
    const auto after = std::ranges::find_if(listing_.statements, [&](const Statement& other) {
      return other.op == "after" && other.operands[1].text + "_again" == twin.name;
    });
    if (after == listing_.statements.end()) return;
    const Statement second{
        after->name + "_again", "after", {after->operands[0], Term::name(twin.name)}};
    listing_.statements.insert(after + 1, second);
  }

  Listing listing_;
  const Test& like_;
  Dice& dice_;
  size_t at_;
};

}  // namespace

std::optional<Listing> near_miss(const Listing& valid, const Test& like, TestKind kind,
                                 Dice& dice) {
  // A slip can ask for any amount of work.
  const JudgeOptions options{.policy = {.threads = 1},
                             .limits = {.elements = 1 << 16, .memory = 1 << 24, .steps = 1 << 20}};
  std::map<std::string, Listing> by_rule;
  Test test = like;
  for (int tried = 0; tried < kSlipsTried; ++tried) {
    Listing slipped = Slip(valid, like, dice).make();
    test.text = print(slipped);
    try {
      const Standing standing = standing_of(test, kind, options);
      if (standing.errors == 1) by_rule.try_emplace(standing.rule, std::move(slipped));
    } catch (const LimitExceeded&) {
      continue;
    }
  }
  if (by_rule.empty()) return std::nullopt;
  std::vector<Listing*> tickets;
  for (auto& [rule, listing] : by_rule) tickets.insert(tickets.end(), weight_of(rule), &listing);
  return std::move(*dice.among(tickets));
}

}  // namespace uir::fuzz
