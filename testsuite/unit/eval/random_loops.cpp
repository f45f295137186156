#include <array>

#include "random_programs.hpp"
#include "script.hpp"

namespace uir::test {
namespace {

class LoopWriter {
 public:
  explicit LoopWriter(uint32_t seed) : script_(seed), real_(script_.one_in(2)) {}

  std::string write() {
    const char* const dtype = real_ ? "f32" : "i32";
    for (int slot = 0; slot < kStorages; ++slot) {
      versions_.push_back(script_.add("buffer {} dtype={} slot={}", kSize, dtype, slot));
    }
    for (int nest = 0; nest < 2; ++nest) loop(1 + script_.below(3));
    return script_.text();
  }

 private:
  static constexpr int kStorages = 4;
  static constexpr int64_t kSize = 4096;
  static constexpr int64_t kMostIterations = 1900;

  struct Counter {
    std::string name;
    int64_t extent = 1;
    int64_t base = 0;   ///< Unless 0, addresses use its two digits.
    std::string mixed;  ///< A value that needs this counter and those around it.
    /// By storage: most accesses use the same strides, so that they are nearly independent.
    std::array<int64_t, kStorages> strides{};
  };

  std::string loop(int depth) {
    open_loop(depth);
    const std::vector<std::string> entry = versions_;
    const size_t outer_values = values_.size();
    std::vector<std::string> effects;
    if (depth > 1 && script_.one_in(2)) effects.push_back(store());
    effects.push_back(depth > 1 ? loop(depth - 1) : store());
    while (script_.one_in(3)) effects.push_back(depth > 1 && script_.one_in(3) ? loop(1) : store());

    std::string end = script_.add("end {} {}", fmt::join(effects, " "), counters_.back().name);
    for (int k = 0; k < kStorages; ++k) {
      if (versions_[k] != entry[k]) versions_[k] = script_.add("after {} {}", entry[k], end);
    }
    counters_.pop_back();
    values_.resize(outer_values);
    return end;
  }

  void open_loop(int depth) {
    int64_t around = 1;
    for (const Counter& counter : counters_) around *= counter.extent;
    const int64_t wanted = depth == 1 && counters_.empty() ? script_.pick({20, 513, 1100})
                                                           : script_.pick({1, 2, 3, 5, 17, 18, 35});
    Counter counter;
    counter.extent = std::max<int64_t>(std::min(wanted, kMostIterations / around), 1);
    if (counter.extent > 5 && script_.one_in(5)) counter.base = script_.pick({2, 3, 5});
    counter.name = script_.add("range {}", counter.extent);
    counter.mixed = real_ ? script_.add("cast {} dtype=f32", counter.name) : counter.name;
    if (!counters_.empty()) {
      counter.mixed = script_.add("add {} {}", counter.mixed, counters_.back().mixed);
    }
    for (int k = 0; k < kStorages; ++k) {
      // Either the fastest axis so far, or the slowest, or none.
      if (script_.one_in(4) || k == kStorages - 1) continue;
      counter.strides[k] = script_.one_in(2) ? around : kMostIterations / (around * counter.extent);
      if (script_.one_in(2) && depth == 1) counter.strides[k] = 1;
    }
    counters_.push_back(counter);
  }

  std::string view(int storage, bool is_store, const char* shape = "[]") {
    std::string offset = fmt::to_string(script_.one_in(2) ? script_.pick({1, 1, 2, 3, 17, 35}) : 0);
    for (const Counter& counter : counters_) {
      const int64_t stride = script_.one_in(12) ? script_.below(2) : counter.strides[storage];
      if (stride == 0) continue;
      std::string index = counter.name;
      if (counter.base != 0 && !script_.one_in(8)) index = transposed(counter);
      if (script_.one_in(is_store ? 16 : 6)) index = bent(counter);
      offset = script_.add("add {} {}", offset, script_.add("mul {} {}", index, stride));
    }
    return script_.add("shrink {} {} shape={}", versions_[storage], offset, shape);
  }

  /// The counter's two digits exchanged, and now and then packed too tightly.
  std::string transposed(const Counter& counter) {
    const int64_t rows =
        (counter.extent + counter.base - 1) / counter.base - (script_.one_in(6) ? 1 : 0);
    const std::string low = script_.add("mod {} {}", counter.name, counter.base);
    const std::string high = script_.add("div {} {}", counter.name, counter.base);
    return script_.add("add {} {}", high, script_.add("mul {} {}", low, rows));
  }

  /// The counter reversed, clamped, wrapped or halved.
  std::string bent(const Counter& counter) {
    switch (script_.below(4)) {
      case 0: return script_.add("sub {} {}", counter.extent - 1, counter.name);
      case 1: return script_.add("max {} 0", script_.add("add {} -1", counter.name));
      case 2: return script_.add("mod {} {}", counter.name, counter.extent / 2 + 1);
      default: return script_.add("div {} 2", counter.name);
    }
  }

  std::string expression(int depth) {
    if (!values_.empty() && script_.one_in(5)) return script_.pick(values_);
    if (script_.one_in(25)) {
      const std::string row = script_.add("load {}", view(script_.below(kStorages), false, "[3]"));
      return script_.add("index {} {}", row, script_.add("mod {} 3", script_.pick(counters_).name));
    }
    if (depth == 0) {
      return values_.emplace_back(script_.add("load {}", view(script_.below(kStorages), false)));
    }
    const std::string a = expression(depth - 1);
    const std::string b = expression(script_.below(depth));
    if (!script_.one_in(8))
      return script_.add("{} {} {}", script_.pick({"add", "mul", "max"}), a, b);
    const std::string which = script_.add("mod {} 2", script_.pick(counters_).name);
    return script_.add("index {} {}", script_.add("stack {} {}", a, b), which);
  }

  std::string store() {
    const int storage = 1 + script_.below(kStorages - 1);
    const std::string place = view(storage, true);
    std::string value = expression(script_.below(3));
    if (!script_.one_in(3)) value = script_.add("add {} {}", value, counters_.back().mixed);
    if (script_.one_in(2)) {
      const char* const fold = script_.pick({"add", "add", "max"});
      value = script_.add("{} {} {}", fold, script_.add("load {}", place), value);
    }
    std::string effect = script_.add("store {} {}", place, value);
    versions_[storage] = script_.add("after {} {}", versions_[storage], effect);
    return effect;
  }

  Script script_;
  bool real_;
  std::vector<std::string> versions_;
  std::vector<Counter> counters_;
  std::vector<std::string> values_;
};

}  // namespace

std::string random_loop_program(uint32_t seed) { return LoopWriter(seed).write(); }

}  // namespace uir::test
