// The statement of an `atomic` construct becomes one call:
//
//   v = x[i]++;    =>    v = acc::atomic_fetch<acc::add>(x[i], 1);

#ifndef ACC2CUDA_EMIT_TEXT_ATOMICCALL_H
#define ACC2CUDA_EMIT_TEXT_ATOMICCALL_H

#include "acc2cuda/Analysis/Atomic.h"

namespace acc2cuda {

std::string
atomicCall(const AtomicForm &Form,
           llvm::function_ref<std::string(const clang::Expr *)> TextOf);

} // namespace acc2cuda

#endif
