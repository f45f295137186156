#include "api/metrics.hpp"

namespace uir::server {

void Metrics::count(std::string_view route, Http status, double seconds) {
  const std::lock_guard lock(mutex_);
  RouteCounts& counts = routes_[route];
  ++counts.by_status[status];
  ++counts.total;
  counts.seconds += seconds;
  for (size_t i = 0; i < kBounds.size(); ++i) counts.within[i] += seconds <= kBounds[i] ? 1 : 0;
}

std::string Metrics::text() const {
  constexpr std::string_view kRequests = "uir_http_requests_total";
  constexpr std::string_view kTime = "uir_http_request_seconds";
  std::string requests = metric_heading(kRequests, "counter", "Requests answered.");
  std::string times = metric_heading(kTime, "histogram", "Time to answer a request.");
  const std::lock_guard lock(mutex_);
  for (const auto& [route, counts] : routes_) {
    const std::string label = fmt::format("route=\"{}\"", route);
    for (const auto& [status, count] : counts.by_status) {
      requests += fmt::format("{}{{{},status=\"{}\"}} {}\n", kRequests, label,
                              static_cast<int>(status), count);
    }
    for (size_t i = 0; i < kBounds.size(); ++i) {
      times +=
          fmt::format("{}_bucket{{{},le=\"{}\"}} {}\n", kTime, label, kBounds[i], counts.within[i]);
    }
    times +=
        fmt::format("{0}_bucket{{{1},le=\"+Inf\"}} {2}\n{0}_sum{{{1}}} {3}\n{0}_count{{{1}}} {2}\n",
                    kTime, label, counts.total, counts.seconds);
  }
  return requests + times;
}

std::string metric_heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
}

}  // namespace uir::server
