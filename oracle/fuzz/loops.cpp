#include <algorithm>
#include <utility>

#include "fuzz/writer.hpp"

namespace uir::fuzz {

bool Writer::in_parallel() const {
  return std::ranges::any_of(loops_, [](const Loop& loop) {
    return loop.axis != Axis::Loop && loop.axis != Axis::Upcast;
  });
}

Value Writer::open_loop(const Value& bound, int64_t most_trips, Axis axis) {
  for (Storage& storage : storages_) current(storage);
  if (!loops_.empty()) {
    // Such a load could sink into this loop, and so come after the store that it must precede.
    std::erase_if(pool_,
                  [&](const Value& value) { return overwritten_.contains(value.loaded_from); });
  }
  std::vector<Attribute> attributes;
  if (axis != Axis::Loop || sometimes(Feature::Upcast, 10)) {
    attributes.push_back(word_attribute("axis", name_of(axis)));
  }
  Value counter = emit("range", {bound}, DType::I32, {}, attributes);
  counter.open = Ranges{1} << loops_.size();
  loops_.push_back({counter, std::max<int64_t>(most_trips - 1, 0), counter, axis});
  if (axis != Axis::Device) offer(counter);
  return counter;
}

void Writer::close_loop() {
  const Loop loop = std::move(loops_.back());
  loops_.pop_back();
  std::vector<Value> operands;
  Names listed;
  for (const Loop::Written& written : loop.writes) {
    if (listed.insert(written.effect.term.text).second) operands.push_back(written.effect);
  }
  std::swap(operands.front(), dice_.among(operands));
  operands.push_back(loop.counter);
  Value end = emit("end", operands, DType::Void);
  end.open &= ~loop.counter.open;
  for (const Loop::Written& written : loop.writes) {
    written.storage->version = written.entry;
    record(*written.storage, end);
  }
  std::erase_if(pool_, [&](const Value& value) { return (value.open & loop.counter.open) != 0; });
}

void Writer::loop() {
  const size_t deepest = (has(Feature::NestedLoops) ? 3 : 1) + (in_parallel() ? 2 : 0);
  Storage* target = any_storage(true);
  if (loops_.size() >= deepest || target == nullptr) return elementwise();
  const int64_t trips = loops_.empty() ? any_extent() : dice_.between(1, 4);
  if (trips <= 5 && sometimes(Feature::Upcast, 50)) {
    open_loop(trips, Axis::Upcast);
  } else if (sometimes(Feature::ZeroTrips, 30)) {
    open_loop(dice_.one_of({0, 0, -1, INT32_MIN}), Axis::Loop);
  } else if (!kernel_form_ && sometimes(Feature::ComputedBounds, 60)) {
    open_loop(apply("add", {confine(operand(DType::I32, {}, 0), trips + 1), integer(-1)}), trips,
              Axis::Loop);
  } else {
    open_loop(trips, Axis::Loop);
  }
  if (dice_.percent(70)) load();
  steps(dice_.between(0, loops_.size() == 1 ? 5 : 3));
  store_into(*target);
  if (loops_.size() == 1 && sometimes(Feature::IdleEffects, 60)) {
    const Value value = operand(any_dtype(), {}, 0);
    Storage& idle = new_storage(value.dtype, 1, false, true);
    record(idle, emit("store", {view(idle.version, integer(0), {}), value}, DType::Void));
  }
  close_loop();
}

/// What a parallel loop did not make for itself, it may only read.
void Writer::lock_storages(bool locked) {
  for (Storage& storage : storages_) {
    storage.writable = !locked;
    storage.lane.reset();
    if (storage.tied != 0) storage.readable = false;
  }
}

void Writer::thread_loop() {
  if (in_parallel() || loops_.size() > 1) return elementwise();
  const int64_t trips = sometimes(Feature::ZeroTrips, 20) ? 0 : dice_.between(1, 5);
  const int64_t size = dice_.between(1, 4);
  lock_storages(true);
  const Value counter = open_loop(trips, Axis::Thread);
  const DType dtype = any_dtype();
  Storage& output =
      new_storage(dtype, std::max<int64_t>(trips, 1) * size, false, dice_.percent(70));
  output.writable = true;
  output.lane = {size == 1 ? counter : apply("mul", {counter, integer(size)}), size};
  if (sometimes(Feature::Allocs, 70)) {
    const DType scratch_dtype = any_dtype();
    Storage& scratch = new_storage(scratch_dtype, dice_.between(1, 4), true, false);
    scratch.writable = true;
    scratch.tied = counter.open;
    // It is read before it is written, to show that each iteration finds it zeroed.
    accumulate(scratch);
    offer(read(scratch, any_view(scratch, {}, 0)));
  }
  steps(dice_.between(1, 5));
  store_into(output);
  close_loop();
  lock_storages(false);
}

/// A `local` loop in which each thread writes the one element of `storage` that `place` gives.
void Writer::phase(Storage& storage, int64_t threads,
                   const std::function<Value(const Value&)>& place, const Value& block) {
  const Value thread = open_loop(threads, Axis::Local);
  loops_.back().carrier = apply("add", {block, thread});
  storage.writable = storage.readable = true;
  storage.lane = {place(thread)};
  for (int loads = dice_.between(1, 2); loads > 0; --loads) load();
  steps(dice_.between(0, 4));
  store_into(storage);
  close_loop();
  storage.writable = false;
  storage.lane.reset();
}

void Writer::kernel() {
  const int64_t devices = sometimes(Feature::Devices, 70) ? dice_.between(1, 3) : 0;
  const int64_t blocks = dice_.between(1, 3);
  const int64_t threads = dice_.percent(10) ? 33 : dice_.between(1, 5);
  std::vector<Value> outside = std::exchange(pool_, {});
  lock_storages(true);
  std::optional<Value> device;
  if (devices > 0)
    device = apply("mul", {open_loop(devices, Axis::Device), integer(blocks * threads)});
  const Value block = open_loop(blocks, Axis::Global);
  const Value carrier = device ? apply("add", {*device, block}) : block;

  for (int stages = dice_.between(0, 2); stages > 0; --stages) {
    Storage& shared = new_storage(any_dtype(), threads + 1, true, false);
    shared.tied = block.open;
    phase(
        shared, threads, [](const Value& thread) { return thread; }, carrier);
  }
  const DType dtype = any_dtype();
  Storage& output = new_storage(dtype, std::max<int64_t>(devices, 1) * blocks * threads, false,
                                dice_.percent(50));
  const auto place = [&](const Value& thread) {
    const Value at = dice_.percent(70)
                         ? apply("add", {apply("mul", {block, integer(threads)}), thread})
                         : apply("add", {apply("mul", {thread, integer(blocks)}), block});
    return device ? apply("add", {*device, at}) : at;
  };
  phase(output, threads, place, carrier);
  while (!loops_.empty()) close_loop();
  lock_storages(false);
  pool_ = std::move(outside);
}

void Writer::tiles() {
  constexpr int64_t kAligned = 32;
  const int64_t rows = dice_.between(1, 2);
  const int64_t columns = dice_.between(1, 2);
  const int64_t depth = dice_.between(1, 2);
  const int64_t lda = kAligned * depth - dice_.one_of({0, kTile});
  const int64_t ldb = kAligned * columns - dice_.one_of({0, kTile});
  const int64_t ldc = kTile * columns + dice_.one_of({0, kTile});
  const Value a = new_storage(DType::I8, kTile * rows * lda, false, true).version;
  const Value b = new_storage(DType::I8, kTile * depth * ldb, false, true).version;
  Storage& c = new_storage(DType::I32, kTile * rows * ldc, false, dice_.percent(50));

  const bool on_gpu = kernel_form_ || dice_.percent(60);
  const Value i = open_loop(rows, on_gpu ? Axis::Global : Axis::Loop);
  const Value j = open_loop(columns, on_gpu ? Axis::Warp : Axis::Loop);
  const Value k = open_loop(depth, Axis::Loop);
  const auto tile = [&](const Value& memory, const Value& row, int64_t stride, const Value& column,
                        int64_t step) {
    const Value at = apply("add", {apply("mul", {row, integer(kTile * stride)}),
                                   apply("mul", {column, integer(step)})});
    return view(memory, at, {});
  };
  const std::vector<Value> operands{tile(c.version, i, ldc, j, kTile), tile(a, i, lda, k, kAligned),
                                    tile(b, k, ldb, j, kAligned)};
  record(c,
         emit("mma", operands, DType::Void, {},
              {{"lda", number_term(lda)}, {"ldb", number_term(ldb)}, {"ldc", number_term(ldc)}}));
  while (!loops_.empty()) close_loop();
}

}  // namespace uir::fuzz
