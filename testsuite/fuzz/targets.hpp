#pragma once

#include <string>
#include <string_view>

#include "base/limits.hpp"

/// One function for each reader. It may throw only what the reader's header promises for bad input.
namespace uir::readers {

/// Small enough that an input which asks for much is refused quickly.
inline constexpr Limits kLimits{
    .nodes = 20'000, .elements = 1 << 16, .memory = 1 << 24, .steps = 200'000};

/// Ends the process, so that libFuzzer keeps the input.
void require(bool holds, std::string_view promise);

/// Runs `read`, for which throwing a `Refusal` is as good as returning.
template <class Refusal, class Read>
void tolerating(Read read) {
  try {
    read();
  } catch (const Refusal&) {
    return;
  }
}

// programs.cpp
void draft(const std::string& input);
void official(const std::string& input);
void test_header(const std::string& input);
void stencil_file(const std::string& input);
void kernel_json(const std::string& input);
void c_words(const std::string& input);

// shapes.cpp
void shape_wire(const std::string& input);
void shape_text(const std::string& input);
void shape_request(const std::string& input);

// server.cpp
void roster(const std::string& input);
void assignment(const std::string& input);
void submission(const std::string& input);
void request_head(const std::string& input);

}  // namespace uir::readers
