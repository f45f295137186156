#include "suite/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace uir {

ProgressBar::ProgressBar(size_t total)
    : shown_(total > 0 && isatty(STDERR_FILENO) != 0), total_(total) {
  draw();
}

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::advance(const TestResult& result) {
  ++done_;
  failed_ += result.verdict == Verdict::Fail ? 1 : 0;
  draw();
}

void ProgressBar::draw() const {
  constexpr size_t kWidth = 40;
  if (!shown_) return;
  fmt::print(stderr, "\r[{:<{}}] {}/{}{}", std::string(kWidth * done_ / total_, '='), kWidth, done_,
             total_, failed_ == 0 ? "" : fmt::format(", {} failed", failed_));
}

}  // namespace uir
