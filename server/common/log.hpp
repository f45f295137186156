#pragma once

#include <string>
#include <string_view>

#include "common/json.hpp"

namespace uir::server {

enum class Level { Debug, Info, Warning, Error };

/// One of debug, info, warning and error.
void set_log_level(const std::string& name);

bool logs(Level level);

/// Writes a JSON object on one line of standard error: time, level, event, then the fields.
void log(Level level, std::string_view event, const Json& fields = Json::object());

}  // namespace uir::server
