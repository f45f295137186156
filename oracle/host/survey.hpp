#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace uir::host {

enum class Status : uint8_t {
  Ok,
  Missing,  ///< Some jobs need it, but `check` does not.
  Broken,   ///< `check` cannot work.
};

std::string_view name_of(Status status);

struct Item {
  std::string name;
  Status status = Status::Ok;
  std::string message;
  std::string remedy;  ///< What goes without it, and how to get it.
};

/// What this host offers, found by trying each thing.
std::vector<Item> survey();

}  // namespace uir::host
