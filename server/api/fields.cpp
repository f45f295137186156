#include "api/fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/refusal.hpp"

namespace uir::server {
namespace {

constexpr int kMaxJsonDepth = 16;
constexpr int kMaxJsonValues = 20'000;
constexpr size_t kMaxQuoted = 200;

bool is_text(const Json& value) { return value.is_string(); }
bool is_integer(const Json& value) { return value.is_number_integer(); }

}  // namespace

Json parse_object(const std::string& text) {
  std::string field = "body";
  int values = 0;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth == 1 && event == Json::parse_event_t::key) {
      field = parsed.get_ref<const std::string&>().substr(0, kMaxQuoted);
    }
    if (depth > kMaxJsonDepth) throw Refusal::of_field(field, "is nested too deeply");
    if (++values > kMaxJsonValues) throw Refusal::of_field(field, "has too many values");
    return true;
  };
  try {
    Json object = Json::parse(text, watch);
    if (!object.is_object()) throw Refusal::of_field("body", "must be a JSON object");
    return object;
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Refusal::of_field(field, fmt::format("is where the JSON goes wrong: {}",
                                               cause.substr(cause.find("] ") + 2, kMaxQuoted)));
  }
}

Fields::Fields(Json object, std::initializer_list<std::string_view> known)
    : object_(std::move(object)) {
  for (const auto& entry : object_.items()) {
    if (std::ranges::count(known, entry.key()) != 0) continue;
    throw Refusal::of_field(entry.key().substr(0, kMaxQuoted),
                            fmt::format("is unknown; the fields are {}", fmt::join(known, ", ")));
  }
}

template <class T>
std::optional<T> Fields::get(const std::string& name, bool (*fits)(const Json&),
                             const char* kind) const {
  const auto found = object_.find(name);
  if (found == object_.end() || found->is_null()) return {};
  if (!fits(*found)) throw Refusal::of_field(name, fmt::format("must be {}", kind));
  return found->get<T>();
}

std::string Fields::required_text(const std::string& name) const {
  if (auto value = text(name)) return std::move(*value);
  throw Refusal::of_field(name, "is required");
}

std::optional<std::string> Fields::text(const std::string& name) const {
  return get<std::string>(name, is_text, "a string");
}

std::optional<double> Fields::number(const std::string& name) const {
  return get<double>(
      name, [](const Json& value) { return value.is_number(); }, "a number");
}

std::optional<int64_t> Fields::integer(const std::string& name) const {
  return get<int64_t>(name, is_integer, "an integer");
}

bool Fields::flag(const std::string& name) const {
  const auto fits = [](const Json& value) { return value.is_boolean(); };
  return get<bool>(name, fits, "true or false").value_or(false);
}

std::vector<int64_t> Fields::integers(const std::string& name) const {
  const auto fits = [](const Json& list) {
    return list.is_array() && std::all_of(list.begin(), list.end(), is_integer);
  };
  return get<std::vector<int64_t>>(name, fits, "a list of integers")
      .value_or(std::vector<int64_t>());
}

std::map<std::string, std::string> Fields::texts_by_name(const std::string& name) const {
  using Texts = std::map<std::string, std::string>;
  const auto fits = [](const Json& object) {
    return object.is_object() && std::all_of(object.begin(), object.end(), is_text);
  };
  return get<Texts>(name, fits, "an object of strings").value_or(Texts());
}

}  // namespace uir::server
