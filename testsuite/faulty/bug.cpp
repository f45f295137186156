#include "faulty/bug.hpp"

namespace uir::faulty {

int Bug::week() const { return std::stoi(std::string(witness.substr(sizeof "week" - 1, 2))); }

Dialect Bug::dialect() const {
  return witness.find("/official") == std::string_view::npos ? Dialect::Draft : Dialect::Official;
}

std::vector<Bug> all_bugs() {
  std::vector<Bug> bugs;
  const auto add = [&](std::string_view subcommand, std::vector<Bug> table) {
    for (Bug& bug : table) {
      bug.subcommand = subcommand;
      bugs.push_back(std::move(bug));
    }
  };
  add("run", run_bugs());
  add("simplify", simplify_bugs());
  add("render", render_bugs());
  add("render-cuda", cuda_bugs());
  return bugs;
}

}  // namespace uir::faulty
