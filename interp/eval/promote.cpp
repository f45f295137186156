// An accumulator in memory becomes a value that its loop carries. A cell that each iteration sets
// before it reads leaves a Carry that nothing uses, so the loop turns out to be independent.

#include <algorithm>
#include <map>
#include <set>

#include "eval/dependence.hpp"
#include "eval/optimize.hpp"

namespace uir::eval {
namespace {

class Promoter {
 public:
  explicit Promoter(Routine& routine) : routine_(routine), cell_of_(routine.size(), kNoCell) {}

  void run() {
    routine_.walk(Routine::kRoot, [&](Id id) {
      if (routine_[id].kind == Kind::Loop && !in_contraction(id)) find_cells(id);
    });
    if (!cells_.empty()) rewrite(Routine::kRoot);
  }

 private:
  static constexpr size_t kNoCell = SIZE_MAX;

  struct Cell {
    ArrayId array = 0;
    Affine address;
    Id value = kNone;  ///< What it holds, as far as the rewrite has come.
  };

  bool in_contraction(Id id) const {
    while (id != kNone && routine_[id].mode != Mode::Contraction) id = routine_[id].loop;
    return id != kNone;
  }

  void find_cells(Id loop) {
    for (const std::vector<Id>& accesses : accesses_to_written_arrays(routine_, loop)) {
      const std::vector<Affine::Term>& terms = routine_[accesses.front()].address.terms;
      const auto varies = [&](const Affine::Term& term) {
        return routine_.is_within(term.value, loop);
      };
      const auto is_alike = [&](Id id) {
        return cell_of_[id] == kNoCell && routine_[id].address.terms == terms &&
               !in_contraction(id);
      };
      if (std::ranges::any_of(terms, varies) || !std::ranges::all_of(accesses, is_alike)) continue;

      std::map<int64_t, size_t> by_offset;
      for (const Id id : accesses) {
        const Instruction& access = routine_[id];
        const auto [entry, is_new] = by_offset.try_emplace(access.address.constant, cells_.size());
        if (is_new) {
          cells_.push_back({access.array, access.address});
          held_by_[loop].push_back(entry->second);
        }
        cell_of_[id] = entry->second;
        if (access.kind != Kind::Store) continue;
        for (Id around = access.loop; around != routine_[loop].loop;
             around = routine_[around].loop) {
          set_in_[around].insert(entry->second);
        }
      }
    }
  }

  void rewrite(Id loop) {
    const std::vector<Id> body = std::exchange(routine_[loop].body, {});
    std::vector<std::pair<size_t, Id>> carries;
    for (const size_t cell : set_in_[loop]) {
      Id& value = cells_[cell].value;
      value = routine_.append(loop, {.kind = Kind::Carry, .operands = {value, kNone, kNone}});
      carries.emplace_back(cell, value);
    }
    for (const Id id : body) rewrite_member(loop, id);
    for (const auto& [cell, carry] : carries) routine_[carry].operands[1] = cells_[cell].value;
  }

  void rewrite_member(Id loop, Id id) {
    if (routine_[id].kind == Kind::Loop) {
      rewrite_loop(loop, id);
    } else if (cell_of_[id] == kNoCell) {
      routine_[loop].body.push_back(id);
    } else if (routine_[id].kind == Kind::Load) {
      routine_[id] = Instruction::copy(cells_[cell_of_[id]].value);
      routine_[id].loop = loop;
      routine_[loop].body.push_back(id);
    } else {
      cells_[cell_of_[id]].value = routine_[id].operands[0];
    }
  }

  void rewrite_loop(Id parent, Id loop) {
    const auto outlives_loop = [&](const Cell& cell) {
      return !routine_.is_private(cell.array, loop);
    };
    for (const size_t index : held_by_[loop]) {
      Cell& cell = cells_[index];
      cell.value = outlives_loop(cell)
                       ? routine_.append(parent, Instruction::load(cell.array, cell.address))
                       : routine_.constant(0);
    }
    routine_[parent].body.push_back(loop);
    rewrite(loop);
    for (const size_t index : held_by_[loop]) {
      const Cell& cell = cells_[index];
      if (outlives_loop(cell) && set_in_[loop].contains(index)) {
        routine_.append(parent, Instruction::store(cell.array, cell.address, cell.value));
      }
    }
  }

  Routine& routine_;
  std::vector<Cell> cells_;
  std::vector<size_t> cell_of_;
  std::map<Id, std::vector<size_t>> held_by_;  ///< By the outermost loop that keeps the cell.
  std::map<Id, std::set<size_t>> set_in_;      ///< By each loop, from there in, that stores to it.
};

}  // namespace

void promote_cells(Routine& routine) { Promoter(routine).run(); }

}  // namespace uir::eval
