#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cc/protocol.hpp"

namespace clang {
class CompilerInstance;
class CompilerInvocation;
}  // namespace clang

namespace uir::cc {

/// clang as its own driver would set it up, asked once for each set of flags.
class Toolchain {
 public:
  Toolchain();

  /// Looks at the host's files, so it comes before confinement. The rest needs it.
  void ask_driver(Flags flags);

  /// Parses the setup's headers once for all later compilers.
  void precompile(Setup setup);

  std::vector<std::string> header_folders(Flags flags) const;

  /// A compiler that sees no file but the source and the system's headers. It has no diagnostics.
  std::unique_ptr<clang::CompilerInstance> compiler_for(std::string_view source, Setup setup,
                                                        bool keep_lines) const;

 private:
  const clang::CompilerInvocation& invocation(Flags flags) const;

  std::map<Flags, std::shared_ptr<clang::CompilerInvocation>> invocations_;
  std::map<Setup, std::string> precompiled_;
};

}  // namespace uir::cc
