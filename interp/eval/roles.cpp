#include "eval/roles.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "eval/dependence.hpp"
#include "eval/lanes.hpp"

namespace uir::eval {
namespace {

/// For each value, its users in the loop.
std::unordered_map<Id, std::vector<Id>> users_in(const Routine& routine, Id loop) {
  std::unordered_map<Id, std::vector<Id>> users;
  routine.walk(loop, [&](Id id) {
    Instruction::for_each_input(routine[id], [&](Id input) {
      std::vector<Id>& known = users[input];
      if (known.empty() || known.back() != id) known.push_back(id);
    });
  });
  return users;
}

/// The roles that memory and carries impose, whatever the inputs.
std::unordered_map<Id, Role> imposed_roles(const Routine& routine, Id loop, Mode mode) {
  std::unordered_map<Id, Role> roles;
  const Role of_state = mode == Mode::Scan ? Role::Carried : Role::Varying;
  routine.walk(loop, [&](Id id) {
    if (routine[id].kind == Kind::Carry) roles[id] = of_state;
  });
  for (const std::vector<Id>& accesses : accesses_to_written_arrays(routine, loop)) {
    if (mode == Mode::Lanes && !routine.is_private(routine[accesses.front()].array, loop)) continue;
    const bool can_wait = mode == Mode::Scan && loads_miss_the_store(routine, loop, accesses);
    for (const Id id : accesses) {
      if (!can_wait) roles[id] = of_state;
      if (can_wait && routine[id].kind == Kind::Store) roles[id] = Role::Later;
    }
  }
  return roles;
}

/// What follows from the carried part but does not feed it can wait, and run on vectors.
void postpone(Routine& routine, Id loop, const std::unordered_map<Id, Role>& imposed) {
  std::unordered_set<Id> needed;
  const std::vector<Id>& body = routine[loop].body;
  for (const Id id : body) {
    if (routine[id].kind == Kind::Carry) needed.insert(routine[id].operands[1]);
  }
  for (size_t at = body.size(); at-- > 0;) {
    const Id id = body[at];
    Instruction& instruction = routine[id];
    if (instruction.role < Role::Carried) continue;
    // A Check may guard a load that is needed, and a Carry is no vector.
    bool stays = needed.contains(id) || instruction.kind == Kind::Check ||
                 (instruction.role == Role::Carried && imposed.contains(id));
    Instruction::for_each_input(instruction, [&](Id input) {
      stays = stays || (routine[input].kind == Kind::Carry && routine[input].loop == loop);
    });
    instruction.role = stays ? Role::Carried : Role::Later;
    if (stays) Instruction::for_each_input(instruction, [&](Id input) { needed.insert(input); });
  }
}

void find_folds(Routine& routine, Id loop) {
  auto users = users_in(routine, loop);
  for (const Id id : routine[loop].body) {
    if (routine[id].kind != Kind::Carry) return;
    const Id next = routine[id].operands[1];
    Instruction& update = routine[next];
    const auto can_wait = [&](Id user) { return user == id || routine[user].role == Role::Later; };
    if (!commutes(update.op) || users[id] != std::vector{next} ||
        !std::ranges::all_of(users[next], can_wait)) {
      continue;
    }
    if (update.operands[1] == id) std::swap(update.operands[0], update.operands[1]);
    if (routine.role_in(loop, update.operands[1]) == Role::Varying) {
      update.role = routine[id].role = Role::Folded;
    }
  }
}

bool can_link(const Instruction& instruction) {
  return instruction.kind == Kind::Apply && instruction.is_on_vectors() &&
         link_for(instruction.op, instruction.to).has_value();
}

void link_within(Routine& routine, Id loop, const std::vector<uint32_t>& users) {
  std::unordered_map<Id, size_t> length;
  for (const Id id : routine[loop].body) {
    Instruction& instruction = routine[id];
    if (instruction.kind == Kind::Loop) link_within(routine, id, users);
    if (!can_link(instruction)) continue;
    const auto length_of = [&](Id operand) -> size_t {
      const auto found = length.find(operand);
      const bool joins = found != length.end() && found->second < kLongestChain &&
                         users[operand] == 1 && routine[operand].role == instruction.role;
      return joins ? found->second : 0;
    };
    auto& operands = instruction.operands;
    if (length_of(operands[1]) > length_of(operands[0])) std::swap(operands[0], operands[1]);
    const size_t before = length_of(operands[0]);
    if (before > 0) routine[operands[0]].is_link = true;
    length[id] = before + 1;
  }

  std::vector<Id>& body = routine[loop].body;
  for (const Id id : std::exchange(body, {})) {
    if (routine[id].is_link) continue;
    const std::vector<Id> chain = routine.chain_ending_in(id);
    body.insert(body.end(), chain.begin(), chain.end());
  }
}

void link_from(Routine& routine, Id loop, const std::vector<uint32_t>& users) {
  if (routine[loop].is_batched()) return link_within(routine, loop, users);
  for (const Id id : routine[loop].body) {
    if (routine[id].kind == Kind::Loop) link_from(routine, id, users);
  }
}

}  // namespace

void assign_roles(Routine& routine, Id loop, Mode mode) {
  const std::unordered_map<Id, Role> imposed = imposed_roles(routine, loop, mode);
  routine.walk(loop, [&](Id id) {
    Instruction& instruction = routine[id];
    if (const auto found = imposed.find(id); found != imposed.end()) {
      instruction.role = found->second;
      return;
    }
    instruction.role = Role::Uniform;
    Instruction::for_each_input(instruction, [&](Id input) {
      instruction.role = std::max(instruction.role, routine.role_in(loop, input));
    });
  });
  if (mode != Mode::Scan) return;
  postpone(routine, loop, imposed);
  find_folds(routine, loop);
}

void link_chains(Routine& routine) {
  std::vector<uint32_t> users(routine.size());
  for (const auto& [value, its_users] : users_in(routine, Routine::kRoot)) {
    users[value] = its_users.size();
  }
  link_from(routine, Routine::kRoot, users);
}

}  // namespace uir::eval
