#pragma once

#include <cstdint>
#include <vector>

namespace uir {

/// A hash set of ids whose keys live elsewhere, at eight bytes a slot and no allocation an entry.
class IdTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  /// The id, among those inserted with this hash, that `matches`; or kAbsent.
  template <class Matches>
  uint32_t find(uint32_t hash, Matches matches) const {
    for (size_t at = hash & mask(); slots_[at].id != kAbsent; at = (at + 1) & mask()) {
      if (slots_[at].hash == hash && matches(slots_[at].id)) return slots_[at].id;
    }
    return kAbsent;
  }

  void insert(uint32_t hash, uint32_t id) {
    if (++count_ * 4 > slots_.size() * 3) {
      std::vector<Slot> old(slots_.size() * 2);
      old.swap(slots_);
      for (const Slot slot : old) {
        if (slot.id != kAbsent) put(slot);
      }
    }
    put({hash, id});
  }

  /// Folds one more word into a hash.
  static constexpr uint32_t mix(uint32_t hash, uint64_t word) {
    const uint64_t product = (word + (uint64_t{hash} << 32 | hash) + 1) * 0x9E3779B97F4A7C15;
    return static_cast<uint32_t>((product ^ product >> 29) * 0xBF58476D1CE4E5B9 >> 32);
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t id = kAbsent;
  };

  size_t mask() const { return slots_.size() - 1; }

  void put(Slot slot) {
    size_t at = slot.hash & mask();
    while (slots_[at].id != kAbsent) at = (at + 1) & mask();
    slots_[at] = slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(32);
  size_t count_ = 0;
};

}  // namespace uir
