#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.hpp"

namespace uir::server {

/// A request's JSON object. Refuses, naming the field, one that is malformed, too deep or too long.
Json parse_object(const std::string& text);

/// Typed reading of such an object. Each refusal is a 400 that names the field, and null is the
/// same as leaving a field out.
class Fields {
 public:
  /// Refuses any other field, so that a misspelt one is not silently ignored.
  Fields(Json object, std::initializer_list<std::string_view> known);

  bool mentions(const std::string& name) const { return object_.contains(name); }

  std::string required_text(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  std::optional<double> number(const std::string& name) const;
  std::optional<int64_t> integer(const std::string& name) const;
  bool flag(const std::string& name) const;
  std::vector<int64_t> integers(const std::string& name) const;
  std::map<std::string, std::string> texts_by_name(const std::string& name) const;

 private:
  template <class T>
  std::optional<T> get(const std::string& name, bool (*fits)(const Json&), const char* kind) const;

  Json object_;
};

}  // namespace uir::server
