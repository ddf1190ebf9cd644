// -Minfo, in the layout of NVIDIA's compilers:
//
//   saxpy:
//        12, Generating copyin(x[0:n])
//            Generating NVIDIA GPU code

#ifndef ACC2CUDA_INSPECT_REMARKS_H
#define ACC2CUDA_INSPECT_REMARKS_H

#include "acc2cuda/Emit/Translation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace acc2cuda {

/// A function that is not in \p MainFile is headed by its file's name too.
void printRemarks(llvm::raw_ostream &Out, llvm::ArrayRef<RemarkLine> Remarks,
                  RemarkLine::Group Kind, llvm::StringRef MainFile);

} // namespace acc2cuda

#endif
