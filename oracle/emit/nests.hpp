#pragma once

#include <unordered_set>

#include "emit/printer.hpp"

namespace uir::emit {

/// Where many loops would share a function, prints each loop nest as a function of its own, and
/// nests that differ only in their arrays and offsets as one. With -fsanitize=undefined, clang's
/// time grows so steeply with a function's loops that it takes seconds for two dozen, and does not
/// finish on a written-out training run.
class NestPrinter : public Printer {
 public:
  NestPrinter(const kernel::Kernel& kernel, Language language);

 protected:
  void print_loop(const Op& loop, const Body& body) override;

 private:
  /// Gives the number of loops in the body, at any depth.
  size_t choose_nests(const Body& body, size_t most_loops);
  bool is_shareable(const Body& body, const Captures& captures) const;
  /// The literals that only move an index, far.
  std::vector<Id> find_offsets(const Body& body) const;
  /// Equal for two nests only if one function can stand for both.
  std::string fingerprint(const Op& loop, const Body& body, const std::vector<Variable>& variables,
                          const std::vector<Id>& offsets) const;
  void print_nest(const Op& loop, const Body& body, std::string_view head,
                  const std::vector<Variable>& variables, const std::vector<Id>& offsets,
                  std::string_view returned);

  std::unordered_set<const Op*> nests_;
  std::unordered_map<std::string, std::string> shared_functions_;
};

}  // namespace uir::emit
