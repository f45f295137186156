#pragma once

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "syntax/diagnostic.hpp"

namespace uir {

enum class Rule : uint8_t {
#define UIR_RULE(enumerator, code) enumerator,
#include "syntax/rules.def"
};

inline constexpr std::array kRuleCodes{
#define UIR_RULE(enumerator, code) std::string_view(code),
#include "syntax/rules.def"
};

constexpr std::string_view code_of(Rule rule) { return kRuleCodes[static_cast<size_t>(rule)]; }

Diagnostic diagnose(Rule rule, Location at, std::string message);

template <class First, class... Rest>
Diagnostic diagnose(Rule rule, Location at, fmt::format_string<First, Rest...> format,
                    First&& first, Rest&&... rest) {
  return diagnose(rule, std::move(at), fmt::vformat(format, fmt::make_format_args(first, rest...)));
}

}  // namespace uir
