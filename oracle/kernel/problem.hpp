#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace uir::kernel {

/// Where an op is in a kernel's JSON. With no `op_index`, the body or the kernel as a whole.
struct Place {
  std::string function;             ///< Empty for the kernel's own body.
  std::vector<uint32_t> body_path;  ///< Indices into `child_bodies`, from the outside in.
  std::optional<uint32_t> op_index;
};

/// Something wrong with a kernel, found by reading, verifying or running it.
struct Problem {
  std::string code;
  Place place;
  std::string message;
};

/// "body.child_bodies[0].ops[3]"
std::string to_text(const Place& place);

/// The place, the message and the code on one line.
std::string to_text(const Problem& problem);

}  // namespace uir::kernel
