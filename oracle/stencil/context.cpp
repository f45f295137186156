#include "stencil/context.hpp"

#include <algorithm>

namespace uir::stencil {
namespace {

constexpr size_t kCallersShown = 4;

uint64_t address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace

const Value* Scope::find(std::string_view name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->names.find(name); found != scope->names.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

Diagnostic Context::diagnostic(Fault fault, std::string message) const {
  Diagnostic result = diagnose(fault, source, site, std::move(message));
  std::set<uint32_t> lines{result.at.line};
  for (auto call = callers.rbegin(); call != callers.rend() && result.notes.size() < kCallersShown;
       ++call) {
    if (lines.insert(source.line_of(call->offset)).second) {
      result.notes.push_back({"reached from here", source.locate(*call)});
    }
  }
  return result;
}

Sweep& Context::in_operator(std::string_view what) {
  if (!sweep) fail(Fault::Misplaced, "{} belongs in an operator that is applied to a domain", what);
  return *sweep;
}

void Context::outside_operator(std::string_view what) const {
  if (sweep) fail(Fault::Misplaced, "{} belongs in a program, not in an operator", what);
}

Level Context::step() {
  code.graph.limits().require(&Limits::nodes, ++steps);
  return {depth_, kMaxRunDepth};
}

void Context::measure(Compound& compound) {
  code.graph.limits().require(&Limits::nodes, steps += compound.items.size());
  compound.identity = 0;
  compound.depth = 0;
  for (const Value& item : compound.items) {
    const Compound* inner = as_compound(item);
    if (inner != nullptr) compound.depth = std::max(compound.depth, inner->depth + 1);
  }
  if (compound.depth > kMaxNesting) {
    throw LimitExceeded("more than {} tuples or lifted operators inside each other", kMaxNesting);
  }
}

Value Context::tuple(std::vector<Value> items) {
  std::vector<NodeId> present(items.size(), code.truth(true));
  return share(Tuple{{std::move(items)}, std::move(present)});
}

Value Context::partial(Builtin builtin, Arguments held) {
  Function function{{std::move(held.positional)}, nullptr, builtin};
  for (auto& [keyword, value] : held.keywords) {
    function.keywords.push_back(keyword);
    function.items.push_back(std::move(value));
  }
  return share(std::move(function));
}

Value Context::view(View::Kind kind, std::vector<Value> items, Position position) {
  return share(View{
      {std::move(items)}, kind, std::move(position), kind == View::Kind::Lifted ? site : Span{}});
}

void Context::identify(const Position& position, Key& key) {
  key.push_back(position.size());
  for (const Index& index : position) identify(index, key);
}

void Context::identify(const Value& value, Key& key) {
  const auto add = [&](auto... words) { (key.push_back(words), ...); };
  add(value.index());
  if (const auto* number = std::get_if<Number>(&value)) add(number->node);
  if (const auto* text = std::get_if<std::string_view>(&value)) add(address(text->data()));
  if (const auto* field = std::get_if<Field*>(&value)) add(address(*field));
  if (const auto* dimension = std::get_if<const Dimension*>(&value)) add(address(*dimension));
  if (const auto* index = std::get_if<Index>(&value)) {
    add(address(index->dimension), index->at, index->present, address(index->from));
  }
  if (const auto* shift = std::get_if<Shift>(&value)) {
    add(shift->size());
    for (const Offset& offset : *shift) add(address(offset.dimension), offset.amount);
  }
  if (const auto* domain = std::get_if<Domain>(&value)) {
    add(domain->size());
    for (const IndexRange& range : *domain) add(address(range.dimension), range.start, range.stop);
  }

  // A compound stands in keys for a number that is given once to each distinct one.
  const Compound* compound = as_compound(value);
  if (compound == nullptr) return;
  if (compound->identity == 0) {
    Key parts{value.index(), compound->items.size()};
    for (const Value& item : compound->items) identify(item, parts);
    if (const auto* tuple = as<Tuple>(value)) {
      parts.insert(parts.end(), tuple->present.begin(), tuple->present.end());
    } else if (const auto* view = as<View>(value)) {
      parts.push_back(static_cast<uint64_t>(view->kind));
      identify(view->position, parts);
    } else if (const auto* function = as<Function>(value)) {
      parts.push_back(address(function->definition));
      parts.push_back(reinterpret_cast<uintptr_t>(function->builtin));
      for (const std::string_view name : function->keywords) identify(name, parts);
    }
    compound->identity = identities_.emplace(parts, identities_.size() + 1).first->second;
  }
  add(compound->identity);
}

void Context::assume(NodeId condition) {
  assumptions.push_back({condition, code.both(guard(), condition)});
}

}  // namespace uir::stencil
