// Statements to a graph, in file order. A statement with an error binds its name to nothing, and
// those that use that name are passed over, so that each error reported is one of its own.

#include <unordered_set>

#include "base/nearest_word.hpp"
#include "elaborate/pending_hashes.hpp"
#include "elaborate/type_rules.hpp"
#include "elaborate/vocabulary.hpp"
#include "syntax/error_list.hpp"

namespace uir {
namespace {

class Elaborator {
 public:
  Elaborator(Module& module, const LoadOptions& options, PendingHashes* hashes)
      : module_(module), scope_(module, options) {
    scope_.pending_hashes = hashes;
  }

  void run() {
    read_statements(
        module_.source, module_.dialect(), module_.graph.limits(),
        [&](const Statement& statement) { accept(statement); },
        [&](Diagnostic error, Span name) { reject(std::move(error), name); });
    errors_.throw_if_any();
  }

 private:
  void accept(const Statement& statement) {
    if (const Binding* earlier = scope_.find(statement.name)) {
      const Span name{statement.span.offset, earlier->name_length + 1};
      errors_.add(diagnose(Rule::DuplicateName, module_.source.locate(name), "%{} is defined twice",
                           statement.name)
                      .note("first defined here", module_.source.locate(earlier->statement))
                      .advise("a name never changes its value; choose a new one"));
      return;
    }
    module_.bindings.push_back({statement.span, static_cast<uint32_t>(statement.name.size())});
    module_.graph.set_binding(scope_.newest());
    try {
      module_.bindings.back().node = build(statement);
    } catch (Diagnostic& error) {
      errors_.add(std::move(error));
    }
    scope_.declare();
  }

  void reject(Diagnostic error, Span name) {
    errors_.add(std::move(error));
    if (name.length == 0 || scope_.find(module_.source.text(name)) != nullptr) return;
    module_.bindings.push_back({{name.offset - 1, name.length + 1}, name.length});
    scope_.declare();
  }

  NodeId build(const Statement& statement) {
    const Keyword& keyword = look_up_keyword(module_.source, module_.dialect(), statement);
    if (!all_bound(statement.operands)) return kNoNode;
    Arguments args(scope_, statement);
    const NodeId node = keyword.rule(args);
    // The official dialect checks this only of a body that is called.
    const Nodes params = module_.graph.params(node);
    if (!args.official() && params.size() > 1 && !distinct_params_.contains(params.data())) {
      type_rules::require_distinct_slots(args, node);
      distinct_params_.insert(params.data());
    }
    module_.graph.name(node);
    return node;
  }

  /// Whether every name stands for a node. Throws if one is not defined at all.
  bool all_bound(const std::vector<Term>& terms) const {
    bool bound = true;
    for (const Term& term : terms) {
      if (term.kind == Term::Kind::List) bound &= all_bound(term.items);
      if (term.kind != Term::Kind::Name) continue;
      const Binding* binding = scope_.find(term.text);
      if (binding == nullptr) throw undefined(term);
      bound &= binding->node != kNoNode;
    }
    return bound;
  }

  Diagnostic undefined(const Term& name) const {
    constexpr size_t kRecentNames = 1000;
    NearestWord nearest(name.text);
    const size_t defined = scope_.newest();
    for (size_t back = 1; back <= std::min(defined, kRecentNames); ++back) {
      nearest.consider(module_.name_of(module_.bindings[defined - back]));
    }
    return diagnose(Rule::UndefinedName, module_.source.locate(name.span),
                    "%{} is not defined before this statement", name.text)
        .advise(nearest.word().empty() ? "define each name above its uses"
                                       : fmt::format("did you mean %{}?", nearest.word()));
  }

  Module& module_;
  Scope scope_;
  ErrorList errors_;
  /// Sets are interned, so a set that has passed is known by its address.
  std::unordered_set<const NodeId*> distinct_params_;
};

}  // namespace

Module elaborate(Source source, const LoadOptions& options) {
  // Some programs are valid in both dialects, so a slip here could silently change a result.
  if (const auto line = dialect_line(source.text());
      line && line->misspelled && !options.dialect && line->dialect != Dialect::Draft) {
    throw InvalidProgram(
        diagnose(Rule::Syntax, source.locate(line->span), "this is not quite a dialect line")
            .advise("write `# dialect: official`"));
  }
  const Dialect dialect = options.dialect_of(source);
  Module module{std::move(source), Graph(dialect, options.limits)};
  PendingHashes hashes;
  try {
    Elaborator(module, options, &hashes).run();
    if (hashes.all_match()) return module;
  } catch (...) {
    if (hashes.all_match()) throw;
  }
  // A hash is wrong. Starting again reports it in its place, and passes over what uses the buffer.
  Module again{std::move(module.source), Graph(dialect, options.limits)};
  Elaborator(again, options, nullptr).run();
  return again;
}

Dialect LoadOptions::dialect_of(const Source& source) const {
  return dialect ? *dialect : declared_dialect(source).value_or(Dialect::Draft);
}

}  // namespace uir
