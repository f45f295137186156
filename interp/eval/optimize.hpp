#pragma once

#include "eval/eval.hpp"
#include "eval/routine.hpp"

namespace uir::eval {

/// Rewrites a routine and plans how each loop runs. Every store keeps its bits, and a Check fails
/// if one did before, though perhaps not the same one. The routine has no Observe and no dynamic
/// bound.
void optimize(Routine& routine, const Tuning& tuning, unsigned threads);

// The passes, in order.

void remove_dead_code(Routine& routine);
/// Makes two loops of each whose counter is used as two digits. False if there is none.
bool split_counters(Routine& routine);
/// Gives a sum of products a nest of its own, apart from what surrounds it. False if there is none.
bool isolate_products(Routine& routine);
/// Moves each computation out to the outermost loop in which its inputs are known.
void hoist_invariants(Routine& routine);
/// Makes one loop of two that walk all their arrays as one would.
void merge_loops(Routine& routine);
/// Marks each loop nest that is a matrix product.
void find_contractions(Routine& routine);
/// Keeps in a Carry each element that a loop accesses at a fixed address.
void promote_cells(Routine& routine);
/// Keeps in a Carry what a load would find that its loop stored a few iterations before.
void carry_neighbours(Routine& routine);
/// Bypasses the copies that those two leave for loads, and makes the few that Carries need.
void forward_copies(Routine& routine);
/// Chooses each loop's mode, width and threads, and each instruction's role, by estimated cost.
/// Gives that cost, in cycles on one thread.
double plan_loops(Routine& routine, const Tuning& tuning, unsigned threads);

}  // namespace uir::eval
