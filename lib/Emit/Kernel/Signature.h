// A kernel's parameters. Each is written together with the host call that
// passes it, so the two lists cannot drift apart.

#ifndef ACC2CUDA_LIB_EMIT_KERNEL_SIGNATURE_H
#define ACC2CUDA_LIB_EMIT_KERNEL_SIGNATURE_H

#include "Printer.h"

namespace acc2cuda {

class Signature : Printer {
public:
  explicit Signature(const Printer &Out) : Printer(Out) {}

  void addParameter(const std::string &Name, std::string Declaration,
                    std::string Argument);
  void addVariable(const Parameter &Passed);
  /// A literal, or else a parameter that holds what the host computes.
  std::string fromHost(llvm::StringRef Wanted, clang::SourceLocation Where,
                       llvm::StringRef Type, const std::string &HostValue);
  std::string addScratch(llvm::StringRef Wanted, clang::SourceLocation Where,
                         clang::QualType Element, Team Owner,
                         const std::string &HostElements);
  /// Declares \p Name as a view of the scalars at \p Data, with \p V's extents.
  std::string declareView(const clang::VarDecl *V, const std::string &Name,
                          const std::string &Data);
  std::vector<std::string> hostExtents(const clang::VarDecl *V) const;
  std::string sectionStart(const Bound &Section, llvm::StringRef Owner);
  std::string sectionLength(const Bound &Section, llvm::StringRef Owner,
                            llvm::StringRef HostBase);

  WrittenKernel Result;
  std::vector<std::string> Parameters;
  /// Declares the variables that are made from parameters.
  std::string Prologue;
  /// What holds the value from outside, for each variable that has a copy.
  llvm::DenseMap<const clang::VarDecl *, std::string> Initials;

private:
  llvm::StringMap<std::string> HostValues;
};

} // namespace acc2cuda

#endif
