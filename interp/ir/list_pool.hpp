#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/id_table.hpp"

namespace uir {

/// Lists that are equal exactly when their ids are. The empty list has id 0.
using ListId = uint32_t;

/// Interns lists. A span that it gives out stays valid as more are added.
template <class T>
class ListPool {
 public:
  std::span<const T> operator[](ListId id) const { return lists_[id]; }

  ListId intern(std::span<const T> list) {
    if (list.empty()) return 0;
    uint32_t hash = 0;
    for (const T item : list) hash = IdTable::mix(hash, item);
    ListId id = table_.find(hash, [&](ListId at) { return std::ranges::equal(lists_[at], list); });
    if (id == IdTable::kAbsent) {
      id = lists_.size();
      lists_.emplace_back(list.begin(), list.end());
      table_.insert(hash, id);
    }
    return id;
  }

 private:
  std::vector<std::vector<T>> lists_ = std::vector<std::vector<T>>(1);
  IdTable table_;
};

}  // namespace uir
