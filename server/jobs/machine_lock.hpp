#pragma once

#include <cstdint>
#include <vector>

#include "sandbox/descriptor.hpp"

namespace uir::server {

/// Keeps a `# speed:` test from being timed beside other work, among all the threads and processes
/// that share a cache folder. The constructor waits.
class MachineLock {
 public:
  enum class Use : uint8_t {
    Job,      ///< A build or a test. It gives way to a timing that is waiting.
    Request,  ///< Someone is waiting for it, so it gives way only to a timing that is about to run.
    Timing,   ///< Alone.
  };

  explicit MachineLock(Use use);

 private:
  std::vector<sandbox::Descriptor> held_;
};

}  // namespace uir::server
