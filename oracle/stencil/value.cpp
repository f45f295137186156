#include "stencil/value.hpp"

#include <fmt/format.h>

#include <array>

namespace uir::stencil {

Arguments Function::held() const {
  auto item = items.end() - std::ssize(keywords);
  Arguments arguments{{items.begin(), item}};
  for (const std::string_view keyword : keywords) arguments.keywords.emplace_back(keyword, *item++);
  return arguments;
}

const Compound* as_compound(const Value& value) {
  if (const auto* tuple = as<Tuple>(value)) return tuple;
  if (const auto* view = as<View>(value)) return view;
  return as<Function>(value);
}

std::string describe(const Value& value) {
  constexpr std::array<std::string_view, std::variant_size_v<Value>> kKinds{
      "None",     "`...`",       "a string", "a number", "an index", "a shift",
      "a domain", "a dimension", "a field",  "a tuple",  "a view",   "a function"};
  if (const auto* tuple = as<Tuple>(value))
    return fmt::format("a tuple of {}", tuple->items.size());
  return std::string(kKinds[value.index()]);
}

std::string domain_text(const Domain& domain) {
  std::vector<std::string> ranges;
  for (const auto& [dimension, start, stop] : domain) {
    ranges.push_back(fmt::format("{} in [{}, {})", dimension->name, start, stop));
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

std::string_view type_name(DType dtype) {
  if (dtype == DType::Bool) return "bool";
  return dtype == DType::I32 ? "int" : "float";
}

int64_t volume(const Domain& domain) {
  std::vector<int64_t> sizes;
  for (const IndexRange& range : domain) sizes.push_back(range.size());
  return element_count(sizes);
}

}  // namespace uir::stencil
