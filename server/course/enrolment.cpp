#include "course/enrolment.hpp"

#include <map>

namespace uir::server {

Enrolment plan_enrolment(const std::vector<Account>& accounts, const std::vector<Account>& roster) {
  std::map<std::string, Account> unlisted;
  for (const Account& account : accounts) unlisted.emplace(account.login, account);
  Enrolment plan;
  for (Account student : roster) {
    const auto known = unlisted.extract(student.login);
    if (!known) {
      plan.joined.push_back(student);
      continue;
    }
    const Account& was = known.mapped();
    if (was.instructor) continue;
    if (student.name.empty()) student.name = was.name;
    if (was.dropped) {
      plan.returned.push_back(student);
    } else if (was.name != student.name) {
      plan.renamed.push_back(student);
    }
  }
  for (const auto& [login, account] : unlisted) {
    if (account.instructor || account.dropped) continue;
    plan.dropped.push_back({.login = login, .name = account.name, .dropped = true});
  }
  return plan;
}

}  // namespace uir::server
