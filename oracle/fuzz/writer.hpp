#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "fuzz/features.hpp"
#include "fuzz/listing.hpp"

namespace uir::fuzz {

/// A set of the loops being written, with a bit for each depth.
using Ranges = uint32_t;
inline constexpr Ranges kAnyRanges = ~Ranges{0};

/// Something that can be an operand: a value, memory or an effect.
struct Value {
  Term term;
  DType dtype = DType::Void;
  Shape shape;
  Ranges open = 0;
  std::string loaded_from;  ///< For a load, the version.
};

/// Writes one program that passes every static rule. It never asks the oracle, and so is a second
/// opinion on what is valid. Statements are written in an order in which they could run.
class Writer {
 public:
  Writer(Dialect dialect, const Features& features, Dice& dice);

  /// A run test's asserts lack their second operand; see restate_asserts.
  Listing write(TestKind kind) &&;

 private:
  using Wanted = std::function<bool(const Value&)>;

  /// The part of a storage that one iteration of a parallel loop may touch.
  struct Lane {
    Value start;
    int64_t size = 1;
  };
  struct Storage {
    Value version;                 ///< The current one, but for `pending`.
    std::optional<Value> pending;  ///< A write that still lacks its `after`.
    bool is_alloc = false;
    bool written = false;
    bool writable = true;
    bool readable = true;
    std::optional<Lane> lane;
    Ranges tied = 0;  ///< Each access must have these open, or it would be placed outside them.
  };
  struct Loop {
    Value counter;
    int64_t most = 0;  ///< The prover's bound on the counter.
    Value carrier;     ///< An i32 that has this range open.
    Axis axis = Axis::Loop;
    struct Written {
      Storage* storage;
      Value entry;
      Value effect;  ///< The last.
    };
    std::vector<Written> writes;
  };

  bool has(Feature feature) const { return features_.has(feature); }
  bool sometimes(Feature feature, int percent) { return has(feature) && dice_.percent(percent); }
  bool official() const { return dialect_ == Dialect::Official; }

  // writer.cpp: statements, and the values that later ones can use.
  Value emit(std::string op, const std::vector<Value>& operands, DType dtype, Shape shape = {},
             std::vector<Attribute> attributes = {});
  /// An op whose result has the type of its last operand.
  Value apply(std::string op, const std::vector<Value>& operands);
  void offer(const Value& value) { pool_.push_back(value); }
  /// One from the pool, and most often a new one.
  std::optional<Value> recent(const Wanted& wanted);
  Value operand(DType dtype, const Shape& shape, Ranges allowed = kAnyRanges);
  Value leaf(DType dtype, const Shape& shape);
  DType any_dtype();
  int64_t any_extent();
  void steps(int count);
  void observe(TestKind kind);

  // literals.cpp
  Bits any_bits(DType dtype);
  Term spelled(DType dtype, Bits bits);
  Value literal(DType dtype, Bits bits) { return {spelled(dtype, bits), dtype}; }
  Value literal(DType dtype) { return literal(dtype, any_bits(dtype)); }
  static Value integer(int64_t number) { return {number_term(number), DType::I32}; }
  void constant();

  // arithmetic.cpp
  void elementwise();
  void chain();
  void table();
  Value combine(const Value& x);
  Value exposed(const Value& x);
  Value convert(const Value& x, DType dtype);
  Value choose(const Value& x);
  Value splat(DType dtype, Bits bits, const Shape& shape);
  Value harmless_divisor(const Value& divisor);
  Value param(int slot, DType dtype, const Shape& shape, std::optional<Interval> limits = {});
  void free_params();
  void call();

  // offsets.cpp. Both provers show each result to lie in 0..most.
  Value offset(int64_t most, Ranges allowed, int depth = 2);
  Value symbolic_offset(const Value& x, int64_t most, Ranges allowed, int depth);
  Value confine(const Value& x, int64_t most);
  /// A scalar like `x` that has these ranges open.
  Value depending_on(Value x, Ranges ranges);

  // tensors.cpp
  Value stack_of(const std::vector<Value>& items);
  Value reshape(const Value& x, const Shape& shape);
  Value flat(const Value& x) { return x.shape.size() > 1 ? reshape(x, {count_of(x)}) : x; }
  static int64_t count_of(const Value& x) { return element_count(x.shape); }
  Shape any_shape();
  Value any_tensor();
  Value fold(const Value& x, std::string op, size_t popped);
  Value rearrange(const Value& x);
  Value regroup(const Value& x);
  Value permute(const Value& x);
  Value pad(const Value& x);
  Value window(const Value& x);
  Value expand(const Value& x);
  void stack();
  void index();
  void reduction();
  void movement();
  void matmul();
  void gradient();

  // memory.cpp
  Storage& new_storage(DType dtype, int64_t size, bool is_alloc, bool with_data);
  Storage* any_storage(bool to_write);
  const Value& current(Storage& storage);
  Value view(const Value& memory, const Value& at, const Shape& shape);
  Value any_view(Storage& storage, const Shape& shape, Ranges tied);
  Shape any_access(const Storage& storage);
  Value read(Storage& storage, const Value& memory);
  void record(Storage& storage, const Value& effect);
  void publish(const Value& value);
  void load();
  void store();
  void store_into(Storage& storage);
  void accumulate(Storage& storage);
  void large_scratch();

  // loops.cpp
  Ranges all_open() const { return (Ranges{1} << loops_.size()) - 1; }
  bool in_parallel() const;
  Value open_loop(const Value& bound, int64_t most_trips, Axis axis);
  Value open_loop(int64_t trips, Axis axis) { return open_loop(integer(trips), trips, axis); }
  void close_loop();
  void loop();
  void lock_storages(bool locked);
  void thread_loop();
  void phase(Storage& storage, int64_t threads, const std::function<Value(const Value&)>& place,
             const Value& block);
  void kernel();
  void tiles();

  Dialect dialect_;
  Features features_;
  Dice& dice_;
  Listing listing_;
  std::vector<Value> pool_;
  std::deque<Storage> storages_;
  std::vector<Loop> loops_;
  std::set<std::string> overwritten_;  ///< Versions.

  // This program's tastes.
  uint64_t op_mask_;
  std::vector<int32_t> step_weights_;
  std::map<DType, std::vector<Bits>> earlier_literals_;

  int next_slot_ = 0;
  int call_depth_ = 0;
  bool differentiating_ = false;
  bool kernel_form_ = false;  ///< Nothing may be computed outside a kernel.
};

}  // namespace uir::fuzz
