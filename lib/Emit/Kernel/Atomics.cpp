// The updates that the tree knows of: `atomic` constructs, and those of bins.

#include "Printer.h"

#include "acc2cuda/Emit/Text/AtomicCall.h"
#include "acc2cuda/Plan/Reshaping.h"

using namespace clang;

namespace acc2cuda {

bool printIfAtomic(const Printer &Out, const Stmt *S) {
  const Kernel &K = Out.K;
  if (K.Reshaped && K.Reshaped->Updates.contains(S))
    printUpdate(Out, S, K.Reshaped->Updates.at(S));
  // Instantiations share one text, but may take other `if constexpr` branches.
  else if (K.Atomics.contains(S) &&
           (K.Region || !K.Function->isTemplateInstantiation()))
    Out.Changes.replace(Out.U.Directives.at(S)->Body,
                        atomicCall(K.Atomics.at(S),
                                   [&](const Expr *E) { return Out.text(E); }));
  else
    return false;
  return true;
}

} // namespace acc2cuda
