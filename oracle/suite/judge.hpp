#pragma once

#include <filesystem>

#include "grade/check.hpp"
#include "suite/compiler.hpp"
#include "suite/result.hpp"
#include "suite/test.hpp"

namespace uir {

class VerdictCache;

struct JudgeOptions {
  Policy policy;
  Limits limits;
  /// For `https` data. Without one nothing is fetched, and Test::files must have the url.
  DataLoader download;
  const VerdictCache* cache = nullptr;
  /// If not empty, a folder in which to leave the test and what the compiler printed.
  std::filesystem::path keep;
};

/// Runs the compiler on one test, and holds what it said against the oracle. A failure of ours is
/// the verdict Error; only sandbox::Interrupted is thrown. Any number of threads may call it, but
/// a test whose header has a `speed` must run alone.
TestResult judge(const Test& test, const Compiler& compiler, const JudgeOptions& options = {});

}  // namespace uir
