// The text that counts parallel loops, and keeps their last values.

#ifndef ACC2CUDA_LIB_EMIT_KERNEL_COUNTERPRINTER_H
#define ACC2CUDA_LIB_EMIT_KERNEL_COUNTERPRINTER_H

#include "Signature.h"

namespace acc2cuda {

class CounterPrinter : Printer {
public:
  CounterPrinter(const Printer &Out, Signature &Passed)
      : Printer(Out), Passed(Passed) {}

  /// What must be declared before the loop. It comes before all the others.
  std::string prepareCount(const Loop &L);
  std::string loopHeader(const Loop &L);
  std::string declareIndices(const Loop &L);
  std::string keepLastValues(const Loop &Top);
  std::string storeLastValues(const Loop &Top);
  std::string storeLastIndices(const Loop &Top);
  const std::string &offsetOf(const Loop &L) const {
    return Counts.at(&L).Offset;
  }

private:
  /// The text that counts one loop.
  struct Counted {
    /// Of the loop alone; where the index counts itself, the end.
    std::string Count;
    /// Of the loop and those folded into it.
    std::string Iteration, Iterations;
    std::string Offset, Round;
    llvm::DenseMap<const clang::VarDecl *, std::string> Starts, Steps;
  };
  /// `for (Type Name = First; Test; Name += Stride)`.
  struct Walk {
    clang::QualType Type;
    std::string Name, First, Test, Stride;
  };
  std::pair<std::string, std::string> position(Spread Over, bool Wide) const;
  Walk walkOf(const Loop &L);
  std::string coveredHeader();
  std::string iterationOf(const Loop &L);
  std::string inductionValue(const Loop &L, const Induction &Variable,
                             const std::string &Iteration);

  Signature &Passed;
  std::map<const Loop *, Counted> Counts;
  llvm::DenseMap<const clang::VarDecl *, std::string> Lasts;
};

} // namespace acc2cuda

#endif
