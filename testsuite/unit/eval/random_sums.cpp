#include "random_programs.hpp"
#include "script.hpp"

namespace uir::test {
namespace {

/// Each of the usual spellings of a product, and now and then a twist that makes it something else.
class SumWriter {
 public:
  explicit SumWriter(uint32_t seed) : script_(seed), dtype_(script_.pick({"f32", "i32"})) {}

  std::string write() {
    a_ = buffer(0);
    b_ = buffer(1);
    const std::string out = buffer(2);
    open_loops();
    const std::string at = position(!script_.one_in(10), !script_.one_in(10));
    const bool is_direct = script_.one_in(3);
    const bool is_kept = !is_direct && script_.one_in(2);
    const std::string storage = is_direct ? out
                                : is_kept ? buffer(3)
                                          : script_.add("alloc 2 dtype={}", dtype_);
    std::string sums = storage;
    const std::string cell = is_direct ? at : fmt::to_string(script_.below(2));

    const std::string old = get(out, script_.one_in(8) ? script_.add("add {} 1", at) : at);
    const std::string bias = get(script_.one_in(4) ? out : b_, script_.pick(counters_));
    if (!script_.one_in(4)) {
      const std::string start = script_.add("add {} {}", script_.pick({old, get(a_, at)}), bias);
      sums = script_.add("after {} {}", sums, set(sums, cell, start));
    }
    sums = script_.add("after {} {}", sums, fold(sums, cell));
    std::string result = script_.add("max {} {}", get(sums, cell), get(b_, at));
    if (script_.one_in(2)) result = script_.add("add {} {}", result, script_.pick({bias, old}));
    std::string effect = set(is_direct ? sums : out, at, result);
    for (; !ranges_.empty(); ranges_.pop_back()) {
      effect = script_.add("end {} {}", effect, ranges_.back());
    }
    script_.add("after {} {}", out, effect);
    if (is_kept) script_.add("after {} {}", storage, effect);
    return script_.text();
  }

 private:
  static constexpr int64_t kStride = 20;

  std::string buffer(int slot) { return script_.add("buffer 2048 dtype={} slot={}", dtype_, slot); }

  /// Counters for batches, rows and columns, as loops or as digits of one.
  void open_loops() {
    const std::vector<int64_t> extents{script_.pick({1, 2, 3}), script_.pick({3, 4, 9}),
                                       script_.pick({3, 8, 17})};
    if (script_.one_in(2)) {
      for (const int64_t extent : extents) {
        const char* const axis = ranges_.empty() && script_.one_in(2) ? "thread" : "loop";
        ranges_.push_back(script_.add("range {} axis={}", extent, axis));
      }
      counters_ = ranges_;
      return;
    }
    const int64_t plane = extents[1] * extents[2];
    const std::string flat = script_.add("range {}", extents[0] * plane - script_.one_in(6));
    const std::string row =
        script_.one_in(4)
            ? script_.add("div {} {}", script_.add("mod {} {}", flat, plane), extents[2])
            : script_.add("mod {} {}", script_.add("div {} {}", flat, extents[2]), extents[1]);
    ranges_ = {flat};
    counters_ = {script_.add("div {} {}", flat, plane), row,
                 script_.add("mod {} {}", flat, extents[2])};
  }

  std::string multiply_add(const std::string& high, int64_t scale, const std::string& low) {
    return script_.add("add {} {}", script_.add("mul {} {}", high, scale), low);
  }

  std::string position(bool by_batch, bool by_row) {
    return multiply_add(counters_[0], by_batch ? kStride * kStride : 0,
                        multiply_add(counters_[1], by_row ? kStride : 0, counters_[2]));
  }

  std::string fold(const std::string& sums, const std::string& cell) {
    const std::string outer = script_.add("range {}", script_.pick({1, 3}));
    const std::string inner = script_.add("range {}", script_.pick({2, 5}));
    const std::string step = multiply_add(outer, 5, inner);
    const std::string left = multiply_add(counters_[0], 7, multiply_add(counters_[1], 15, step));
    const std::string right = multiply_add(step, kStride, counters_[2]);
    const std::string term = summand(get(a_, left), get(b_, right));
    // The address keeps the load of the sum inside the fold.
    const std::string running = get(sums, multiply_add(step, 0, cell));
    const std::string update = set(sums, cell, script_.add("add {} {}", running, term));
    return script_.add("end {} {}", script_.add("end {} {}", update, inner), outer);
  }

  std::string literal(int whole) const {
    return fmt::format("{}{}", whole, dtype_[0] == 'f' ? ".0" : "");
  }

  std::string summand(std::string x, std::string y) {
    if (script_.one_in(2)) std::swap(x, y);
    if (script_.one_in(2)) return script_.add("mul {} {}", x, y);
    const std::string difference =
        script_.one_in(4)
            ? script_.add("add {} {}", script_.add("mul {} {}", x, literal(script_.pick({-1, 2}))),
                          y)
            : script_.add("sub {} {}", x, y);
    return script_.add("mul {} {}", difference, script_.one_in(6) ? x : difference);
  }

  std::string get(const std::string& version, const std::string& at) {
    return script_.add("load {}", script_.add("shrink {} {} shape=[]", version, at));
  }

  std::string set(const std::string& version, const std::string& at, const std::string& value) {
    return script_.add("store {} {}", script_.add("shrink {} {} shape=[]", version, at), value);
  }

  Script script_;
  const char* dtype_;
  std::string a_;
  std::string b_;
  std::vector<std::string> ranges_;
  std::vector<std::string> counters_;
};

}  // namespace

std::string random_sum_program(uint32_t seed) { return SumWriter(seed).write(); }

}  // namespace uir::test
