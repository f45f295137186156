#include "eval/execution.hpp"

#include <queue>
#include <thread>

#include "eval/optimize.hpp"
#include "eval/translator.hpp"
#include "schedule/access.hpp"

namespace uir::eval {
namespace {

/// The sides of a failed assert are kept for its message up to this size.
constexpr int64_t kLargestShownAssert = 1 << 16;
/// Starting a thread takes about as long as handing it work this many times.
constexpr uint64_t kRoundsForAStart = 16;

bool must_run_in_order(const Routine& routine) {
  bool must = false;
  routine.walk(Routine::kRoot, [&](Id id) {
    must = must || routine[id].kind == Kind::Observe || routine[id].has_dynamic_bound();
  });
  return must;
}

/// Translates and runs the top-level statements, one at a time.
class Execution {
 public:
  /// The statement `in_order` is not optimized.
  Execution(const Job& job, Budget& budget, NodeId in_order)
      : job_(job),
        graph_(job.program.graph),
        budget_(budget),
        in_order_(in_order),
        context_{graph_,
                 job.program.schedule,
                 job.options,
                 job.executed,
                 job.watched,
                 plan_fusion(graph_, job.program.schedule, job.executed, job.watched),
                 private_allocs_by_range(),
                 Memory(graph_, job.options.buffers, budget),
                 [this](NodeId node) { perform(&Translator::materialize, node); }} {}

  NodeId current() const { return current_; }

  std::optional<Trap> run() {
    const std::vector<NodeId>& statements = job_.program.schedule.loops[kTopLevel].body;
    try {
      for (uint32_t position = 0; position < statements.size(); ++position) {
        current_ = statements[position];
        if (!context_.runs(current_)) continue;
        perform(&Translator::statement, current_);
        if (current_ == job_.watched) perform(&Translator::observe, current_);
        for (; !held_.empty() && held_.top().first <= position; held_.pop()) {
          context_.memory.release(held_.top().second);
        }
      }
    } catch (Trap& trap) {
      if (trap.is_first && trap.node == current_) keep_sides(trap);
      return std::move(trap);
    }
    if (job_.finish) job_.finish(context_.memory, crew_);
    return std::nullopt;
  }

 private:
  std::unordered_map<NodeId, std::vector<NodeId>> private_allocs_by_range() const {
    const Schedule& schedule = job_.program.schedule;
    const NodeId watched = job_.watched;
    const bool watches_memory = watched != kNoNode && is_memory(graph_.op(watched));
    std::unordered_map<NodeId, std::vector<NodeId>> by_range;
    for (const auto& [alloc, loop] : private_allocs(graph_, schedule, job_.executed)) {
      // Looking at memory from outside the loop is an access like any other.
      if (watches_memory && graph_.storage(watched) == alloc &&
          !schedule.encloses(loop, schedule.place[watched])) {
        continue;
      }
      by_range[schedule.loops[loop].range].push_back(alloc);
    }
    return by_range;
  }

  void perform(void (Translator::*translate)(NodeId), NodeId node) {
    Translator translator(context_);
    (translator.*translate)(node);
    if (!graph_.is_scalar(node) && is_value(graph_.op(node)) && context_.memory.holds(node)) {
      held_.emplace(context_.fusion.last_use[node], node);
    }

    Routine& routine = translator.routine();
    const uint64_t steps = routine.steps_per_iteration(Routine::kRoot);
    budget_.spend(steps);
    if (routine[Routine::kRoot].body.empty()) return;
    const Tuning& tuning = job_.options.tuning;
    // Code that runs about once costs more to optimize than to run.
    const bool is_worthwhile = steps >= tuning.batch_from * (1 + routine.size() / 32);
    if (is_worthwhile && current_ != in_order_ && !must_run_in_order(routine)) {
      optimize_for_crew(routine, tuning);
    }
    const Code code = assemble(routine, best_isa(tuning.vector_bits));
    Machine(code, budget_, crew_, job_.observer).run();
  }

  /// Once the work so far, this routine's included, has paid for starting threads, far shorter
  /// loops are worth sharing.
  void optimize_for_crew(Routine& routine, Tuning tuning) const {
    uint64_t threads = thread_count(job_.options);
    const uint64_t paid_for = budget_.steps() / std::max<uint64_t>(tuning.thread_from, 1);
    if (paid_for >= kRoundsForAStart) {
      tuning.thread_from /= kRoundsForAStart;
      threads = std::min(threads, paid_for);
    }
    optimize(routine, tuning, threads);
  }

  void keep_sides(Trap& trap) {
    if (graph_.op(trap.node) != Op::Assert) return;
    for (const NodeId side : graph_.operands(trap.node)) {
      const int64_t count = graph_.elements(side);
      if (graph_.is_scalar(side) || count > kLargestShownAssert) return;
      if (!context_.memory.holds(side)) perform(&Translator::materialize, side);
      const Bits* const elements = context_.memory.block(side).get();
      trap.sides.emplace_back(elements, elements + count);
    }
  }

  using Lease = std::pair<uint32_t, NodeId>;

  const Job& job_;
  const Graph& graph_;
  Budget& budget_;
  NodeId in_order_;
  NodeId current_ = kNoNode;
  Context context_;
  Crew crew_;
  /// The values in memory, the first to die on top.
  std::priority_queue<Lease, std::vector<Lease>, std::greater<>> held_;
};

}  // namespace

unsigned thread_count(const EvalOptions& options) {
  if (options.threads != 0) return options.threads;
  static const unsigned kProcessors = std::max(std::thread::hardware_concurrency(), 1U);
  return kProcessors;
}

std::optional<Trap> execute(const Job& job, Budget& budget) {
  NodeId failed = kNoNode;
  {
    Execution execution(job, budget, kNoNode);
    std::optional<Trap> trap = execution.run();
    if (!trap || trap->is_first) return trap;
    failed = execution.current();
  }
  // Batches and threads find some failure. Running that statement in order finds the first.
  const Job quietly{job.program, job.options, job.executed, job.watched, [](auto...) {}};
  Budget again(budget.limits());
  std::optional<Trap> first = Execution(quietly, again, failed).run();
  if (!first || !first->is_first) throw Undecided("a run-time error did not happen a second time");
  return first;
}

}  // namespace uir::eval
