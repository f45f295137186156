// One executable for all targets: UIR_READER names the one to run.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "targets.hpp"

namespace uir::readers {
namespace {

struct Target {
  std::string_view name;
  void (*read)(const std::string&);
};

constexpr Target kTargets[] = {
    {"draft", draft},
    {"official", official},
    {"header", test_header},
    {"stencil", stencil_file},
    {"kernel", kernel_json},
    {"c-words", c_words},
    {"shape-wire", shape_wire},
    {"shape-text", shape_text},
    {"shape-request", shape_request},
    {"roster", roster},
    {"assignment", assignment},
    {"submission", submission},
    {"request-head", request_head},
};

/// Without a known name, lists the names and exits.
const Target& chosen_target() {
  const char* name = std::getenv("UIR_READER");
  const auto* found = std::ranges::find(kTargets, name == nullptr ? "" : name, &Target::name);
  if (found != std::end(kTargets)) return *found;
  for (const Target& target : kTargets) fmt::print("{}\n", target.name);
  std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

}  // namespace uir::readers

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  uir::readers::chosen_target();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto& target = uir::readers::chosen_target();
  target.read(std::string(data, data + size));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
