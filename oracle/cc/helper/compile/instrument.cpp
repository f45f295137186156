#include "cc/helper/compile/instrument.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "cc/helper/abi.hpp"
#include "cc/helper/compile/linkage.hpp"
#include "cc/helper/compile/monitor_calls.hpp"

namespace uir::cc {
namespace {

using llvm::AllocaInst;
using llvm::Instruction;

/// A copy, for loops that add and remove instructions.
template <class T>
std::vector<T*> all_in(llvm::Function& function) {
  std::vector<T*> found;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<T>(&instruction)) found.push_back(match);
  }
  return found;
}

class Instrumenter : MonitorCalls {
 public:
  Instrumenter(llvm::Module& module, Instrumentation instrumentation,
               const std::function<bool(llvm::StringRef)>& is_identifier)
      : MonitorCalls(module, is_identifier),
        keeps_traps_(instrumentation == Instrumentation::Traps) {}

  void run() {
    std::vector<llvm::Function*> functions;
    for (llvm::Function& function : module_) {
      if (!function.isDeclaration() && !function.hasFnAttribute(llvm::Attribute::Naked))
        functions.push_back(&function);
    }
    bool coordinates_threads = llvm::any_of(
        module_.globals(), [](const auto& variable) { return variable.isThreadLocal(); });
    tag_statics();
    for (llvm::Function* function : functions) {
      coordinates_threads = coordinates_threads ||
                            llvm::any_of(llvm::instructions(*function),
                                         [](const Instruction& step) { return step.isAtomic(); });
      // The course's build may owe an `inline` function's definition to inlining alone.
      if (function->hasAvailableExternallyLinkage())
        function->setLinkage(llvm::GlobalValue::InternalLinkage);
      function_line_ =
          function->getSubprogram() != nullptr ? function->getSubprogram()->getLine() : 0;
      rewrite_traps(*function);
      promote_scalars(*function);
      for (Instruction* instruction : all_in<Instruction>(*function)) watch(*instruction);
      tag_locals(*function);
    }
    // With locks or thread-local storage, iterations may rightly use the same address.
    llvm::Function* parallel_for = module_.getFunction("uir_parallel_for");
    if (parallel_for != nullptr && parallel_for->isDeclaration() && !coordinates_threads)
      parallel_for->setName(abi::kParallelFor);
    // Only now, when a load that this removes has left its call to the monitor behind.
    llvm::erase_if(dropped_conditions_,
                   [](Value* condition) { return !llvm::isa_and_nonnull<Instruction>(condition); });
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(dropped_conditions_);
  }

 private:
  void tag_statics() {
    for (const char* list : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"}) {
      if (llvm::GlobalVariable* variable = module_.getNamedGlobal(list))
        variable->eraseFromParent();
    }
    std::vector<llvm::GlobalVariable*> statics;
    for (llvm::GlobalVariable& variable : module_.globals()) {
      if (variable.hasInitializer() && !variable.hasAppendingLinkage() &&
          statics.size() < abi::kMaxObjects / 2)
        statics.push_back(&variable);
    }
    auto* declare_all =
        llvm::Function::Create(llvm::FunctionType::get(nothing_, false),
                               llvm::GlobalValue::ExternalLinkage, abi::kDeclareStatics, module_);
    builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", declare_all));
    uint64_t tag = 0;
    for (llvm::GlobalVariable* variable : statics) {
      share_between_threads(*variable);
      // The tagged address is itself a use of the variable, so a stand-in takes the others first.
      auto* stand_in = new llvm::GlobalVariable(module_, variable->getValueType(), false,
                                                llvm::GlobalValue::ExternalLinkage, nullptr);
      variable->replaceAllUsesWith(stand_in);
      Value* tagged =
          builder_.CreateGEP(builder_.getInt8Ty(), builder_.CreatePointerCast(variable, bytes_),
                             number(++tag << abi::kTagShift));
      stand_in->replaceAllUsesWith(builder_.CreatePointerCast(tagged, variable->getType()));
      stand_in->eraseFromParent();
      monitor(abi::kDeclare, bytes_,
              {variable, number(layout_.getTypeAllocSize(variable->getValueType())),
               name_of(*variable)});
    }
    builder_.CreateRetVoid();
  }

