#include "cc/helper/run/traps.hpp"

#include "cc/helper/abi.hpp"

namespace uir::cc {
namespace {

std::pair<const char*, const char*> describe_trap(uint64_t kind) {
  switch (kind) {
    case 0: return {"signed-overflow", "signed integer overflow in an addition"};
    case 1: return {"unreachable", "`__builtin_unreachable()` was reached"};
    case 3: return {"bad-division", "integer division by zero, or of INT_MIN by -1"};
    case 5:
      return {"float-cast-overflow",
              "a float that is NaN or out of range was converted to an integer"};
    case 6: return {"function-type", "a call through a pointer of the wrong type"};
    case 8:
      return {"bad-builtin-argument", "zero was passed to `__builtin_clz` or `__builtin_ctz`"};
    case 10: return {"bad-bool", "a `bool` that is neither 0 nor 1 was read"};
    case 12: return {"signed-overflow", "signed integer overflow in a multiplication"};
    case 13: return {"signed-overflow", "signed integer overflow in a negation"};
    case 16: return {"null-argument", "a null pointer was passed where none may be"};
    case 18: return {"index-out-of-bounds", "an array index is out of bounds"};
    case 19: return {"pointer-overflow", "pointer arithmetic wrapped around, or started from null"};
    case 20:
      return {
          "bad-shift",
          "a shift by too much, or a left shift of a signed value that is negative or overflows"};
    case 21: return {"signed-overflow", "signed integer overflow in a subtraction"};
    case 22: return {"bad-pointer", "an access through a null or misaligned pointer"};
    case 23: return {"bad-pointer", "a pointer is less aligned than it was assumed to be"};
    case 24: return {"bad-array-length", "an array's length is not positive"};
    case abi::kExplicitTrap: return {"trap", "`__builtin_trap()` was reached"};
    default: return {"trap", "undefined behaviour"};
  }
}

}  // namespace

Finding trap_fault(uint64_t kind, uint32_t line) {
  const auto [code, message] = describe_trap(kind);
  return fault(Check::Execute, code, line, message);
}

}  // namespace uir::cc
