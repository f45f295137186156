#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "common/refusal.hpp"

namespace uir::server {

/// Counts of requests. Any number of threads may use it.
class Metrics {
 public:
  /// `route` is a pattern of ours that outlives this, never a path that somebody sent.
  void count(std::string_view route, Http status, double seconds);

  /// In Prometheus's text format.
  std::string text() const;

 private:
  static constexpr std::array kBounds{0.001, 0.005, 0.05, 0.25, 1.0, 10.0};

  struct RouteCounts {
    std::map<Http, uint64_t> by_status;
    std::array<uint64_t, kBounds.size()> within{};
    uint64_t total = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string_view, RouteCounts> routes_;
};

/// The lines that come before a metric's samples.
std::string metric_heading(std::string_view name, std::string_view type, std::string_view help);

}  // namespace uir::server
