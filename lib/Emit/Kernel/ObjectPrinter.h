// The text that gives objects their storage, their first value and their end.

#ifndef ACC2CUDA_LIB_EMIT_KERNEL_OBJECTPRINTER_H
#define ACC2CUDA_LIB_EMIT_KERNEL_OBJECTPRINTER_H

#include "Signature.h"

namespace acc2cuda {

class ObjectPrinter : Printer {
public:
  ObjectPrinter(const Printer &Out, Signature &Passed)
      : Printer(Out), Passed(Passed) {}

  /// Each prints the node of its name.
  std::string storage(const Node &N);
  std::string construct(const Node &N);
  std::string copy(const Node &N);
  std::string destroy(const Node &N);
  std::string cleanUp(const Node &N);
  std::string define(const Node &N);
  std::string initial(const Node &N);
  std::string writeBack(const Node &N);

private:
  std::string scratch(const Node &N, const std::string &Name,
                      const std::string &Alias);
  std::string literal(const Node &N);
  std::string declareStorage(const Node &N, const std::string &Name);
  /// What follows a type to initialise it as \p Value does: `(1, 2)`, `{1, 2}`.
  std::string arguments(const clang::Expr *Value);
  std::string typeOf(const Node &N);

  Signature &Passed;
  /// The lambda that makes each object whose type has no name.
  llvm::DenseMap<const clang::VarDecl *, std::string> Makers;
};

} // namespace acc2cuda

#endif
