#include "jobs/frozen_suite.hpp"

#include <map>
#include <mutex>

#include "common/json.hpp"

namespace uir::server {
namespace {

constexpr size_t kSuitesKept = 8;

Json as_binary(const std::string& bytes) { return Json::binary({bytes.begin(), bytes.end()}); }

std::string from_binary(const Json& value) {
  return {value.get_binary().begin(), value.get_binary().end()};
}

}  // namespace

std::string FrozenSuite::encode() const {
  Json list = Json::array();
  for (const Test& test : tests) {
    Json files = Json::object();
    for (const auto& [url, bytes] : test.files) files[url] = as_binary(bytes);
    list.push_back({{"name", test.name},
                    {"text", as_binary(test.text)},
                    {"files", std::move(files)},
                    {"dialect", name_of(test.dialect)},
                    {"week", or_null(test.week)},
                    {"roomy", test.roomy},
                    {"draft_contract", test.draft_contract}});
  }
  std::string bytes;
  Json::to_cbor({{"dialect", name_of(dialect)}, {"rules", name_of(rules)}, {"tests", list}}, bytes);
  return bytes;
}

FrozenSuite FrozenSuite::decode(const std::string& bytes) {
  const auto dialect_of = [](const Json& json) {
    return dialect_named(json.at("dialect").get<std::string>()).value();
  };
  const Json json = Json::from_cbor(bytes);
  FrozenSuite suite{dialect_of(json), rules_named(json.at("rules").get<std::string>()).value()};
  for (const Json& entry : json.at("tests")) {
    Test& test = suite.tests.emplace_back(Test{.name = entry.at("name"),
                                               .text = from_binary(entry.at("text")),
                                               .dialect = dialect_of(entry),
                                               .roomy = entry.at("roomy"),
                                               .draft_contract = entry.at("draft_contract")});
    if (!entry.at("week").is_null()) test.week = entry.at("week").get<int>();
    for (const auto& [url, data] : entry.at("files").items()) test.files[url] = from_binary(data);
  }
  return suite;
}

std::shared_ptr<const FrozenSuite> frozen_suite(const std::string& hash, const BlobSource& blobs) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const FrozenSuite>> kept;
  const std::lock_guard lock(mutex);
  if (const auto found = kept.find(hash); found != kept.end()) return found->second;
  auto suite = std::make_shared<const FrozenSuite>(FrozenSuite::decode(blobs(hash)));
  if (kept.size() == kSuitesKept) kept.clear();
  return kept[hash] = std::move(suite);
}

}  // namespace uir::server
