#include "cc/helper/compile/source_rules.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/MapVector.h>

#include <algorithm>
#include <set>

#include "cc/helper/compile/students_text.hpp"
#include "cc/helper/compile/syntax_walk.hpp"

namespace uir::cc {
namespace {

using clang::FunctionDecl;

constexpr size_t kMaxOutsiders = 5;
constexpr size_t kMaxCycleShown = 8;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// What the linker will look for, whatever the declaration calls it.
std::string linked_name(const clang::ValueDecl& declaration) {
  if (const auto* label = declaration.getAttr<clang::AsmLabelAttr>())
    return label->getLabel().str();
  if (const auto* alias = declaration.getAttr<clang::AliasAttr>()) return alias->getAliasee().str();
  return declaration.getNameAsString();
}

class References {
 public:
  References(clang::ASTContext& ast, std::vector<Finding>& findings)
      : ast_(ast), sources_(ast.getSourceManager()), findings_(findings) {}

  void judge() {
    for (const clang::Decl* declaration : ast_.getTranslationUnitDecl()->noload_decls()) {
      if (is_from_header(*declaration)) continue;
      judge_attributes(*declaration, nullptr);
      if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration))
        scan(variable->getInit(), nullptr);
      const auto* function = llvm::dyn_cast<FunctionDecl>(declaration);
      if (function != nullptr && function->doesThisDeclarationHaveABody())
        scan(function->getBody(), function);
    }
    while (!header_functions_.empty()) {
      const auto [function, line] = header_functions_.back();
      header_functions_.pop_back();
      header_use_line_ = line;
      scan(function->getBody(), function);
    }
    find_cycle();
  }

 private:
  struct Call {
    const FunctionDecl* callee;
    uint32_t line;
  };

  bool is_from_header(const clang::Decl& declaration) const {
    return is_in_header(sources_, sources_.getExpansionLoc(declaration.getLocation()));
  }

  uint32_t line_of(clang::SourceLocation location) const {
    return header_use_line_ != 0 ? header_use_line_ : students_line(sources_, location);
  }

