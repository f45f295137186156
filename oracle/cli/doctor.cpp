#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "host/survey.hpp"

namespace uir::cli {

int doctor(CommandLine& line) {
  bool json = false;
  line.flag("--json", json, "Print the findings as JSON");
  line.parse();

  const std::vector<host::Item> items = host::survey();
  nlohmann::json rows = nlohmann::json::array();
  bool usable = true;
  for (const host::Item& item : items) {
    usable = usable && item.status != host::Status::Broken;
    rows.push_back({{"name", item.name},
                    {"status", name_of(item.status)},
                    {"message", item.message},
                    {"remedy", item.remedy}});
    if (json) continue;
    fmt::print("{:8} {:12} {}\n", name_of(item.status), item.name, item.message);
    if (!item.remedy.empty()) fmt::print("{:21} {}\n", "", item.remedy);
  }
  if (json) fmt::print("{}\n", nlohmann::json{{"usable", usable}, {"items", rows}}.dump());
  return usable ? 0 : 3;
}

}  // namespace uir::cli
