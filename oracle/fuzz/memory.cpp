#include <algorithm>

#include "fuzz/writer.hpp"

namespace uir::fuzz {

Writer::Storage& Writer::new_storage(DType dtype, int64_t size, bool is_alloc, bool with_data) {
  std::vector<Attribute> attributes{dtype_attribute(dtype)};
  if (!is_alloc) {
    // Slots have gaps, and are not in the order of the file.
    if (dice_.percent(10)) ++next_slot_;
    attributes.push_back({"slot", number_term(next_slot_++ ^ (op_mask_ >> 62))});
  }
  if (!is_alloc && with_data) {
    attributes.push_back(list_attribute("data", {}));
    for (int64_t k = 0; k < size; ++k) attributes.back().value.items.push_back(literal(dtype).term);
  }
  const Value version =
      emit(is_alloc ? "alloc" : "buffer", {integer(size)}, dtype, {size}, attributes);
  return storages_.emplace_back(
      Storage{.version = version, .is_alloc = is_alloc, .writable = !in_parallel()});
}

/// Nothing if a parallel loop leaves none to write.
Writer::Storage* Writer::any_storage(bool to_write) {
  std::vector<Storage*> usable;
  for (Storage& storage : storages_) {
    if (!storage.readable || (to_write && !storage.writable)) continue;
    usable.insert(usable.end(), storage.written ? 3 : 1, &storage);
  }
  if (to_write && in_parallel()) return usable.empty() ? nullptr : dice_.among(usable);
  if (!usable.empty() && dice_.percent(75)) return dice_.among(usable);
  const DType dtype = sometimes(Feature::Bytes, 40) ? DType::I8 : any_dtype();
  const int64_t size = any_extent() + dice_.between(0, 4);
  const bool is_alloc = to_write && sometimes(Feature::Allocs, 60);
  return &new_storage(dtype, size, is_alloc, !to_write || dice_.percent(60));
}

const Value& Writer::current(Storage& storage) {
  if (storage.pending) {
    storage.version = emit("after", {storage.version, *storage.pending}, storage.version.dtype,
                           storage.version.shape);
    storage.pending.reset();
  }
  return storage.version;
}

Value Writer::view(const Value& memory, const Value& at, const Shape& shape) {
  return emit("shrink", {memory, at}, memory.dtype, shape, {list_attribute("shape", shape)});
}

/// It has the `tied` ranges open, unless the storage's lane is a single element.
Value Writer::any_view(Storage& storage, const Shape& shape, Ranges tied) {
  Value memory = current(storage);
  Ranges allowed = kAnyRanges;
  if (const std::optional<Lane>& lane = storage.lane) {
    if (lane->size == 1) return view(memory, lane->start, {});
    memory = view(memory, lane->start, {lane->size});
    allowed = ~lane->start.open;
  }
  tied |= storage.tied;
  const int64_t count = element_count(shape);
  if (memory.shape == shape && (tied & ~memory.open) == 0 && dice_.percent(80)) return memory;
  if (sometimes(Feature::NestedViews, 40)) {
    const int64_t middle = dice_.between(count, count_of(memory));
    memory = view(memory, offset(count_of(memory) - middle, allowed), {middle});
  }
  const int64_t most = count_of(memory) - count;
  Value at = offset(most, allowed);
  if (const Ranges missing = tied & ~(memory.open | at.open); missing != 0) {
    at = confine(depending_on(at, missing), most);
  }
  return view(memory, at, shape);
}

Shape Writer::any_access(const Storage& storage) {
  const int64_t extent = storage.lane ? storage.lane->size : count_of(storage.version);
  if (kernel_form_ || extent == 1 || dice_.percent(loops_.empty() ? 55 : 85)) return {};
  return {dice_.percent(40) ? extent : dice_.between(1, extent)};
}

Value Writer::read(Storage& storage, const Value& memory) {
  Value value = apply("load", {memory});
  value.loaded_from = storage.version.term.text;
  return value;
}

void Writer::record(Storage& storage, const Value& effect) {
  for (Loop& loop : loops_) {
    if (std::ranges::count(loop.writes, &storage, &Loop::Written::storage) > 0) continue;
    loop.writes.push_back({&storage, storage.version});
  }
  if (!loops_.empty()) {
    std::ranges::find(loops_.back().writes, &storage, &Loop::Written::storage)->effect = effect;
  }
  overwritten_.insert(storage.version.term.text);
  storage.pending = effect;
  storage.written = true;
}

void Writer::publish(const Value& value) {
  const Value row = flat(value);
  Storage& output = new_storage(row.dtype, count_of(row), false, dice_.percent(30));
  output.readable = false;
  const Value to = row.shape.empty() ? view(output.version, integer(0), {}) : output.version;
  record(output, emit("store", {to, row}, DType::Void));
  current(output);
}

void Writer::load() {
  Storage& storage = *any_storage(false);
  const Shape shape = any_access(storage);
  const Ranges tied = kernel_form_ ? loops_.back().counter.open : 0;
  Value value = read(storage, any_view(storage, shape, tied));
  const bool castable = shape.empty() || (has(Feature::Tensors) && value.open == 0);
  offer(value.dtype == DType::I8 && castable ? convert(value, any_dtype()) : value);
}

void Writer::store() {
  if (Storage* storage = any_storage(true)) store_into(*storage);
}

/// Each store has every enclosing range open, so the loops nest as they are written.
void Writer::store_into(Storage& storage) {
  const DType dtype = storage.version.dtype;
  if (dtype != DType::I8 && !loops_.empty() && sometimes(Feature::Accumulators, 60)) {
    return accumulate(storage);
  }
  const Shape shape = any_access(storage);
  Value value = shape.empty() || dice_.percent(60) ? operand(dtype, shape)
                                                   : read(storage, any_view(storage, shape, 0));
  const bool by_value = shape.empty() && dtype != DType::I8 && (storage.lane || dice_.percent(40));
  const Value to = any_view(storage, shape, by_value ? 0 : all_open() & ~value.open);
  if (by_value) value = depending_on(value, all_open() & ~to.open);
  record(storage, emit("store", {to, value}, DType::Void));
}

void Writer::large_scratch() {
  constexpr int64_t kElements = 3'000'000;
  Storage& scratch = new_storage(DType::I32, kElements, true, false);
  scratch.readable = false;
  // Both places depend on data, so that the C compiler cannot do without the array.
  Storage& places = new_storage(DType::I32, 2, false, true);
  const auto cell = [&](int which) {
    const Value at = confine(read(places, view(places.version, integer(which), {})), kElements - 1);
    return view(current(scratch), at, {});
  };
  record(scratch, emit("store", {cell(0), operand(DType::I32, {})}, DType::Void));
  offer(read(scratch, cell(1)));
}

void Writer::accumulate(Storage& storage) {
  const DType dtype = storage.version.dtype;
  const Value term = depending_on(operand(dtype, {}), all_open());
  const bool fixed = !storage.lane && storage.tied == 0 && dice_.percent(70);
  const Ranges outer = all_open() >> 1;
  const Value cell = fixed
                         ? view(current(storage), offset(count_of(storage.version) - 1, outer), {})
                         : any_view(storage, {}, 0);
  const Value old = read(storage, cell);
  const std::string op = dtype == DType::Bool ? "xor" : dice_.one_of({"add", "add", "mul", "max"});
  Value sum = apply(op, {old, term});
  if (dice_.percent(25)) {
    // A user outside the loop pins the load there, whether or not it is used itself.
    const Value pin = apply(op, {old, literal(dtype)});
    if (dice_.percent(50)) sum = apply(op, {sum, pin});
  }
  record(storage, emit("store", {cell, sum}, DType::Void));
  if (dice_.percent(40)) offer(dice_.percent(50) ? old : sum);
}

}  // namespace uir::fuzz
