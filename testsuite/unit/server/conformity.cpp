#include "conformity.hpp"

#include <fnmatch.h>
#include <gtest/gtest.h>

#include "api/embedded.hpp"

namespace uir::server {
namespace {

const Json& resolved(const Json& part) {
  if (!part.contains("$ref")) return part;
  return api_description().at(Json::json_pointer(part["$ref"].get<std::string>().substr(1)));
}

bool has_type(const Json& value, const Json& types) {
  if (types.is_array()) return has_type(value, types[0]) || has_type(value, types[1]);
  return types == value.type_name() || (types == "integer" && value.is_number_integer());
}

std::string object_departure(const Json& object, const Json& schema) {
  for (const Json& name : schema.value("required", Json::array())) {
    if (!object.contains(name)) return " lacks " + name.dump();
  }
  const Json properties = schema.value("properties", Json::object());
  for (const auto& [name, value] : object.items()) {
    const Json rule = properties.value(name, schema.value("additionalProperties", Json(true)));
    if (rule == true) continue;
    const std::string fault = rule == false ? " is not described" : departure(value, rule);
    if (!fault.empty()) return fmt::format(".{}{}", name, fault);
  }
  return "";
}

const Json* operation_for(const std::string& method, const std::string& path) {
  for (const auto& [pattern, operations] : api_description()["paths"].items()) {
    std::string glob = pattern;
    for (size_t open = 0; (open = glob.find('{')) != std::string::npos;) {
      glob.replace(open, glob.find('}') - open + 1, "*");
    }
    const char* key = method == "GET" ? "get" : "post";
    if (fnmatch(glob.c_str(), path.c_str(), FNM_PATHNAME) == 0 && operations.contains(key)) {
      return &operations[key];
    }
  }
  return nullptr;
}

}  // namespace

const Json& api_description() {
  static const Json document = Json::parse(openapi_document());
  return document;
}

std::string departure(const Json& value, const Json& schema) {
  const Json& rule = resolved(schema);
  if (rule.contains("type") && !has_type(value, rule["type"]))
    return " is not " + rule["type"].dump();
  if (rule.contains("enum") && std::count(rule["enum"].begin(), rule["enum"].end(), value) == 0) {
    return " is not one of " + rule["enum"].dump();
  }
  if (value.is_object()) return object_departure(value, rule);
  if (!value.is_array() || !rule.contains("items")) return "";
  for (const Json& element : value) {
    if (const std::string fault = departure(element, rule["items"]); !fault.empty())
      return "[]" + fault;
  }
  return "";
}

void expect_conformity(const std::string& method, const std::string& path, const Reply& reply) {
  SCOPED_TRACE(method + " " + path);
  const Json* response = &api_description()["components"]["responses"]["Problem"];
  if (reply.status < 400) {
    if (!path.starts_with("/api/") && path != "/healthz" && path != "/metrics") return;
    const Json* operation = operation_for(method, path);
    ASSERT_NE(operation, nullptr);
    response = &operation->at("responses").at(std::to_string(reply.status));
  }
  const std::string& type = reply.headers.at("Content-Type");
  const Json& content = response->at("content").at(type.substr(0, type.find(';')));
  if (content.contains("schema")) {
    EXPECT_EQ(departure(reply.json(), content["schema"]), "") << reply.body;
  }
  EXPECT_EQ(reply.headers.contains("Retry-After"), reply.status == 429 || reply.status == 503);
}

}  // namespace uir::server
