#ifndef ACC2CUDA_TEST_UNIT_FRONTEND_PARSE_H
#define ACC2CUDA_TEST_UNIT_FRONTEND_PARSE_H

#include "acc2cuda/Analysis/Extent.h"

namespace acc2cuda::test {

enum class Language { C, Cxx };

/// Returns the diagnostics for \p Source, one a line, followed by what
/// \p Describe says of the unit if there was no error.
std::string parse(llvm::StringRef Source, Language In,
                  const std::function<std::string(const Unit &)> &Describe,
                  const TranslateOptions &Options = {});

std::string print(const Unit &U, const clang::Stmt *S);
std::string print(const Unit &U, const Symbolic &S);

/// The last function of the unit, which must have a body.
const clang::FunctionDecl *lastFunction(const Unit &U);

} // namespace acc2cuda::test

#endif
