#pragma once

#include <string_view>

#include "elaborate/arguments.hpp"

namespace uir {

/// An op as it is written.
struct Keyword {
  std::string_view spelling;
  NodeId (*rule)(Arguments&);
  /// The keys that it takes in each dialect, with a blank after each.
  std::string_view draft_attributes = {};
  std::string_view official_attributes = draft_attributes;
};

/// The statement's op, once its attributes' keys are checked. Throws a Diagnostic.
const Keyword& look_up_keyword(const Source& source, Dialect dialect, const Statement& statement);

}  // namespace uir
