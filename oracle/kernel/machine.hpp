#pragma once

#include <fmt/format.h>

#include <span>

#include "kernel/code.hpp"
#include "kernel/history.hpp"
#include "kernel/run.hpp"

namespace uir::kernel {

/// What run() is made of. run.cpp takes turns between invocations, machine_step.cpp runs one,
/// machine_memory.cpp checks its accesses and machine_subgroup.cpp has the ops that lanes share.
class Machine {
 public:
  Machine(const Kernel& kernel, const RunOptions& options);
  RunResult run() &&;

 private:
  using Instruction = Code::Instruction;

  struct Memory {
    std::vector<uint32_t> cells;
    std::vector<bool> written;        ///< Only if the binding is not zeroed.
    std::vector<History> history;     ///< Only if it can race.
    std::vector<uint32_t> in_flight;  ///< Only if copies write it: how many are under way.
  };

  struct Range {
    uint32_t binding = 0;
    uint64_t first = 0;
    uint64_t count = 0;

    bool contains(uint32_t other, uint64_t index) const {
      return other == binding && index - first < count;
    }
    bool operator==(const Range&) const = default;
  };

  struct AsyncCopy {
    uint32_t instruction = 0;
    Range from;
    Range to;
    std::vector<uint32_t> values;
  };

  enum class State : uint8_t { Running, AtSubgroupOp, AtBarrier, Done };
  struct Workgroup;

  struct Invocation {
    Workgroup* group = nullptr;
    uint32_t number = 0;  ///< Within the workgroup, with x running fastest.
    Actor actor;
    State state = State::Running;
    uint32_t at = 0;  ///< The instruction that it is running, or waiting at.
    std::vector<uint32_t> registers;
    std::vector<Memory> scratch;  ///< By binding, as are the other lists of Memory.
    std::vector<AsyncCopy> issued;
    std::vector<AsyncCopy> awaited;  ///< Since the last barrier.
    std::multiset<std::string_view> trapped;
  };

  struct Workgroup {
    uint64_t number = 0;
    std::vector<Memory> shared;
    std::vector<Invocation> invocations;
  };

  /// Ends the run. The problem has been recorded.
  struct Stop {};

  template <class... Args>
  void report(const char* code, uint32_t at, fmt::format_string<Args...> format, Args&&... args) {
    result_.problems.push_back(
        {code, code_.place_of(at), fmt::format(format, std::forward<Args>(args)...)});
  }
  /// The message goes on from the invocation's name.
  template <class... Args>
  [[noreturn]] void fail(const char* code, const Invocation& self,
                         fmt::format_string<Args...> format, Args&&... args) {
    report(code, self.at, "{} {}", describe(self.actor),
           fmt::format(format, std::forward<Args>(args)...));
    throw Stop{};
  }
  std::string describe(const Actor& actor) const;

  const Instruction& instruction(const Invocation& self) const {
    return code_.instructions[self.at];
  }
  uint32_t operand(const Invocation& self, size_t k) const {
    return code_.operands[instruction(self).first_operand + k];
  }
  uint32_t value(const Invocation& self, size_t k) const {
    return self.registers[operand(self, k)];
  }
  /// An I32 or U32 operand as the number that it stands for.
  int64_t integer(const Invocation& self, size_t k) const;
  uint32_t& result(Invocation& self) const { return self.registers[instruction(self).result]; }

  // run.cpp
  void survey();
  void read_indirect_grid(uint32_t at);
  void allocate();
  void run_grid();
  void start(Workgroup& group, uint64_t number);
  /// Until all are done, or all wait for the grid.
  void advance(Workgroup& group);
  /// Its instruction, and the iteration of each loop around it. Ordered as execution is.
  std::vector<uint32_t> position(const Invocation& self) const;
  void require_together(const Invocation& one, const Invocation& other);
  static void release(Workgroup& group, bool grid);

  // machine_step.cpp
  /// Until it waits or is done.
  void resume(Invocation& self);
  void execute(Invocation& self);
  void execute_arithmetic(Invocation& self);
  uint32_t invocation_id(const Invocation& self) const;
  bool enter_iteration(Invocation& self);

  // machine_memory.cpp
  void reset(Memory& memory, uint32_t binding, size_t size) const;
  Memory& memory(Invocation& self, uint32_t binding);
  uint32_t& cell(Invocation& self, uint32_t binding, int64_t index, Touch touch);
  void check_slices(const Invocation& self, uint32_t binding, uint64_t index, Touch touch);
  void check_own_copies(const Invocation& self, uint32_t binding, uint64_t index, Touch touch);
  void check_race(const Invocation& self, uint32_t at, Memory& touched, uint32_t binding,
                  uint64_t index, Touch touch);
  void multiply_tiles(Invocation& self);
  void issue_copy(Invocation& self);
  void await_copies(Invocation& self);

  // machine_subgroup.cpp
  /// Runs the earliest op that some lanes wait at, for those lanes. False if none waits.
  bool step_subgroup(std::span<Invocation> lanes);
  void exchange(std::span<Invocation> lanes, const std::vector<Invocation*>& active);
  void multiply_fragments(const std::vector<Invocation*>& active);

  const Kernel& kernel_;
  const RunOptions& options_;
  Verification facts_;
  Code code_;
  std::array<uint32_t, 3> grid_;
  uint64_t groups_ = 1;
  uint64_t group_size_ = 1;
  bool syncs_grid_ = false;
  bool follows_axes_ = false;  ///< There is one invocation, so iterations are the actors.
  std::vector<bool> can_race_;
  std::vector<bool> copied_into_;
  std::unordered_map<std::string_view, std::vector<uint32_t>> private_bindings_;
  std::vector<Memory> global_;
  std::set<std::pair<uint32_t, uint32_t>> races_;
  uint64_t steps_ = 0;
  RunResult result_;
};

}  // namespace uir::kernel
