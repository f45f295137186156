#include "cc/helper/run/image.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/Object/ObjectFile.h>

#include "cc/helper/abi.hpp"
#include "cc/helper/run/memory.hpp"
#include "cc/helper/run/symbols.hpp"

namespace uir::cc {
namespace {

std::unique_ptr<llvm::object::ObjectFile> parse_object(std::string_view object) {
  auto file = llvm::object::ObjectFile::createObjectFile({llvm::StringRef(object), "kernel.o"});
  if (!file) throw Undecided("cannot read an object file: {}", llvm::toString(file.takeError()));
  return std::move(*file);
}

/// Lays sections out side by side, so that 32-bit offsets reach from each to the others.
class Sections : public llvm::RuntimeDyld::MemoryManager {
 public:
  uint8_t* allocateCodeSection(uintptr_t bytes, unsigned alignment, unsigned,
                               llvm::StringRef) override {
    return place(bytes, alignment, PROT_READ | PROT_EXEC);
  }

  uint8_t* allocateDataSection(uintptr_t bytes, unsigned alignment, unsigned, llvm::StringRef name,
                               bool read_only) override {
    uint8_t* start = place(bytes, alignment, read_only ? PROT_READ : PROT_READ | PROT_WRITE);
    if (name == abi::kSharedSection) shared = placed_.back().first;
    return start;
  }

  bool finalizeMemory(std::string*) override {
    for (const auto& [memory, protection] : placed_) {
      protect(memory, protection);
      if ((protection & PROT_EXEC) == 0) continue;
      char* code = reinterpret_cast<char*>(memory.data());
      __builtin___clear_cache(code, code + memory.size());
    }
    return false;
  }

  void registerEHFrames(uint8_t*, uint64_t, size_t) override {}
  void deregisterEHFrames() override {}

  std::span<std::byte> shared;

 private:
  uint8_t* place(size_t bytes, size_t alignment, int protection) {
    const auto free = reinterpret_cast<uintptr_t>(space_.data());
    const size_t padding = round_up(free, std::max(alignment, kPageBytes)) - free;
    if (padding + bytes > space_.size()) throw Undecided("the kernel's sections do not fit");
    const std::span<std::byte> memory = space_.subspan(padding, bytes);
    space_ = space_.subspan(padding + bytes);
    protect(memory, PROT_READ | PROT_WRITE);
    placed_.emplace_back(memory, protection);
    return reinterpret_cast<uint8_t*>(memory.data());
  }

  std::span<std::byte> space_ = reserve(size_t{3} << 30, PROT_NONE);
  std::vector<std::pair<std::span<std::byte>, int>> placed_;
};

/// A name that is undefined here is weak, or was optimized out of the course's build.
struct Resolver : llvm::JITSymbolResolver {
  void lookup(const LookupSet& names, OnResolvedFunction resolved) override {
    LookupResult result;
    for (const llvm::StringRef name : names)
      result[name] = llvm::JITEvaluatedSymbol::fromPointer(find_symbol(name.str()));
    resolved(std::move(result));
  }

  llvm::Expected<LookupSet> getResponsibilitySet(const LookupSet& names) override { return names; }
  bool allowsZeroSymbols() override { return true; }
};

}  // namespace

Image::Image(std::string_view object) {
  Sections sections;
  Resolver resolver;
  llvm::RuntimeDyld linker(sections, resolver);
  linker.loadObject(*parse_object(object));
  if (!linker.hasError()) linker.finalizeWithMemoryManagerLocking();
  if (linker.hasError())
    throw Undecided("cannot link the kernel: {}", linker.getErrorString().str());
  entry = reinterpret_cast<decltype(entry)>(linker.getSymbolLocalAddress(abi::kEntry));
  declare_statics =
      reinterpret_cast<void (*)()>(linker.getSymbolLocalAddress(abi::kDeclareStatics));
  shared = sections.shared;
}

std::optional<std::string> find_undefined_symbol(std::string_view object) {
  using llvm::object::SymbolRef;
  const auto file = parse_object(object);
  for (const SymbolRef& symbol : file->symbols()) {
    const uint32_t flags = llvm::cantFail(symbol.getFlags());
    if ((flags & SymbolRef::SF_Undefined) == 0 || (flags & SymbolRef::SF_Weak) != 0) continue;
    const std::string name = llvm::cantFail(symbol.getName()).str();
    if (name != "_GLOBAL_OFFSET_TABLE_" && find_symbol(name) == nullptr)
      return llvm::demangle(name);
  }
  return std::nullopt;
}

}  // namespace uir::cc
