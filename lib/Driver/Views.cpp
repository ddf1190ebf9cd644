#include "Views.h"

using namespace llvm;

namespace acc2cuda {

Error showFile(Session &S, StringRef, const Translation &, const GpuCode &,
               StageFiles &Files) {
  if (S.Options.Emit && !Files.finished())
    return failure("that view is not supported yet");
  return Error::success();
}

Error showProgram(Session &, const GpuCode &) {
  return failure("-dump-opt-asm is not supported yet");
}

} // namespace acc2cuda