  void scan(const clang::Stmt* body, const FunctionDecl* owner) {
    walk(body, [&](const clang::Stmt& statement) {
      if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&statement))
        judge_use(*name->getDecl(), name->getLocation());
      if (const auto* locals = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
        for (const clang::Decl* local : locals->decls()) judge_attributes(*local, owner);
      }
      const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
      const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
      if (callee == nullptr) return true;
      if (call->getNumArgs() == 3 && !callee->isDefined() &&
          linked_name(*callee) == "uir_parallel_for") {
        callee = llvm::dyn_cast_or_null<FunctionDecl>(
            call->getArg(1)->IgnoreParenCasts()->getReferencedDeclOfCallee());
      }
      add_call(owner, callee, call->getBeginLoc());
      return true;
    });
  }

  void judge_attributes(const clang::Decl& declaration, const FunctionDecl* owner) {
    if (const auto* cleanup = declaration.getAttr<clang::CleanupAttr>()) {
      judge_use(*cleanup->getFunctionDecl(), declaration.getLocation());
      add_call(owner, cleanup->getFunctionDecl(), declaration.getLocation());
    }
    const auto* section = declaration.getAttr<clang::SectionAttr>();
    if (section != nullptr && llvm::isa<clang::VarDecl>(declaration) &&
        std::string_view(section->getName()).starts_with(".text")) {
      findings_.push_back(fault(Check::Calls, "inline-assembly", line_of(declaration.getLocation()),
                                "data among the code is machine code, which is not allowed"));
    }
  }

  void add_call(const FunctionDecl* caller, const FunctionDecl* callee,
                clang::SourceLocation location) {
    if (caller == nullptr || callee == nullptr || !callee->hasBody(callee)) return;
    calls_[caller].push_back({callee, line_of(location)});
  }

  void judge_use(const clang::ValueDecl& used, clang::SourceLocation location) {
    if (const auto* function = llvm::dyn_cast<FunctionDecl>(&used)) {
      const FunctionDecl* definition = nullptr;
      if (function->hasBody(definition)) {
        if (!is_from_header(*definition)) return;
        // Such as the vector intrinsics. What they use counts in their place.
        if (!definition->isExternallyVisible()) {
          if (scanned_.insert(definition).second)
            header_functions_.push_back({definition, line_of(location)});
          return;
        }
      }
      if (function->hasDefiningAttr() && !function->hasAttr<clang::WeakRefAttr>()) return;
    } else if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&used)) {
      if (variable->hasDefinition() != clang::VarDecl::DeclarationOnly &&
          !variable->hasAttr<clang::WeakRefAttr>())
        return;
    } else {
      return;
    }
    const std::string name = linked_name(*llvm::cast<clang::ValueDecl>(used.getMostRecentDecl()));
    if (is_declared_by_math_header(used, name) || is_allowed(name) ||
        outsiders_.size() == kMaxOutsiders || !outsiders_.insert(name).second)
      return;
    findings_.push_back(
        fault(Check::Calls, "outside-call", line_of(location),
              fmt::format("`{}` is outside the file; a kernel may use only <math.h>, memcpy, "
                          "memmove, memset, abs and uir_parallel_for",
                          name)));
  }

  bool is_allowed(std::string_view name) const {
    if (is_one_of(name, {"memcpy", "memmove", "memset", "abs", "labs", "llabs", "alloca",
                         "uir_parallel_for"}))
      return true;
    // clang also knows the math functions that a file declares for itself.
    const unsigned builtin = ast_.Idents.get(name).getBuiltinID();
    const clang::Builtin::Context& builtins = ast_.BuiltinInfo;
    if (builtin == 0) return false;
    if (builtins.isPredefinedLibFunction(builtin))
      return builtins.getHeaderName(builtin) != nullptr &&
             std::string_view(builtins.getHeaderName(builtin)) == "math.h";
    constexpr std::string_view kPrefix = "__builtin_";
    if (!name.starts_with(kPrefix)) return true;
    name.remove_prefix(kPrefix.size());
    if (builtins.isLibFunction(builtin)) {
      return builtins.isConst(builtin) || builtins.isPure(builtin) || is_allowed(name) ||
             name.starts_with("exp10") || name.starts_with("sincos") || name.starts_with("va_") ||
             is_one_of(name, {"memcmp", "strlen", "__memcpy_chk", "__memmove_chk", "__memset_chk"});
    }
    return !is_one_of(name, {"setjmp", "longjmp", "eh_return", "return_address", "frame_address",
                             "readcyclecounter", "ia32_rdtsc", "dump_struct"});
  }

  bool is_declared_by_math_header(const clang::ValueDecl& used, std::string_view linked_as) const {
    const auto* first = llvm::cast<clang::ValueDecl>(used.getCanonicalDecl());
    const std::string_view file =
        sources_.getFilename(sources_.getExpansionLoc(first->getLocation()));
    return is_from_header(*first) && linked_name(*first) == linked_as &&
           (file.ends_with("/math.h") || file.find("/bits/mathcalls") != std::string_view::npos);
  }

  void find_cycle() {
    struct Step {
      const FunctionDecl* function;
      size_t next_call = 0;
    };
    llvm::DenseMap<const FunctionDecl*, bool> on_path;
    for (const auto& entry : calls_) {
      if (!on_path.try_emplace(entry.first, true).second) continue;
      for (std::vector<Step> path{{entry.first}}; !path.empty();) {
        Step& step = path.back();
        const auto calls = calls_.find(step.function);
        if (calls == calls_.end() || step.next_call == calls->second.size()) {
          on_path[step.function] = false;
          path.pop_back();
          continue;
        }
        const Call call = calls->second[step.next_call++];
        const auto [seen, is_new] = on_path.try_emplace(call.callee, true);
        if (is_new) path.push_back({call.callee});
        if (is_new || !seen->second) continue;

        std::string message = fmt::format("`{}` calls itself", call.callee->getNameAsString());
        const size_t start =
            llvm::find_if(path, [&](const Step& s) { return s.function == call.callee; }) -
            path.begin();
        for (size_t i = start + 1; i < std::min(path.size(), start + kMaxCycleShown); ++i) {
          message += fmt::format("{} `{}`", i == start + 1 ? " through" : ",",
                                 path[i].function->getNameAsString());
        }
        findings_.push_back(fault(Check::Recursion, "recursion", call.line, message));
        return;
      }
    }
  }

  clang::ASTContext& ast_;
  const clang::SourceManager& sources_;
  std::vector<Finding>& findings_;
  llvm::MapVector<const FunctionDecl*, std::vector<Call>> calls_;
  std::set<std::string> outsiders_;
  std::set<const FunctionDecl*> scanned_;
  std::vector<Call> header_functions_;
  uint32_t header_use_line_ = 0;  ///< Inside a header's function: where the student used it.
};

}  // namespace

void watch_keywords(clang::Preprocessor& preprocessor, LoopRule loops,
                    std::vector<Finding>& findings) {
  namespace tok = clang::tok;
  preprocessor.setTokenWatcher(
      [&sources = preprocessor.getSourceManager(), loops, &findings](const clang::Token& token) {
        const bool is_loop =
            (loops != LoopRule::Any && token.isOneOf(tok::kw_while, tok::kw_do, tok::kw_goto)) ||
            (loops == LoopRule::NoLoops && token.is(tok::kw_for));
        if (!is_loop && token.isNot(tok::kw_asm)) return;
        // A header's macro may wrap itself in `do ... while (0)`.
        if (is_in_header(sources, sources.getSpellingLoc(token.getLocation()))) return;
        const Check check = is_loop ? Check::Loops : Check::Calls;
        if (llvm::any_of(findings, [&](const Finding& finding) { return finding.check == check; }))
          return;
        const uint32_t line = students_line(sources, token.getLocation());
        findings.push_back(
            is_loop ? forbidden_loop(tok::getKeywordSpelling(token.getKind()), line)
                    : fault(check, "inline-assembly", line, "inline assembly is not allowed"));
      });
}

void judge_references(clang::ASTContext& ast, std::vector<Finding>& findings) {
  References(ast, findings).judge();
}

}  // namespace uir::cc
