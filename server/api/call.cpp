#include "api/call.hpp"

#include <charconv>

#include "base/text.hpp"

namespace uir::server {
namespace {

constexpr size_t kMaxSmallBody = 1 << 20;
constexpr int64_t kMaxPage = 200;

void read_count(const Request& request, const std::string& name, int64_t most, int64_t& count) {
  const auto text = request.query(name);
  if (!text) return;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), count);
  if (error != std::errc{} || end != text->data() + text->size() || count < 1 || count > most) {
    throw Refusal::of_field(name, fmt::format("must be an integer from 1 to {}", most));
  }
}

}  // namespace

Response Page::response(const std::string& key, Json items) const {
  const Json next = std::ssize(items) == limit ? items.back().at("id") : Json();
  return json_response({{key, std::move(items)}, {"next", next}});
}

Fields Call::fields(std::initializer_list<std::string_view> known) const {
  return {parse_object(decode_text(request.body(kMaxSmallBody))), known};
}

Page Call::page() const {
  Page page;
  read_count(request, "before", INT64_MAX, page.before);
  read_count(request, "limit", kMaxPage, page.limit);
  return page;
}

std::optional<std::string> Call::sees_only() const {
  return who.instructor ? std::nullopt : std::optional(who.login);
}

bool Call::may_see(const Assignment& assignment) const {
  return who.instructor || assignment.terms.has_opened(now());
}

Assignment Call::assignment(Sql& sql) const {
  Assignment assignment = assignment_named(sql, name);
  if (!may_see(assignment)) refuse_assignment(name);
  return assignment;
}

}  // namespace uir::server
