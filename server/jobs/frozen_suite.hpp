#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "suite/test.hpp"

namespace uir::server {

/// An assignment's tests with their data, as they were when it opened.
struct FrozenSuite {
  Dialect dialect = Dialect::Draft;
  Rules rules = Rules::Strict;
  std::vector<Test> tests;

  /// CBOR, as the texts and the data are bytes.
  std::string encode() const;
  static FrozenSuite decode(const std::string& bytes);
};

using BlobSource = std::function<std::string(const std::string& hash)>;

/// The suite with that hash. The last few are kept decoded. Any number of threads may call it.
std::shared_ptr<const FrozenSuite> frozen_suite(const std::string& hash, const BlobSource& blobs);

}  // namespace uir::server
