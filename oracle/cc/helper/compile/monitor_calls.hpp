#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <functional>

namespace uir::cc {

/// Writes calls to the monitor (abi.hpp), and their arguments, wherever `builder_` stands.
class MonitorCalls {
 protected:
  using Value = llvm::Value;

  MonitorCalls(llvm::Module& module, const std::function<bool(llvm::StringRef)>& is_identifier)
      : module_(module), is_identifier_(is_identifier) {}

  /// Calls the monitor. Pointers go as `i8*`, and the result comes back as `result`.
  Value* monitor(const char* name, llvm::Type* result, std::vector<Value*> arguments) {
    std::vector<llvm::Type*> types;
    for (Value*& argument : arguments) {
      const bool is_pointer = argument->getType()->isPointerTy();
      argument = is_pointer ? builder_.CreatePointerCast(argument, bytes_)
                            : builder_.CreateZExtOrTrunc(argument, word_);
      types.push_back(argument->getType());
    }
    auto* type = llvm::FunctionType::get(result->isPointerTy() ? bytes_ : result, types, false);
    llvm::FunctionCallee callee = module_.getOrInsertFunction(name, type);
    monitor_functions_.insert(callee.getCallee());
    return builder_.CreateBitCast(builder_.CreateCall(callee, arguments), result);
  }

  Value* number(uint64_t value) { return builder_.getInt64(value); }
  Value* size_of(llvm::Type* type) { return number(layout_.getTypeStoreSize(type)); }

  Value* line_of(const llvm::Instruction& instruction) {
    const llvm::DebugLoc& place = instruction.getDebugLoc();
    return number(place && place.getLine() != 0 ? place.getLine() : function_line_);
  }

  /// How a message speaks of a value. clang names them like `t`, `t12`, `kernel.t` and `t.addr`.
  Value* name_of(const Value& value) {
    llvm::SmallVector<llvm::StringRef> parts;
    value.getName().split(parts, '.');
    std::string text = value.getName() == "retval" ? "a function's result" : "an unnamed array";
    for (llvm::StringRef part : parts) {
      while (!part.empty() && llvm::isDigit(part.back()) && !is_identifier_(part))
        part = part.drop_back();
      if (!part.empty() && part != "addr" && part != "str" && is_identifier_(part))
        text = "`" + part.str() + "`";
    }
    Value*& known = names_[text];
    if (known == nullptr) known = builder_.CreateGlobalStringPtr(text, "", 0, &module_);
    return known;
  }

  bool is_monitor(const Value* function) const { return monitor_functions_.count(function) != 0; }

  llvm::Module& module_;
  const llvm::DataLayout& layout_ = module_.getDataLayout();
  llvm::IRBuilder<> builder_{module_.getContext()};
  llvm::Type* nothing_ = builder_.getVoidTy();
  llvm::Type* word_ = builder_.getInt64Ty();
  llvm::Type* bytes_ = llvm::PointerType::getUnqual(builder_.getInt8Ty());
  unsigned function_line_ = 0;  ///< For an instruction that has no line of its own.

 private:
  const std::function<bool(llvm::StringRef)>& is_identifier_;
  llvm::StringMap<Value*> names_;
  llvm::DenseSet<const Value*> monitor_functions_;
};

}  // namespace uir::cc
