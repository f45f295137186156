#include "report/text.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"

namespace uir {
namespace {

constexpr size_t kStatusWidth = 9;
constexpr size_t kCheckNameWidth = 15;

Ink status_ink(Status status) {
  constexpr std::array kInks{Ink::Green, Ink::Red, Ink::Yellow, Ink::Faint};
  return kInks[static_cast<size_t>(status)];
}

}  // namespace

Ink ink_of(Verdict verdict) {
  if (verdict == Verdict::Error) return Ink::Yellow;
  return verdict == Verdict::Pass ? Ink::Green : Ink::Red;
}

std::string paint(std::string_view text, Ink ink, bool colour) {
  constexpr std::array kEscapes{"32", "1;31", "33", "2", "1"};
  if (!colour) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kEscapes[static_cast<size_t>(ink)], text);
}

std::string indented(std::string_view text, size_t margin) {
  std::string result;
  bool line_start = true;
  for (const char c : printable(text)) {
    if (line_start && c != '\n') result.append(margin, ' ');
    result += c;
    line_start = c == '\n';
  }
  return line_start ? result : result + '\n';
}

std::string check_text(const Check& check, size_t margin, bool colour) {
  const size_t column = margin + kStatusWidth + kCheckNameWidth;
  const std::string status = fmt::format("{:<{}}", name_of(check.status), kStatusWidth);
  std::string text = std::string(margin, ' ') + paint(status, status_ink(check.status), colour);
  const std::string message = indented(check.message, column);
  if (const size_t start = message.find_first_not_of(' '); start != std::string::npos) {
    text += fmt::format("{:<{}}{}", check.name, kCheckNameWidth, message.substr(start));
  } else {
    text += check.name + '\n';
  }
  for (const std::string& note : check.notes) text += indented(note, column);
  if (!check.program.empty()) {
    text += indented("This program shows it on its own data:", column);
    text += indented(check.program, column + 2);
  }
  return text;
}

std::string report_text(const Report& report, std::string_view name, bool colour) {
  std::string text = fmt::format("{}: {}", printable(name),
                                 paint(name_of(report.verdict), ink_of(report.verdict), colour));
  if (report.id) text += paint(fmt::format(" (result {})", *report.id), Ink::Faint, colour);
  text += '\n';
  for (const Check& check : report.checks) text += check_text(check, 2, colour);
  return text;
}

}  // namespace uir
