#pragma once

#include <cstddef>

#include "suite/result.hpp"

namespace uir {

/// A bar on standard error, if that is a terminal. It leaves no trace.
class ProgressBar {
 public:
  explicit ProgressBar(size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void advance(const TestResult& result);

 private:
  void draw() const;

  bool shown_;
  size_t total_;
  size_t done_ = 0;
  size_t failed_ = 0;
};

}  // namespace uir
