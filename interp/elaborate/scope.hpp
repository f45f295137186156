#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "elaborate/module.hpp"
#include "ir/id_table.hpp"

namespace uir {

class PendingHashes;

/// The version at which a store under an `end` enters that loop.
struct LoopEntry {
  NodeId storage = kNoNode;
  NodeId version = kNoNode;
  NodeId store = kNoNode;
};

/// What elaboration has learned from the statements so far.
class Scope {
 public:
  Scope(Module& building, const LoadOptions& chosen) : module(building), options(chosen) {}

  /// The node is kNoNode if the statement had an error.
  const Binding* find(std::string_view name) const {
    const uint32_t found = names_.find(
        hash(name), [&](uint32_t at) { return module.name_of(module.bindings[at]) == name; });
    return found == IdTable::kAbsent ? nullptr : &module.bindings[found];
  }

  /// Makes the newest binding's name visible.
  void declare() { names_.insert(hash(module.name_of(module.bindings.back())), newest()); }
  uint32_t newest() const { return module.bindings.size() - 1; }

  Module& module;
  const LoadOptions& options;
  /// If null, each data file is hashed as it is read.
  PendingHashes* pending_hashes = nullptr;
  /// By `end`, sorted; kept because an end with many effects has as many afters.
  std::unordered_map<NodeId, std::vector<LoopEntry>> loop_entries;

 private:
  static uint32_t hash(std::string_view name) { return std::hash<std::string_view>()(name); }

  IdTable names_;
};

}  // namespace uir
