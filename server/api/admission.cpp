#include "api/admission.hpp"

#include <strings.h>

#include "http/listener.hpp"

namespace uir::server {
namespace {

/// Without its port, and without the brackets of an IPv6 address.
std::string host_name(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                               : host.substr(0, host.find(':'));
}

/// A foreign Host is a name that was rebound to this machine, and a foreign Origin is another
/// site's page. Both get past a loopback socket, through the user's own browser.
void require_local(const Request& request) {
  const std::string host = request.header("Host").value_or("localhost");
  const std::string name = host_name(host);
  if (strcasecmp(name.c_str(), "localhost") != 0 && !is_loopback_address(name)) {
    throw Refusal(Http::Forbidden, "a server without accounts answers only to the Host localhost");
  }
  if (const auto origin = request.header("Origin"); origin && origin != "http://" + host) {
    throw Refusal(Http::Forbidden,
                  "a server without accounts answers no other Origin than its own");
  }
}

std::string bearer_token(const Request& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string value = request.header("Authorization").value_or("");
  if (strncasecmp(value.c_str(), kScheme.data(), kScheme.size()) != 0) return "";
  return value.substr(std::min(value.size(), value.find_first_not_of(' ', kScheme.size())));
}

}  // namespace

void admit(Call& call, Access access) {
  const std::string token = bearer_token(call.request);
  const auto [accounts, holder] = call.service.doorkeeper.look_up(token);
  if (!accounts) {
    require_local(call.request);
    call.who = {.login = std::string(kLocalLogin), .instructor = true};
    return;
  }
  if (access == Access::Anyone) return;
  if (!holder) {
    throw Refusal(Http::Unauthorized, "{}",
                  token.empty() ? "send your token, as `Authorization: Bearer TOKEN`"
                                : "that token is unknown, or has been revoked");
  }
  call.who = *holder;
  if (holder->dropped) throw Refusal(Http::Unauthorized, "you are no longer on the roster");
  if (access == Access::Instructor && !holder->instructor) {
    throw Refusal(Http::Forbidden, "this is for instructors");
  }
}

}  // namespace uir::server