  /// UBSan's checks share trap blocks, but each branch to one still has its own line.
  void rewrite_traps(llvm::Function& function) {
    for (llvm::IntrinsicInst* trap : all_in<llvm::IntrinsicInst>(function)) {
      if (trap->getIntrinsicID() == llvm::Intrinsic::trap) {
        builder_.SetInsertPoint(trap);
        monitor(abi::kTrap, nothing_, {number(abi::kExplicitTrap), line_of(*trap)});
      }
      if (trap->getIntrinsicID() != llvm::Intrinsic::ubsantrap) continue;
      for (llvm::BasicBlock* block : llvm::to_vector<8>(llvm::predecessors(trap->getParent()))) {
        auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
        if (branch == nullptr || !branch->isConditional() ||
            branch->getSuccessor(1) != trap->getParent())
          continue;
        if (keeps_traps_) {
          branch->setSuccessor(1, llvm::BasicBlock::Create(module_.getContext(), "", &function));
          builder_.SetInsertPoint(branch->getSuccessor(1));
          monitor(abi::kTrap, nothing_, {trap->getArgOperand(0), line_of(*branch)});
          builder_.CreateUnreachable();
        } else {
          // Poison may well overflow on its way to being discarded.
          dropped_conditions_.emplace_back(branch->getCondition());
          llvm::ReplaceInstWithInst(branch, llvm::BranchInst::Create(branch->getSuccessor(0)));
        }
      }
    }
    llvm::EliminateUnreachableBlocks(function);
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
      llvm::MergeBlockIntoPredecessor(&block);
  }

  /// For each local, the instructions after which it has no value. The markers stay in place.
  llvm::DenseMap<Value*, std::vector<Instruction*>> births_in(llvm::Function& function) {
    llvm::DenseMap<Value*, std::vector<Instruction*>> births;
    for (llvm::IntrinsicInst* marker : all_in<llvm::IntrinsicInst>(function)) {
      if (marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
        births[marker->getArgOperand(1)->stripPointerCasts()].push_back(marker);
    }
    for (AllocaInst* local : all_in<AllocaInst>(function)) births.try_emplace(local, 1, local);
    return births;
  }

  /// A variable whose address is never taken needs no watching. It starts as poison and moves to a
  /// register, and where that poison then has no use, no path reads the variable unwritten.
  void promote_scalars(llvm::Function& function) {
    auto births = births_in(function);
    std::vector<AllocaInst*> scalars;
    std::vector<Instruction*> poisons;
    for (AllocaInst* local : all_in<AllocaInst>(function)) {
      llvm::Type* type = local->getAllocatedType();
      if (!local->isStaticAlloca() || local->isArrayAllocation() ||
          !llvm::isAllocaPromotable(local) || layout_.getTypeStoreSize(type) > abi::kMaxScalarBytes)
        continue;
      scalars.push_back(local);
      for (Instruction* birth : births[local]) {
        builder_.SetInsertPoint(birth->getNextNode());
        Value* bytes =
            monitor(abi::kUnwritten, local->getType(), {name_of(*local), line_of(*birth)});
        poisons.push_back(builder_.CreateAlignedLoad(type, bytes, llvm::Align(1)));
        builder_.CreateStore(poisons.back(), local);
      }
    }
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(scalars, dominators);
    for (Instruction* poison : poisons) {
      if (!poison->use_empty()) continue;
      auto* call = llvm::cast<Instruction>(poison->getOperand(0)->stripPointerCasts());
      llvm::RecursivelyDeleteTriviallyDeadInstructions(poison);
      call->eraseFromParent();
    }
  }

  void check(const char* access, llvm::Use& pointer, Value* bytes) {
    pointer = monitor(access, pointer->getType(),
                      {pointer, bytes, line_of(*llvm::cast<Instruction>(pointer.getUser()))});
  }

  void watch(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    if (llvm::isa<llvm::LoadInst>(instruction)) {
      check(abi::kRead, instruction.getOperandUse(0), size_of(instruction.getType()));
    } else if (llvm::isa<llvm::StoreInst>(instruction)) {
      check(abi::kWrite, instruction.getOperandUse(1),
            size_of(instruction.getOperand(0)->getType()));
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      check(abi::kRead, instruction.getOperandUse(0),
            size_of(instruction.getOperand(1)->getType()));
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      watch_call(*call);
    }
  }

  void watch_call(llvm::CallInst& call) {
    auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCasts());
    const bool is_outside = call.isInlineAsm() || (callee != nullptr && callee->isDeclaration());
    const llvm::StringRef name = is_outside && callee != nullptr ? callee->getName() : "";
    if (call.isLifetimeStartOrEnd() || is_monitor(callee) || name == "uir_parallel_for") return;
    call.setTailCallKind(llvm::CallInst::TCK_None);
    const bool has_length = call.arg_size() >= 3 &&
                            call.getArgOperand(0)->getType()->isPointerTy() &&
                            call.getArgOperand(2)->getType()->isIntegerTy();
    if (has_length &&
        (llvm::isa<llvm::MemTransferInst>(call) || name == "memcpy" || name == "memmove")) {
      monitor(abi::kCopy, nothing_,
              {call.getArgOperand(0), call.getArgOperand(1), call.getArgOperand(2), line_of(call)});
    } else if (has_length && (llvm::isa<llvm::MemSetInst>(call) || name == "memset")) {
      check(abi::kWrite, call.getArgOperandUse(0), call.getArgOperand(2));
    }
    for (llvm::Use& argument : call.args()) {
      if (call.isByValArgument(argument.getOperandNo())) {
        check(abi::kRead, argument, size_of(call.getParamByValType(argument.getOperandNo())));
      } else if (is_outside && argument->getType()->isPointerTy()) {
        argument = builder_.CreateIntToPtr(
            builder_.CreateAnd(builder_.CreatePtrToInt(argument, word_), abi::kAddressMask),
            argument->getType());
      }
    }
  }

