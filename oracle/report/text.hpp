#pragma once

#include <string>
#include <string_view>

#include "report/report.hpp"

namespace uir {

enum class Ink : uint8_t { Green, Red, Yellow, Faint, Bold };

Ink ink_of(Verdict verdict);

/// The text, in terminal escapes if `colour` is set.
std::string paint(std::string_view text, Ink ink, bool colour);

/// Each line after `margin` spaces, printable, and ending in a line feed.
std::string indented(std::string_view text, size_t margin);

/// A row with the check's status, name and message, then its notes and its program.
std::string check_text(const Check& check, size_t margin, bool colour);

/// The verdict and a row for each check. The diagnostics and the error are the caller's to print.
std::string report_text(const Report& report, std::string_view name, bool colour);

}  // namespace uir
