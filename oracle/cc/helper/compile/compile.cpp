#include "cc/helper/compile/compile.hpp"

#include <clang/CodeGen/BackendUtil.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <unistd.h>

#include "cc/helper/compile/hoisting.hpp"
#include "cc/helper/compile/instrument.hpp"
#include "cc/helper/compile/linkage.hpp"
#include "cc/helper/compile/source_rules.hpp"
#include "cc/helper/compile/students_text.hpp"
#include "cc/helper/run/image.hpp"

namespace uir::cc {
namespace {

constexpr size_t kMaxMessage = 300;
constexpr size_t kMaxDetail = 3000;

/// Makes a finding of the first error, with clang's own account of all of them as its detail.
class Errors : public clang::TextDiagnosticPrinter {
 public:
  Errors(llvm::raw_ostream& text, clang::DiagnosticOptions& options)
      : TextDiagnosticPrinter(text, &options) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    if (level < clang::DiagnosticsEngine::Error) return;
    llvm::SmallString<100> message;
    diagnostic.FormatDiagnostic(message);
    const bool has_place = diagnostic.getLocation().isValid();
    add(message.str().str(),
        has_place ? students_line(diagnostic.getSourceManager(), diagnostic.getLocation()) : 0);
  }

  void add(const std::string& message, uint32_t line) {
    if (!first) first = fault(Check::Compile, "c-error", line, message.substr(0, kMaxMessage));
  }

  std::optional<Finding> first;
};

/// Such as those of inline assembly.
struct BackendErrors : llvm::DiagnosticHandler {
  explicit BackendErrors(Errors& errors) : errors(errors) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != llvm::DS_Error) return true;
    std::string message;
    llvm::raw_string_ostream text(message);
    llvm::DiagnosticPrinterRawOStream printer(text);
    diagnostic.print(printer);
    errors.add(message.substr(0, message.find('\n')), 0);
    return true;
  }

  Errors& errors;
};

class Compilation : public clang::ASTFrontendAction {
 public:
  Compilation(const CompileRequest& request, Setup setup, const Toolchain& toolchain)
      : request_(request),
        flags_(setup.flags),
        compiler_(toolchain.compiler_for(request.source, setup,
                                         request.instrumentation != Instrumentation::None)),
        errors_(error_stream_, compiler_->getDiagnosticOpts()) {
    compiler_->createDiagnostics(&errors_, /*ShouldOwnClient=*/false);
    compiler_->setVerboseOutputStream(llvm::nulls());
    context_.setDiagnosticHandler(std::make_unique<BackendErrors>(errors_));
    context_.setDiscardValueNames(compiler_->getCodeGenOpts().DiscardValueNames);
  }

  CompileReply finish() {
    compiler_->ExecuteAction(*this);
    if (errors_.first) {
      if (!reply_.object.empty())
        throw Undecided("cannot instrument this C: {}", errors_.first->message);
      errors_.first->detail = error_text_.substr(0, kMaxDetail);
      reply_.findings.push_back(*errors_.first);
    }
    return std::move(reply_);
  }

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef name) override {
    if (request_.judge_source)
      watch_keywords(compiler.getPreprocessor(), request_.loops, reply_.findings);
    generator_ =
        clang::CreateLLVMCodeGen(compiler.getDiagnostics(), name,
#if LLVM_VERSION_MAJOR >= 15
                                 &compiler.getVirtualFileSystem(),
#endif
                                 compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                 compiler.getCodeGenOpts(), context_);
    return std::unique_ptr<clang::ASTConsumer>(generator_);
  }

  void EndSourceFileAction() override {
    llvm::Module* module = generator_->GetModule();
    if (errors_.first || module == nullptr) return;
    if ((errors_.first = link_with_grader(*module, flags_))) return;
    llvm::Module* watched = request_.instrumentation == Instrumentation::None
                                ? nullptr
                                : llvm::CloneModule(*module).release();

    llvm::StripDebugInfo(*module);
    add_entry(*module, flags_, request_.buffer_count);
    std::string object = emit(*module, compiler_->getCodeGenOpts().OptimizationLevel);
    if (errors_.first) return;
    if (const auto symbol = find_undefined_symbol(object)) {
      errors_.first =
          fault(Check::Compile, "undefined-symbol", 0,
                fmt::format("`{}` is used but never defined", symbol->substr(0, kMaxMessage)));
      return;
    }
    reply_.object = std::move(object);
    llvm::raw_fd_ostream(STDOUT_FILENO, /*shouldClose=*/false) << kBuiltMark;

    clang::ASTContext& ast = compiler_->getASTContext();
    if (request_.judge_source) {
      judge_references(ast, reply_.findings);
      advise_hoisting(ast, reply_.findings);
    }
    if (watched == nullptr) return;
    instrument(*watched, request_.instrumentation,
               [&](llvm::StringRef name) { return ast.Idents.find(name) != ast.Idents.end(); });
    llvm::StripDebugInfo(*watched);
    add_entry(*watched, flags_, request_.buffer_count);
    reply_.instrumented = emit(*watched, 0);
  }

  std::string emit(llvm::Module& module, unsigned optimization_level) {
    clang::CodeGenOptions options = compiler_->getCodeGenOpts();
    options.OptimizationLevel = optimization_level;
    llvm::SmallString<0> object;
    clang::EmitBackendOutput(compiler_->getDiagnostics(), compiler_->getHeaderSearchOpts(), options,
                             compiler_->getTargetOpts(), compiler_->getLangOpts(),
                             module.getDataLayoutStr(), &module, clang::Backend_EmitObj,
#if LLVM_VERSION_MAJOR >= 17
                             &compiler_->getVirtualFileSystem(),
#endif
                             std::make_unique<llvm::raw_svector_ostream>(object));
    return object.str().str();
  }

  const CompileRequest& request_;
  Flags flags_;
  llvm::LLVMContext context_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::string error_text_;
  llvm::raw_string_ostream error_stream_{error_text_};
  Errors errors_;
  clang::CodeGenerator* generator_ = nullptr;
  CompileReply reply_;
};

}  // namespace

CompileReply compile(const CompileRequest& request, Setup setup, const Toolchain& toolchain) {
  // Like clang itself, we leave freeing to the end of the process.
  return (new Compilation(request, setup, toolchain))->finish();
}

void warm_up(const Toolchain& toolchain) {
  constexpr std::string_view kSample = R"(
    static float larger(float x, float y) { return x > y ? x : y; }
    void kernel(float* a, int* b) {
      float t[8] = {0};
      for (int i = 0; i < b[0]; i++) t[i % 8] = larger(a[i] * 2.0f, t[i / 8]);
      for (int i = 0; i < 8; i++) b[i] = (int)t[i];
    })";
  const CompileRequest request{kSample, 2, true, LoopRule::ForOnly, Instrumentation::Accesses};
  const Image linked(compile(request, Setup{}, toolchain).instrumented);
}

}  // namespace uir::cc
