#include "grade/contents.hpp"

#include <algorithm>

#include "syntax/statement.hpp"

namespace uir {
namespace {

constexpr size_t kMostPrintedElements = 100'000;
constexpr Bits kSignBit = 0x80000000;

Bits ordinary_element(Sampler& sampler, DType dtype, size_t /*turn*/) {
  return sampler.ordinary(dtype);
}

Bits edge_element(Sampler& sampler, DType dtype, size_t /*turn*/) {
  return sampler.pick(edge_values(dtype));
}

Bits wide_element(Sampler& sampler, DType dtype, size_t /*turn*/) { return sampler.wide(dtype); }

/// For a `max` that starts from zero, and for the one quotient that overflows.
Bits negative_element(Sampler& sampler, DType dtype, size_t /*turn*/) {
  if (dtype == DType::F32) return sampler.ordinary(dtype) | kSignBit;
  if (dtype == DType::Bool) return 1;
  return to_bits(sampler.below(2) == 0 ? -1 : Interval::whole(dtype).lo);
}

/// A sum of these floats is -0.0. These integers are good divisors, shifts and trip counts.
Bits small_element(Sampler& sampler, DType dtype, size_t /*turn*/) {
  if (dtype == DType::F32) return kSignBit;
  return dtype == DType::Bool ? 0 : sampler.between(1, 7);
}

// Between them, the two phases put the odd value on each side of each comparison.

template <size_t kPhase>
Bits alternate_nans(Sampler& sampler, DType dtype, size_t turn) {
  return dtype == DType::F32 && turn % 2 == kPhase ? kCanonicalNan : sampler.ordinary(dtype);
}

template <size_t kPhase>
Bits alternate_zeros(Sampler& sampler, DType dtype, size_t turn) {
  if (dtype != DType::F32) return sampler.below(2);
  return turn % 2 == kPhase ? kSignBit : 0;
}

/// A large pair that cancels, then a small value, whose digits survive in only one order of adding.
template <size_t kPhase>
Bits cancelling_triples(Sampler& sampler, DType dtype, size_t turn) {
  constexpr float kLarge = 3145728.0F;
  const size_t place = (turn + kPhase) % 3;
  if (dtype != DType::F32 || place == 2) return sampler.ordinary(dtype);
  return to_bits(place == 0 ? kLarge : -kLarge);
}

/// What the outputs do with loaded values. Each set of contents costs a process or two, so we try
/// only those that could matter.
struct Habits {
  bool computes = false;  ///< It does more than move them.
  bool has_bools = false;
  bool adds_floats = false;
  bool tests_floats = false;
  bool maximizes_floats = false;
};

Habits habits_of(const Program& program) {
  const Graph& graph = program.graph;
  const std::vector<bool> needed = reachable(graph, program.schedule.output_versions());
  std::vector<bool> loaded(graph.size());
  Habits habits;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!needed[id]) continue;
    const Op op = graph.op(id) == Op::Reduce ? graph.fold(id) : graph.op(id);
    habits.has_bools |= op == Op::Buffer && graph.dtype(id) == DType::Bool;
    habits.computes |= op == Op::Mma;
    loaded[id] = op == Op::Load ||
                 std::ranges::any_of(graph.operands(id), [&](NodeId x) { return loaded[x]; });
    if (!loaded[id] || !(is_elementwise(op) || op == Op::Range || op == Op::Index)) continue;
    habits.computes = true;
    if (graph.dtype(graph.operand(id)) != DType::F32 || op == Op::Index) continue;
    habits.adds_floats |= op == Op::Add;
    habits.tests_floats |= op != Op::Add && op != Op::Mul && op != Op::Recip;
    habits.maximizes_floats |= op == Op::Max;
  }
  return habits;
}

