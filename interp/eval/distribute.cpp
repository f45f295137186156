// A written product most often clears a sum, adds to it in a loop, and then stores something made
// from it. With a sum for each output these are three nests, and the second is a contraction.

#include <algorithm>
#include <map>
#include <set>

#include "eval/contraction.hpp"
#include "eval/dependence.hpp"
#include "eval/optimize.hpp"

namespace uir::eval {
namespace {

constexpr size_t kMostProducts = 16;
constexpr int64_t kMostExpandedWords = 1 << 22;

enum class Part { Before, Fold, After };

class Distributor {
 public:
  /// `fold` is an innermost loop that adds products to a sum.
  Distributor(Routine& routine, Id fold) : routine_(routine), fold_(fold) {}

  /// False if it cannot be done, and then the routine is of no more use.
  bool run() {
    const Instruction update = routine_[routine_[fold_].body.back()];
    for (Id loop = routine_[fold_].loop; loop != Routine::kRoot; loop = routine_[loop].loop) {
      if (routine_[loop].body.size() > 1 || update.address.scale_of(loop) != 0) break;
      fold_ = loop;
    }
    if (routine_[fold_].loop == Routine::kRoot) return false;
    const std::optional<Cell> cell = privatize(update);
    find_shared_loops(cell);
    if (shared_.size() < 2) return false;
    const Id top = shared_.back();
    if (routine_.holds(top, Kind::Check) || match_contraction(routine_, top) || !find_parts()) {
      return false;
    }
    expand_private_arrays();

    const Id parent = std::exchange(routine_[top].loop, kNone);
    const std::vector<Id> body = std::exchange(routine_[parent].body, {});
    for (const Id id : body) {
      if (id != top) {
        routine_[parent].body.push_back(id);
        continue;
      }
      for (const Part part : {Part::Before, Part::Fold, Part::After}) copy(top, part, parent);
      if (!cell) continue;
      const Affine last{routine_.arrays[cell->stand_in].size - 1};
      const Id sum = routine_.append(parent, Instruction::load(cell->stand_in, last));
      routine_.append(parent, Instruction::store(cell->array, cell->address, sum));
    }
    return true;
  }

 private:
  /// An element that must get the last value of the private array that stands in for it.
  struct Cell {
    ArrayId array = 0;
    Affine address;
    ArrayId stand_in = 0;
  };

  std::vector<Id> accesses_to(ArrayId array, Id loop) const {
    std::vector<Id> accesses;
    routine_.walk(loop, [&](Id id) {
      if (routine_[id].is_access() && routine_[id].array == array) accesses.push_back(id);
    });
    return accesses;
  }

  /// Where the sum is one element that each iteration sets before it reads, gives each its own.
  /// Gives that element, if anything else may read it.
  std::optional<Cell> privatize(const Instruction& update) {
    const Id loop = routine_[fold_].loop;
    const std::vector<Id> accesses = accesses_to(update.array, loop);
    const auto is_the_sum = [&](Id id) { return routine_[id].address == update.address; };
    const auto is_load = [&](Id id) { return routine_[id].kind == Kind::Load; };
    if (!update.address.is_constant() || routine_.is_private(update.array, loop) ||
        is_load(accesses.front()) || !std::ranges::all_of(accesses, is_the_sum)) {
      return std::nullopt;
    }
    const ArrayId stand_in = routine_.arrays.size();
    routine_.arrays.push_back({.size = 1, .scope = loop, .written = true});
    for (const Id id : accesses) {
      routine_[id].array = stand_in;
      routine_[id].address = {};
    }
    const Id scope = routine_.arrays[update.array].scope;
    if (scope != kNone && std::ranges::none_of(accesses_to(update.array, scope), is_load)) {
      return std::nullopt;
    }
    return Cell{update.array, update.address, stand_in};
  }

