#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "cc/finding.hpp"
#include "sandbox/wire.hpp"

/// The two jobs of uir-cc. Each is a confined child that remembers nothing: compiling gives object
/// files, and running takes one back.
namespace uir::cc {

/// A set of clang's flags.
enum class Flags : uint8_t { Course, Speed, Cuda };

inline constexpr std::array<std::string_view, 8> kCommonHeaders{
    "#include <float.h>",  "#include <limits.h>", "#include <math.h>",   "#include <stdbool.h>",
    "#include <stddef.h>", "#include <stdint.h>", "#include <stdlib.h>", "#include <string.h>"};

/// How clang is set up for a file.
struct Setup {
  Flags flags = Flags::Course;
  uint8_t headers = 0;  ///< A bit for each of kCommonHeaders that the file starts with.
  bool operator<(const Setup& other) const {
    return std::tie(flags, headers) < std::tie(other.flags, other.headers);
  }
};

/// What a helper must know before it forks, as the kind of a sandbox::Order.
struct Job {
  bool runs = false;
  bool require_sandbox = true;
  Setup setup;
};

/// Passed to uir-cc inside bubblewrap, which then stands in for Landlock.
inline constexpr std::string_view kWrappedOption = "--wrapped";

enum class Instrumentation : uint8_t {
  None,
  Accesses,  ///< Watches every access, and ignores other undefined behaviour.
  Traps,     ///< Also stops where the course's build would trap.
};

enum class LoopRule : uint8_t { Any, ForOnly, NoLoops };

struct CompileRequest {
  std::string_view source;
  uint64_t buffer_count = 0;
  bool judge_source = false;  ///< `recursion`, `calls` and `hoisting`.
  LoopRule loops = LoopRule::Any;
  Instrumentation instrumentation = Instrumentation::None;
  UIR_WIRE(source, buffer_count, judge_source, loops, instrumentation)
};

/// The job prints this once the course's build is done. A crash after that is a fault of ours.
inline constexpr std::string_view kBuiltMark = "built";

struct CompileReply {
  std::vector<Finding> findings;
  std::string object;  ///< Empty if `compile` failed.
  std::string instrumented;
  UIR_WIRE(findings, object, instrumented)
};

enum class Engine : uint8_t { Plain, Timed, Monitored, Diagnosing, Emulator };
enum class ThreadOrder : uint8_t { Rising, Falling, Shuffled };

struct RunRequest {
  std::string_view object;
  Engine engine = Engine::Plain;
  std::vector<std::string_view> buffers;
  std::vector<uint32_t> slots;
  uint8_t poison = 0;         ///< Every byte of memory that is yet to be written.
  std::string poisoned_name;  ///< If not empty, only variables of this name get it.
  bool lose_races = false;    ///< Where iterations clash, the later one's store is lost.
  uint64_t max_accesses = 0;
  ThreadOrder order = ThreadOrder::Rising;
  UIR_WIRE(object, engine, buffers, slots, poison, poisoned_name, lose_races, max_accesses, order)
};

/// A use of a variable that may or may not matter.
struct Suspect {
  std::string name;
  uint32_t line = 0;
  bool line_is_declaration = false;
  UIR_WIRE(name, line, line_is_declaration)
};

struct RunReply {
  bool returned = false;
  std::vector<std::string> buffers;
  std::vector<Finding> findings;
  std::vector<Suspect> suspects;  ///< Read, or perhaps read, before they were written.
  std::vector<Suspect> clashes;   ///< Written by two iterations of a parallel loop.
  uint64_t accesses = 0;
  uint64_t trace = 0;  ///< A hash of where in which objects they were.
  uint64_t copied_bytes = 0;
  double seconds = 0;
  UIR_WIRE(returned, buffers, findings, suspects, clashes, accesses, trace, copied_bytes, seconds)
};

}  // namespace uir::cc