void set_data(Statement& statement, const Buffer& buffer, Dialect dialect) {
  std::vector<Term> literals;
  for (size_t i = 0; i < buffer.size(); ++i) {
    literals.push_back(Term::word(literal_text(buffer.dtype, buffer.get(i))));
  }
  std::erase_if(statement.attributes, [](const Attribute& attribute) {
    return attribute.key == "url" || attribute.key == "sha256";
  });
  if (dialect == Dialect::Draft) {
    statement.set_attribute("data", Term::list(std::move(literals)));
  } else {
    statement.operands.resize(1);
    statement.operands.push_back(Term::list(std::move(literals)));
  }
}

/// An assert that takes a load directly is one of its users, and may be what pins it.
bool asserts_pin_a_load(const Program& program) {
  return program.schedule.loops.size() > 1 &&
         std::ranges::any_of(program.schedule.asserts, [&](const Assertion& assertion) {
           return std::ranges::any_of(program.graph.operands(assertion.node), [&](NodeId operand) {
             return program.graph.op(operand) == Op::Load;
           });
         });
}

}  // namespace

std::vector<Recipe> recipes_for(const Program& program) {
  const Habits habits = habits_of(program);
  std::vector<Recipe> recipes{{"ordinary values", ordinary_element}, {"edge values", edge_element}};
  const auto add_if = [&](bool useful, std::initializer_list<Recipe> more) {
    if (useful) recipes.insert(recipes.end(), more);
  };
  add_if(habits.computes, {{"values of every size", wide_element}});
  add_if(habits.computes || habits.has_bools,
         {{"negative values", negative_element}, {"small integers and -0.0", small_element}});
  add_if(habits.adds_floats, {{"values that cancel early", cancelling_triples<0>},
                              {"values that cancel late", cancelling_triples<2>}});
  add_if(habits.tests_floats,
         {{"NaN at even places", alternate_nans<0>}, {"NaN at odd places", alternate_nans<1>}});
  add_if(habits.maximizes_floats,
         {{"-0.0 at even places", alternate_zeros<0>}, {"-0.0 at odd places", alternate_zeros<1>}});
  return recipes;
}

std::vector<Buffer> cook(const Recipe& recipe, const std::vector<Buffer>& own, unsigned attempt,
                         Sampler& sampler) {
  // First whole buffers are spared, as one may hold the indices or the divisors. Then elements are.
  constexpr unsigned kAttemptsByBuffer = 4;
  std::vector<Buffer> contents = own;
  for (size_t k = 0; k < contents.size(); ++k) {
    Buffer& buffer = contents[k];
    const bool by_buffer = attempt <= kAttemptsByBuffer;
    if (by_buffer && attempt > 0 && (k >> (attempt - 1) / 2 & 1) == attempt % 2) continue;
    const uint64_t one_in = by_buffer ? 1 : uint64_t{1} << (attempt - kAttemptsByBuffer);
    for (size_t i = 0; i < buffer.size(); ++i) {
      if (one_in == 1 || sampler.below(one_in) == 0) {
        buffer.set(i, recipe.element(sampler, buffer.dtype, i + k));
      }
    }
  }
  return contents;
}

std::string program_with(const Program& program, const std::vector<Buffer>& contents) {
  const Dialect dialect = program.dialect();
  const std::vector<Buffer> own = program.initial_buffers();
  Listing listing = read_listing(program.source, dialect, program.graph.limits());
  size_t printed = 0;
  for (size_t k = 0; k < contents.size(); ++k) {
    const NodeId buffer = program.schedule.outputs[k].buffer;
    Statement& statement = listing.statements[program.graph.origin(buffer).binding];
    if (contents[k] == own[k] && statement.attribute("url") == nullptr) continue;
    printed += contents[k].size();
    if (printed > kMostPrintedElements) return "";
    set_data(statement, contents[k], dialect);
  }
  const bool drop_asserts = !asserts_pin_a_load(program);
  Listing kept;
  for (size_t k = 0; k < listing.statements.size(); ++k) {
    if (drop_asserts && program.graph.op(program.bindings[k].node) == Op::Assert) continue;
    Statement& statement = kept.statements.emplace_back(std::move(listing.statements[k]));
    statement.above.clear();
    statement.comment.clear();
  }
  return (dialect == Dialect::Official ? "# dialect: official\n" : "") + print(kept);
}

}  // namespace uir
