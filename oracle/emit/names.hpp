#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace uir::emit {

/// Gives out identifiers that are as close to the wanted ones as C and CUDA allow. No name is given
/// while it is in scope, so nothing is ever shadowed.
class Names {
 public:
  /// Until the current scope closes. `wanted` is cut at the first character that C forbids.
  std::string local(std::string_view wanted);
  /// For the rest of the file.
  std::string global(std::string_view wanted);

  void open_scope() { marks_.push_back(locals_.size()); }
  void close_scope();

 private:
  struct Local {
    std::string name;
    std::string stem;
  };

  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, size_t> counts_;  ///< By stem, how many locals are in scope.
  std::vector<Local> locals_;
  std::vector<size_t> marks_;
};

}  // namespace uir::emit
