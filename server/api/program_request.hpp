#pragma once

#include <string>

#include "api/call.hpp"
#include "grade/check.hpp"

namespace uir::server {

/// The body of /check and its kin.
struct ProgramRequest {
  std::string program;
  CheckOptions options;  ///< Its data loader has the files that came along, and fetches nothing.
};

/// JSON if it says so or looks so, since no program starts with a brace. Otherwise the bare
/// program, whatever type curl gave it, with `dialect` and `rules` from the query.
ProgramRequest read_program_request(Call& call);

}  // namespace uir::server
