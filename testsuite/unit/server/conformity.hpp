#pragma once

#include <string>

#include "client.hpp"

namespace uir::server {

const Json& api_description();

/// Where a value departs from a schema of the description, or nothing if it does not.
std::string departure(const Json& value, const Json& schema);

/// Fails the test if the reply's status, type or JSON is not what the description promises.
void expect_conformity(const std::string& method, const std::string& path, const Reply& reply);

}  // namespace uir::server