  /// Independent loops may run their iterations in any interleaving.
  void find_shared_loops(const std::optional<Cell>& cell) {
    int64_t words = 0;
    for (Id loop = routine_[fold_].loop; loop != Routine::kRoot; loop = routine_[loop].loop) {
      for (const Array& array : routine_.arrays) words += array.scope == loop ? array.size : 0;
      if (words > kMostExpandedWords / routine_[loop].number) return;
      if (!is_independent(routine_, loop)) return;
      if (cell && !accesses_to(cell->array, loop).empty()) return;
      words *= routine_[loop].number;
      shared_.push_back(loop);
    }
  }

  bool is_shared(Id loop) const { return std::ranges::count(shared_, loop) != 0; }

  /// False if one part needs a value from another that it cannot compute again.
  bool find_parts() {
    std::set<Id> changing;
    for (const auto& accesses : accesses_to_written_arrays(routine_, shared_.back())) {
      changing.insert(accesses.begin(), accesses.end());
    }
    Part part = Part::Before;
    bool are_apart = true;
    routine_.walk(shared_.back(), [&](Id id) {
      if (id == fold_) part = Part::Fold;
      if (part == Part::Fold && !routine_.is_within(id, fold_)) part = Part::After;
      if (is_shared(id)) return;
      bool is_bound =
          changing.contains(id) || routine_[id].kind == Kind::Loop || !is_shared(routine_[id].loop);
      Instruction::for_each_input(routine_[id], [&](Id input) {
        if (!part_of_.contains(input)) return;
        is_bound = true;
        are_apart = are_apart && part_of_[input] == part;
      });
      if (is_bound) part_of_[id] = part;
    });
    return are_apart;
  }

  /// Gives each iteration of the shared loops its own stretch of the arrays private to it.
  void expand_private_arrays() {
    for (const Id loop : shared_) {
      const int64_t count = routine_[loop].number;
      routine_.walk(loop, [&](Id id) {
        Instruction& access = routine_[id];
        if (!access.is_access() || routine_.arrays[access.array].scope != loop) return;
        const int64_t size = routine_.arrays[access.array].size;
        access.address = access.address + Affine::of(loop, {0, count - 1}) * size;
      });
      for (Array& array : routine_.arrays) {
        if (array.scope != loop) continue;
        array.size *= count;
        array.scope = routine_[loop].loop;
      }
    }
  }

  /// Appends it to `loop`, with what belongs to this part and what belongs to none.
  void copy(Id id, Part part, Id loop) {
    Instruction instruction = routine_[id];
    const std::vector<Id> body = std::exchange(instruction.body, {});
    const auto renamed = [&](Id value) { return copies_.contains(value) ? copies_[value] : value; };
    for (Id& operand : instruction.operands) operand = renamed(operand);
    for (Affine::Term term : std::exchange(instruction.address.terms, {})) {
      term.value = renamed(term.value);
      instruction.address = instruction.address + Affine{0, {term}};
    }
    if (instruction.is_access()) {
      Id& scope = routine_.arrays[instruction.array].scope;
      scope = renamed(scope);
    }
    const Id created = copies_[id] = routine_.append(loop, std::move(instruction));
    for (const Id member : body) {
      if (!part_of_.contains(member) || part_of_[member] == part) copy(member, part, created);
    }
  }

  Routine& routine_;
  Id fold_;
  std::vector<Id> shared_;  ///< The loops around the fold that each part gets, innermost first.
  std::map<Id, Part> part_of_;
  std::map<Id, Id> copies_;
};

}  // namespace

bool isolate_products(Routine& routine) {
  std::vector<Id> folds;
  routine.walk(Routine::kRoot, [&](Id id) {
    if (folds.size() < kMostProducts && match_update(routine, id)) folds.push_back(id);
  });
  bool has_changed = false;
  for (const Id fold : folds) {
    Routine trial = routine;
    if (!routine.is_within(fold, Routine::kRoot) || !Distributor(trial, fold).run()) continue;
    routine = std::move(trial);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace uir::eval
