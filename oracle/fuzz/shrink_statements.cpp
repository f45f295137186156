#include <algorithm>
#include <bit>
#include <cstdlib>
#include <memory>
#include <tuple>

#include "fuzz/edits.hpp"
#include "fuzz/trials.hpp"
#include "report/excerpts.hpp"

namespace uir::fuzz {
namespace {

/// Each edit that is taken lowers this, so the search ends.
struct Bulk {
  size_t statements = 0;
  size_t atoms = 0;
  size_t names = 0;
  uint64_t oddness = 0;

  auto order() const { return std::tuple(statements, atoms, names, oddness); }
};

uint64_t oddness_of(const std::string& word) {
  const std::optional<Literal> literal = parse_literal(word, Dialect::Official);
  if (!literal) return word.size();
  if (literal->bits == 0) return word == "false" ? 0 : word.size() - 1;
  if (literal->dtype == DType::F32) return word.size() + (word == "1.0" ? 0 : 1);
  return word.size() + std::abs(int64_t{as_i32(literal->bits)});
}

Bulk bulk_of(const Listing& listing) {
  Bulk bulk{listing.statements.size()};
  for (const Statement& statement : listing.statements) {
    for_each_atom(statement, [&](const Term& term) {
      ++bulk.atoms;
      if (term.kind == Term::Kind::Name) {
        ++bulk.names;
      } else {
        bulk.oddness += oddness_of(term.text);
      }
    });
  }
  return bulk;
}

/// The test's headers, with what it expects as the oracle has it.
std::string headers_for(const Trials& trials) {
  const Header header = trials.test().header();
  const TestKind kind = header.kind.value();
  std::string text = dialect_header(trials.test().dialect);
  const std::string standard = header_lines(kind, trials.standing(), header.max_ops);
  text += standard;
  const Source source("", trials.test().text);
  for (std::string_view rest = source.text(); !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (!line.starts_with('#') || !is_header(line.substr(1))) continue;
    const Header alone = read_header(Source("", std::string(line)));
    const bool restated = alone.expect || !alone.rule.empty() || alone.kind == TestKind::Simplify;
    const std::string whole = std::string(line) + '\n';
    if (!restated && standard.find(whole) == std::string::npos) text += whole;
  }
  return text;
}

class StatementShrinker {
 public:
  explicit StatementShrinker(Trials& trials)
      : trials_(trials),
        kind_(trials.test().header().kind.value()),
        headers_(headers_for(trials)) {}

  bool run() {
    try {
      examine();
    } catch (const InvalidProgram&) {
      return false;
    }
    const std::string plain = text_of(specimen_->listing());
    if (!trials_.is_fair(plain) || !adopt(plain)) return false;

    for (size_t stride = std::bit_floor(size() / 2); stride >= 16; stride /= 2)
      sweep_coarsely(stride);
    // Numbers wait until the graph is small, but a smaller number can free a statement again.
    for (bool shrank = true; shrank;) {
      while (sweep({isolate, drop_one, replace_by_input, bypass, unloop, drop_part})) continue;
      shrank = sweep({resize, simplify_literals});
    }
    for (const auto tidy : {tidy_names, tidy_slots}) {
      Listing listing = specimen_->listing();
      tidy(listing);
      if (trials_.is_fair(text_of(listing))) adopt(text_of(listing));
    }
    return true;
  }

 private:
  static bool drop_one(const Specimen& specimen, size_t at, const Offer& offer) {
    return drop_statements(specimen, at, 1, offer);
  }

  size_t size() const { return specimen_->listing().statements.size(); }

  std::string text_of(Listing listing) const {
    listing.tail.clear();
    for (Statement& statement : listing.statements) statement.above = statement.comment = "";
    return headers_ + print(listing);
  }

  void examine() {
    specimen_ = std::make_shared<const Specimen>(trials_.test(), kind_, trials_.options());
    used_ = used_names(specimen_->listing());
    bulk_ = bulk_of(specimen_->listing());
  }

  bool adopt(const std::string& text) {
    if (!trials_.adopt(text)) return false;
    examine();
    return true;
  }

  /// An edit changes values, and the asserts must go on holding, or failing, as they did.
  bool make_fair(Listing& listing) const {
    if (trials_.is_fair(text_of(listing))) return true;
    if (kind_ != TestKind::Run) return false;
    const auto adjust = [&](Tensor& value) {
      if (trials_.standing().outcome != Expectation::AssertFail) return;
      value.elements.back() = neighbour(value.dtype, value.elements.back());
    };
    try {
      return restate_asserts(listing, trials_.test(), trials_.options(), adjust) &&
             trials_.is_fair(text_of(listing));
    } catch (const InvalidProgram&) {
      return false;
    } catch (const Undecided&) {
      return false;
    }
  }

  /// What the edit left unused goes too, unless the program then stands differently. In a kernel,
  /// an `after` that is left unused is an output.
  bool consider(const Listing& edited) {
    enum class Spare : uint8_t { Nothing, Outputs, All };
    const bool renders = kind_ == TestKind::Render || kind_ == TestKind::Cuda;
    if (trials_.out_of_time()) return false;
    const Names used = used_names(edited);
    for (const Spare spare : {Spare::Outputs, Spare::Nothing, Spare::All}) {
      if (spare == Spare::Outputs && !renders) continue;
      Listing listing = edited;
      keep_reachable(listing, [&](const Statement& statement) {
        if (spare == Spare::All || (spare == Spare::Outputs && statement.op == "after"))
          return true;
        const bool was_root = !used_.contains(statement.name) && !used.contains(statement.name);
        return was_root || statement.op == "assert" || statement.name == "out";
      });
      if (bulk_of(listing).statements > bulk_.statements || !make_fair(listing)) continue;
      return bulk_of(listing).order() < bulk_.order() && adopt(text_of(listing));
    }
    return false;
  }

  template <class AnyEdit>
  bool apply(const AnyEdit& edit, size_t at) {
    if (at >= size() || trials_.out_of_time()) return false;
    // The edit goes on reading its specimen for a moment after we have taken another.
    const std::shared_ptr<const Specimen> specimen = specimen_;
    return edit(*specimen, at, [this](const Listing& listing) { return consider(listing); });
  }

  /// From the end, so that users go before what they use.
  bool sweep(std::initializer_list<Edit> edits) {
    bool shrank = false;
    for (const Edit edit : edits) {
      for (size_t at = size(); at-- > 0;) {
        while (apply(edit, at)) shrank = true;
      }
    }
    return shrank;
  }

  void sweep_coarsely(size_t stride) {
    const auto drop_run = [stride](const Specimen& specimen, size_t at, const Offer& offer) {
      return drop_statements(specimen, at, stride, offer);
    };
    for (size_t at = size(); at >= stride;) {
      at -= stride;
      if (!apply(isolate, at) && !apply(drop_run, at)) apply(replace_by_input, at);
    }
  }

  Trials& trials_;
  TestKind kind_;
  std::string headers_;
  std::shared_ptr<const Specimen> specimen_;
  Names used_;
  Bulk bulk_;
};

}  // namespace

bool shrink_statements(Trials& trials) { return StatementShrinker(trials).run(); }

}  // namespace uir::fuzz
