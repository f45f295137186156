#include "common/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <memory>

namespace uir::server {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)",
                     spdlog::pattern_time_type::utc);
    return made;
  }();
  return instance;
}

spdlog::level::level_enum spdlog_level(Level level) {
  using namespace spdlog::level;
  return std::array{debug, info, warn, err}[static_cast<size_t>(level)];
}

}  // namespace

void set_log_level(const std::string& name) { logger().set_level(spdlog::level::from_str(name)); }

bool logs(Level level) { return logger().should_log(spdlog_level(level)); }

void log(Level level, std::string_view event, const Json& fields) {
  logger().log(spdlog_level(level), R"("event":"{}"{}{})", event, fields.empty() ? "" : ",",
               json_line(fields).substr(1));
}

}  // namespace uir::server
