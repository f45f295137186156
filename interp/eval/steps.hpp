#pragma once

#include <optional>
#include <vector>

#include "eval/code.hpp"

namespace uir::eval {

/// The steps of a body, as they are added.
class Steps {
 public:
  void add(const Step& step) { drafts_.push_back({step}); }
  /// For a step that may change any slot.
  void add_loop(const Step& step) { drafts_.push_back({step, nullptr, true}); }
  /// A scalar Apply, Load, Store, Check or Observe.
  void add_scalar(Code& code, Id id, Place out, std::array<Place, 3> in, Address address);
  void add_copy(Place to, Place from);

  /// Hands each f32 result to the next op that needs it. `shift` is how far the slots move from one
  /// iteration to the next.
  Body finish(Place shift = 0);

 private:
  struct Draft {
    Step step;
    const Instruction* apply = nullptr;
    bool is_loop = false;

    std::optional<Place> held_after(std::optional<Place> held) const;
    /// Whether the held value is its first operand, which it is made if it can be.
    bool takes_first(std::optional<Place> held);
    bool is_real(Op op) const {
      return apply != nullptr && apply->op == op && apply->to == DType::F32;
    }
  };

  std::vector<Draft> drafts_;
};

}  // namespace uir::eval
