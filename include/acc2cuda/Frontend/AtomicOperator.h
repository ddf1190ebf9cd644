// The operators that `atomic` takes, and their names in device.cuh.

#ifndef ACC2CUDA_FRONTEND_ATOMICOPERATOR_H
#define ACC2CUDA_FRONTEND_ATOMICOPERATOR_H

#include "llvm/ADT/StringSwitch.h"

namespace acc2cuda {

/// `add` for `+`, or "" for what is no such operator.
inline llvm::StringRef atomicOperator(llvm::StringRef Spelling) {
  return llvm::StringSwitch<llvm::StringRef>(Spelling)
      .Case("+", "add")
      .Case("-", "subtract")
      .Case("*", "multiply")
      .Case("/", "divide")
      .Case("&", "bit_and")
      .Case("|", "bit_or")
      .Case("^", "bit_xor")
      .Case("<<", "shift_left")
      .Case(">>", "shift_right")
      .Default("");
}

} // namespace acc2cuda

#endif
