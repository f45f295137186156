#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "report/json.hpp"

namespace uir::server {

using Json = nlohmann::json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace uir::server
