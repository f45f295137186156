#include "cc/helper/compile/toolchain.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <filesystem>

#include "cc/emulator_prelude.hpp"

namespace uir::cc {
namespace {

namespace vfs = llvm::vfs;

constexpr const char* kHeadersFile = "/uir/headers.h";
constexpr const char* kPrecompiledFile = "/uir/headers.pch";
constexpr size_t kMaxPrecompiled = 16;

const char* source_name(Flags flags) { return flags == Flags::Cuda ? "kernel.cu" : "kernel.c"; }

std::vector<const char*> command_line(Flags flags) {
  // The course's flags, then some that change no result: thread-local storage that needs no help
  // from the dynamic linker, and no warnings or unwind tables.
  std::vector<const char*> words{UIR_CLANG,
                                 "-O2",
                                 "-ffp-contract=off",
                                 "-fPIE",
                                 "-femulated-tls",
                                 "-w",
                                 "-fno-asynchronous-unwind-tables",
                                 "-ferror-limit=5"};
  if (flags == Flags::Course)
    words.insert(words.end(), {"-fsanitize=undefined", "-fsanitize-trap=undefined"});
  if (flags == Flags::Cuda) {
    // Signed overflow wraps on a GPU, and nvcc converts in braces without complaint.
    words.insert(words.end(),
                 {"-xc++", "-std=c++17", "-fno-exceptions", "-fno-threadsafe-statics",
                  "-fno-c++-static-destructors", "-fwrapv", "-fno-strict-aliasing",
                  "-Wno-c++11-narrowing", "-isystem/uir", "-include", "/uir/prelude.h"});
  } else {
    words.insert(words.end(), {"-xc", "-std=c11"});
  }
  words.insert(words.end(), {"-c", "-"});
  return words;
}

/// The host's files, but only those in some folders. Landlock says the same, but cannot keep
/// `__has_include` from learning what exists.
class HeaderFiles : public vfs::ProxyFileSystem {
 public:
  explicit HeaderFiles(std::vector<std::string> folders)
      : ProxyFileSystem(vfs::createPhysicalFileSystem().release()), folders_(std::move(folders)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    if (!allows(path)) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (!allows(path)) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  bool allows(const llvm::Twine& path) const {
    const std::string normal = std::filesystem::path(path.str()).lexically_normal().string() + "/";
    return llvm::any_of(
        folders_, [&](const std::string& folder) { return normal.starts_with(folder + "/"); });
  }

  std::vector<std::string> folders_;
};

struct Precompile : clang::GeneratePCHAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    return std::make_unique<clang::PCHGenerator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), kPrecompiledFile, "", result,
        compiler.getFrontendOpts().ModuleFileExtensions);
  }

  std::shared_ptr<clang::PCHBuffer> result = std::make_shared<clang::PCHBuffer>();
};

}  // namespace

Toolchain::Toolchain() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
}

void Toolchain::ask_driver(Flags flags) {
  auto& invocation = invocations_[flags];
  if (invocation) return;
#if LLVM_VERSION_MAJOR < 15
  invocation = clang::createInvocationFromCommandLine(command_line(flags));
#else
  invocation = clang::createInvocation(command_line(flags));
#endif
  if (!invocation) return;
  auto& input = invocation->getFrontendOpts().Inputs.front();
  input = clang::FrontendInputFile(source_name(flags), input.getKind());
}

void Toolchain::precompile(Setup setup) {
  const bool has_headers = setup.headers != 0 || setup.flags == Flags::Cuda;
  if (!has_headers || !invocations_[setup.flags] || precompiled_.size() == kMaxPrecompiled) return;
  const auto compiler = compiler_for("", setup, false);
  compiler->createDiagnostics(new clang::IgnoringDiagConsumer);
  clang::FrontendOptions& frontend = compiler->getFrontendOpts();
  frontend.Inputs = {{kHeadersFile, frontend.Inputs.front().getKind()}};
  frontend.DisableFree = false;
  Precompile action;
  compiler->ExecuteAction(action);
  if (action.result->IsComplete)
    precompiled_[setup].assign(action.result->Data.data(), action.result->Data.size());
}

const clang::CompilerInvocation& Toolchain::invocation(Flags flags) const {
  if (!invocations_.at(flags)) throw Undecided("clang's driver rejects our flags");
  return *invocations_.at(flags);
}

std::vector<std::string> Toolchain::header_folders(Flags flags) const {
  std::vector<std::string> folders;
  for (const auto& entry : invocation(flags).getHeaderSearchOpts().UserEntries) {
    folders.push_back(std::filesystem::path(entry.Path).lexically_normal());
  }
  return folders;
}

std::unique_ptr<clang::CompilerInstance> Toolchain::compiler_for(std::string_view source,
                                                                 Setup setup,
                                                                 bool keep_lines) const {
  const Flags flags = setup.flags;
  const llvm::IntrusiveRefCntPtr<vfs::InMemoryFileSystem> ours(new vfs::InMemoryFileSystem);
  const llvm::IntrusiveRefCntPtr<vfs::OverlayFileSystem> files(
      new vfs::OverlayFileSystem(new HeaderFiles(header_folders(flags))));
  files->pushOverlay(ours);
  files->setCurrentWorkingDirectory("/");
  const auto add = [&](const char* path, std::string_view text) {
    ours->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text, path));
  };
  add(source_name(flags), source);
  std::string headers;
  for (size_t bit = 0; bit < kCommonHeaders.size(); ++bit) {
    if ((setup.headers >> bit & 1) != 0) headers += fmt::format("{}\n", kCommonHeaders[bit]);
  }
  add(kHeadersFile, headers);
  if (flags == Flags::Cuda) {
    add("/uir/prelude.h", kEmulatorPrelude);
    for (const char* header : {"/uir/cuda.h", "/uir/cuda_runtime.h", "/uir/mma.h"}) add(header, "");
  }

  auto compiler = std::make_unique<clang::CompilerInstance>();
  compiler->setInvocation(std::make_shared<clang::CompilerInvocation>(invocation(flags)));
  compiler->createFileManager(files);
  if (const auto found = precompiled_.find(setup); found != precompiled_.end()) {
    ours->addFile(kPrecompiledFile, 0, llvm::MemoryBuffer::getMemBuffer(found->second));
    clang::PreprocessorOptions& preprocessor = compiler->getPreprocessorOpts();
    preprocessor.ImplicitPCHInclude = kPrecompiledFile;
    preprocessor.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
    preprocessor.Includes.clear();
  }
  if (keep_lines) {
    compiler->getCodeGenOpts().DiscardValueNames = false;
#if LLVM_VERSION_MAJOR < 17
    compiler->getCodeGenOpts().setDebugInfo(clang::codegenoptions::DebugLineTablesOnly);
#else
    compiler->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
#endif
  }
  return compiler;
}

}  // namespace uir::cc