  Value* tag(Value& object, Value* bytes) {
    std::vector<llvm::Use*> uses;
    for (llvm::Use& use : object.uses()) uses.push_back(&use);
    Value* tagged = monitor(abi::kDeclare, object.getType(), {&object, bytes, name_of(object)});
    for (llvm::Use* use : uses) use->set(tagged);
    return tagged;
  }

  void tag_locals(llvm::Function& function) {
    auto births = births_in(function);
    auto* depth = new llvm::GlobalVariable(
        module_, word_, false, llvm::GlobalValue::InternalLinkage, builder_.getInt64(0));
    builder_.SetInsertPoint(&function.getEntryBlock().front());
    Value* mark = monitor(abi::kEnter, word_, {depth, name_of(function), number(function_line_)});
    for (llvm::Argument& argument : function.args()) {
      if (argument.hasByValAttr()) tag(argument, size_of(argument.getParamByValType()));
    }
    for (AllocaInst* local : all_in<AllocaInst>(function)) {
      builder_.SetInsertPoint(local->getNextNode());
      Value* count = builder_.CreateZExtOrTrunc(local->getArraySize(), word_);
      Value* tagged = tag(
          *local,
          builder_.CreateMul(count, number(layout_.getTypeAllocSize(local->getAllocatedType()))));
      for (Instruction* birth : births[local]) {
        if (birth != local) builder_.SetInsertPoint(birth);
        monitor(abi::kForget, nothing_, {tagged});
      }
    }
    for (Instruction* instruction : all_in<Instruction>(function)) {
      if (instruction->isLifetimeStartOrEnd()) {
        instruction->eraseFromParent();
      } else if (llvm::isa<llvm::ReturnInst>(instruction)) {
        builder_.SetInsertPoint(instruction);
        monitor(abi::kLeave, nothing_, {depth, mark});
      }
    }
  }

  bool keeps_traps_;
  llvm::SmallVector<llvm::WeakTrackingVH> dropped_conditions_;
};

}  // namespace

void instrument(llvm::Module& module, Instrumentation instrumentation,
                const std::function<bool(llvm::StringRef)>& is_identifier) {
  Instrumenter(module, instrumentation, is_identifier).run();
}

}  // namespace uir::cc
