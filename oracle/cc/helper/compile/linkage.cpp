#include "cc/helper/compile/linkage.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <map>

#include "cc/helper/abi.hpp"

namespace uir::cc {
namespace {

constexpr uint64_t kMaxInitializedBytes = uint64_t{64} << 20;
/// Code reaches its data by 32-bit offsets.
constexpr uint64_t kMaxStaticBytes = uint64_t{2} << 30;

bool is_exported(const llvm::GlobalValue* value) {
  return value != nullptr && !value->isDeclarationForLinker() && !value->hasLocalLinkage();
}

llvm::GlobalValue* find_kernel(llvm::Module& module, Flags flags) {
  for (llvm::GlobalValue& value : module.global_values()) {
    const std::string_view name = value.getName();
    const bool is_named =
        name == "kernel" || (flags == Flags::Cuda && name.starts_with("_Z6kernel"));
    if (is_named && is_exported(&value) && value.getValueType()->isFunctionTy()) return &value;
  }
  return nullptr;
}

std::optional<Finding> check_data_size(const llvm::Module& module) {
  uint64_t initialized = 0, all = 0;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.hasInitializer()) continue;
    const uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    all += bytes;
    if (variable.isConstant() || variable.hasSection() || !variable.getInitializer()->isNullValue())
      initialized += bytes;
    if (initialized > kMaxInitializedBytes) {
      return fault(Check::Compile, "too-much-data", 0,
                   fmt::format("the file has more than {} MiB of initialized data",
                               kMaxInitializedBytes >> 20));
    }
    if (all >= kMaxStaticBytes) {
      return fault(
          Check::Compile, "too-much-data", 0,
          fmt::format("the file's static variables take {} GiB or more, which cannot be linked",
                      kMaxStaticBytes >> 30));
    }
  }
  return std::nullopt;
}

/// A function with several versions, such as `target_clones` makes, asks its resolver on each call.
void resolve_on_each_call(llvm::GlobalIFunc& choice) {
  auto* type = llvm::cast<llvm::FunctionType>(choice.getValueType());
  llvm::Function* stub = llvm::Function::Create(type, choice.getLinkage(), "", choice.getParent());
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(choice.getContext(), "", stub));
  llvm::Value* version =
      builder.CreatePointerCast(builder.CreateCall(choice.getResolverFunction()), stub->getType());
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& argument : stub->args()) arguments.push_back(&argument);
  llvm::Value* result = builder.CreateCall(type, version, arguments);
  builder.CreateRet(type->getReturnType()->isVoidTy() ? nullptr : result);
  stub->takeName(&choice);
  choice.replaceAllUsesWith(stub);
  choice.eraseFromParent();
}

void call_constructors(llvm::Module& module, llvm::IRBuilder<>& builder) {
  llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return;
  std::multimap<uint64_t, llvm::Value*> by_priority;
  for (llvm::Value* operand : list->getInitializer()->operands()) {
    auto* entry = llvm::cast<llvm::Constant>(operand);
    by_priority.emplace(entry->getAggregateElement(0U)->getUniqueInteger().getZExtValue(),
                        entry->getAggregateElement(1));
  }
  for (const auto& [priority, function] : by_priority)
    builder.CreateCall(llvm::FunctionType::get(builder.getVoidTy(), false), function);
  list->eraseFromParent();
}

}  // namespace

void share_between_threads(llvm::GlobalVariable& variable) {
  variable.setThreadLocal(false);
  for (llvm::User* user : llvm::make_early_inc_range(variable.users())) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(user);
    if (call == nullptr || !std::string_view(call->getCalledFunction()->getName())
                                .starts_with("llvm.threadlocal.address"))
      continue;
    call->replaceAllUsesWith(&variable);
    call->eraseFromParent();
  }
}

std::optional<Finding> link_with_grader(llvm::Module& module, Flags flags) {
  for (llvm::GlobalIFunc& choice : llvm::make_early_inc_range(module.ifuncs()))
    resolve_on_each_call(choice);
  if (find_kernel(module, flags) == nullptr) {
    return fault(Check::Compile, "no-kernel", 0,
                 "the file does not define `void kernel(...)`, or makes it `static` or `inline`");
  }
  for (const char* name : {"main", "uir_parallel_for"}) {
    const llvm::GlobalValue* clash = module.getNamedValue(name);
    if (is_exported(clash) && !clash->isWeakForLinker()) {
      return fault(Check::Compile, "duplicate-symbol", 0,
                   fmt::format("the file must not define `{}`: the grader does", name));
    }
  }
  if (auto finding = check_data_size(module)) return finding;
  // Our libraries lie further from the code than a 32-bit offset reaches.
  for (llvm::GlobalValue& value : module.global_values()) {
    if (value.isDeclaration() && value.hasDefaultVisibility()) value.setDSOLocal(false);
  }
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (flags != Flags::Cuda || !variable.isThreadLocal() || variable.isDeclaration()) continue;
    // The prelude spells `__shared__` so. Exported, it is one that a barrier may change.
    share_between_threads(variable);
    variable.setSection(abi::kSharedSection);
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  return std::nullopt;
}

void add_entry(llvm::Module& module, Flags flags, size_t buffer_count) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type* pointer = llvm::PointerType::getUnqual(builder.getInt8Ty());
  llvm::Function* entry = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), {llvm::PointerType::getUnqual(pointer)}, false),
      llvm::GlobalValue::ExternalLinkage, abi::kEntry, module);
  entry->addFnAttr(llvm::Attribute::OptimizeNone);
  entry->addFnAttr(llvm::Attribute::NoInline);
  entry->addFnAttr(llvm::Attribute::NoUnwind);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
  call_constructors(module, builder);

  // A kernel with too many parameters gets null for the rest, where the course's would get junk.
  llvm::GlobalValue* kernel = find_kernel(module, flags);
  std::vector<llvm::Value*> arguments(
      std::max<size_t>(buffer_count, kernel->getValueType()->getFunctionNumParams()),
      llvm::Constant::getNullValue(pointer));
  for (size_t i = 0; i < buffer_count; ++i)
    arguments[i] =
        builder.CreateLoad(pointer, builder.CreateConstGEP1_64(pointer, entry->getArg(0), i));
  auto* type =
      llvm::FunctionType::get(builder.getVoidTy(), std::vector(arguments.size(), pointer), false);
  builder
      .CreateCall(type, builder.CreatePointerCast(kernel, llvm::PointerType::getUnqual(type)),
                  arguments)
      ->setIsNoInline();
  builder.CreateRetVoid();
}

}  // namespace uir::cc
