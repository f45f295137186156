#include "fuzz/writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "syntax/spelling.hpp"

namespace uir::fuzz {

Writer::Writer(Dialect dialect, const Features& features, Dice& dice)
    : dialect_(dialect), features_(features), dice_(dice), op_mask_(dice.below(UINT64_MAX)) {
  if (dice_.percent(30)) op_mask_ = UINT64_MAX;
}

Listing Writer::write(TestKind kind) && {
  kernel_form_ = kind == TestKind::Cuda;
  if (kernel_form_) {
    for (int count = dice_.between(1, 2); count > 0; --count) {
      sometimes(Feature::Tiles, 60) ? tiles() : kernel();
    }
  } else {
    if (kind == TestKind::Simplify && dice_.percent(80)) free_params();
    for (int count = has(Feature::Memory) ? dice_.between(1, 3) : 0; count > 0; --count) load();
    // Compiling C takes so long that a render test had better hold much.
    const int most = kind == TestKind::Render ? 24 : 12;
    const int count = dice_.between(most / 4, most);
    steps(kind == TestKind::Simplify ? (count + 1) / 2 : count);
    if (kind == TestKind::Render && has(Feature::LargeScratch)) large_scratch();
  }
  observe(kind);
  return std::move(listing_);
}

Value Writer::emit(std::string op, const std::vector<Value>& operands, DType dtype, Shape shape,
                   std::vector<Attribute> attributes) {
  Statement statement{.name = fmt::format("v{}", listing_.statements.size()),
                      .op = std::move(op),
                      .attributes = std::move(attributes)};
  Value result{Term::name(statement.name), dtype, std::move(shape)};
  for (const Value& value : operands) {
    statement.operands.push_back(value.term);
    result.open |= value.open;
  }
  if (sometimes(Feature::Spellings, 30)) std::ranges::reverse(statement.attributes);
  if (official()) respell(statement, dialect_);
  listing_.statements.push_back(std::move(statement));
  return result;
}

Value Writer::apply(std::string op, const std::vector<Value>& operands) {
  return emit(std::move(op), operands, operands.back().dtype, operands.back().shape);
}

std::optional<Value> Writer::recent(const Wanted& wanted) {
  std::vector<const Value*> found;
  for (const Value& value : pool_) {
    if (wanted(value)) found.push_back(&value);
  }
  if (found.empty()) return std::nullopt;
  return dice_.percent(60) ? *found.back() : *dice_.among(found);
}

Value Writer::operand(DType dtype, const Shape& shape, Ranges allowed) {
  const auto fits = [&](const Value& value) {
    return value.shape == shape && (value.open & ~allowed) == 0;
  };
  if (dice_.percent(15)) return leaf(dtype, shape);
  const auto same = recent([&](const Value& value) { return fits(value) && value.dtype == dtype; });
  if (same && dice_.percent(85)) return *same;
  const auto other = recent([&](const Value& value) {
    return fits(value) && (shape.empty() || (has(Feature::Tensors) && value.open == 0));
  });
  return other ? convert(*other, dtype) : leaf(dtype, shape);
}

Value Writer::leaf(DType dtype, const Shape& shape) {
  if (dtype == DType::I8 && shape.empty()) return convert(literal(DType::I32), dtype);
  if (shape.empty()) return literal(dtype);
  if (dtype != DType::I8 && sometimes(Feature::Tensors, 15)) {
    return splat(dtype, any_bits(dtype), shape);
  }
  const int64_t count = element_count(shape);
  Value row;
  if (call_depth_ == 0 && (dtype == DType::I8 || sometimes(Feature::Memory, 80))) {
    Storage& input = new_storage(dtype, count, false, true);
    row = read(input, input.version);
  } else {
    std::vector<Value> items(count);
    for (Value& item : items) item = literal(dtype);
    row = stack_of(items);
  }
  return shape.size() > 1 ? reshape(row, shape) : row;
}

DType Writer::any_dtype() {
  if (sometimes(Feature::Bools, 20)) return DType::Bool;
  return sometimes(Feature::Floats, 55) ? DType::F32 : DType::I32;
}

int64_t Writer::any_extent() {
  return sometimes(Feature::Large, 35) ? dice_.between(15, 40) : dice_.between(1, 5);
}

void Writer::steps(int count) {
  enum Where : uint8_t { Anywhere, OutsideCalls, Closed, AtTheTop };
  struct Step {
    void (Writer::*write)();
    Feature needs;
    Where where;
    int weight;
  };
  static constexpr Step kSteps[] = {
      {&Writer::elementwise, Feature::Always, Anywhere, 12},
      {&Writer::chain, Feature::Chains, AtTheTop, 6},
      {&Writer::table, Feature::Tables, AtTheTop, 5},
      {&Writer::constant, Feature::Always, Closed, 1},
      {&Writer::stack, Feature::Stacks, Anywhere, 2},
      {&Writer::index, Feature::Stacks, Anywhere, 3},
      {&Writer::call, Feature::Calls, Closed, 3},
      {&Writer::load, Feature::Memory, OutsideCalls, 4},
      {&Writer::store, Feature::Memory, OutsideCalls, 4},

      {&Writer::loop, Feature::Loops, OutsideCalls, 5},
      {&Writer::thread_loop, Feature::Threads, OutsideCalls, 3},
      {&Writer::reduction, Feature::Tensors, Closed, 4},
      {&Writer::movement, Feature::Tensors, Closed, 8},
      {&Writer::matmul, Feature::Sugar, Closed, 1},
      {&Writer::gradient, Feature::Gradients, AtTheTop, 4},
      {&Writer::kernel, Feature::Kernels, AtTheTop, 3},
      {&Writer::tiles, Feature::Tiles, AtTheTop, 1},
  };
  constexpr size_t kMostStatements = 150;
  while (step_weights_.size() < std::size(kSteps)) step_weights_.push_back(dice_.between(1, 3));

  const bool in_call = call_depth_ > 0;
  const bool allowed[] = {true, !in_call, loops_.empty(), !in_call && loops_.empty()};
  std::vector<const Step*> tickets;
  for (size_t k = 0; k < std::size(kSteps); ++k) {
    const Step& step = kSteps[k];
    if (!has(step.needs) || !allowed[step.where]) continue;
    tickets.insert(tickets.end(), static_cast<size_t>(step.weight) * step_weights_[k], &step);
  }
  for (; count > 0 && listing_.statements.size() < kMostStatements; --count) {
    (this->*dice_.among(tickets)->write)();
  }
}

void Writer::observe(TestKind kind) {
  constexpr size_t kMostObserved = 12;
  constexpr int64_t kMostAsserted = 48;
  std::vector<Value> results;
  const Names used = used_names(listing_);
  for (const Value& value : pool_) {
    const bool named = value.term.kind == Term::Kind::Name;
    if (named && !used.contains(value.term.text)) results.push_back(value);
  }
  for (Storage& storage : storages_) {
    Value memory = current(storage);
    const bool is_output = kind != TestKind::Run && !storage.is_alloc;
    if (!storage.written || !storage.readable || is_output) continue;
    if (const int64_t spare = count_of(memory) - kMostAsserted; spare > 0) {
      memory = view(memory, integer(dice_.between(0, spare)), {kMostAsserted});
    }
    results.push_back(read(storage, memory));
  }
  if (kind == TestKind::Cuda) return;
  if (results.empty()) results.push_back(combine(operand(DType::I32, {})));

  // An official test has one assert, and a simplify test one %out.
  const bool single = kind == TestKind::Simplify || (kind == TestKind::Run && official());
  if (single && dice_.percent(30)) std::swap(dice_.among(results), results.back());
  const size_t count = single ? 1 : std::min(results.size(), kMostObserved);
  for (Value value : std::span(results).last(count)) {
    if (kind == TestKind::Render) {
      publish(value);
      continue;
    }
    if (value.dtype == DType::I8) value = convert(value, DType::I32);
    const bool scalars_only = single && !has(Feature::Memory) && !has(Feature::Tensors);
    if (scalars_only && !value.shape.empty()) {
      value = emit("index", {value, offset(value.shape[0] - 1, 0)}, value.dtype);
    }
    if (kind == TestKind::Run) {
      emit("assert", {dice_.percent(30) ? exposed(value) : value}, DType::Void);
    } else {
      std::ranges::find(listing_.statements, value.term.text, &Statement::name)->name = "out";
    }
  }
}

}  // namespace uir::fuzz
