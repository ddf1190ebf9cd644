// The user's text as host code.

#ifndef ACC2CUDA_EMIT_TEXT_HOSTSOURCE_H
#define ACC2CUDA_EMIT_TEXT_HOSTSOURCE_H

#include "acc2cuda/Emit/Text/Edits.h"
#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

/// An expression, statement or clause argument on one line, without comments
/// or directives and with macros expanded, so that it can stand anywhere in
/// its function.
std::string hostText(const Unit &U, const clang::Stmt *S,
                     const Edits &Changes = {});

/// \p Name, with underscores added until the program has no such word.
std::string unwrittenName(const Unit &U, std::string Name);

/// The plain name by which a launch's code knows \p V.
std::string hostName(const Unit &U, const clang::VarDecl *V);
/// `args_0`, for both sides.
std::string elementName(const Unit &U, llvm::StringRef Pack, unsigned Position);
/// Where \p V stands in its parameter pack, if it comes from one.
std::optional<unsigned> positionInPack(const clang::VarDecl *V);
/// The address of \p Object, whose class may overload `&`.
std::string hostAddress(clang::QualType Type, llvm::StringRef Object);

/// The name of \p V at file scope.
std::string qualifiedName(const Unit &U, const clang::VarDecl *V);

/// Where \p D names a variable in a way that hostName() does not: through a
/// qualifier or a using-directive of its own, or by a name that is ambiguous.
std::vector<const clang::DeclRefExpr *> usesByOtherNames(const Unit &U,
                                                         const Directive &D);

/// Declares the plain names of those variables.
std::string hostAliases(const Unit &U, const Directive &Construct);

/// The same tokens as the user spelled them, for messages and comments.
std::string spelledText(const Unit &U, const clang::Stmt *S);

/// The main file with \p Changes applied and every OpenACC directive turned
/// into a comment. Headers that change are written in place of their
/// `#include`. Every token of the user's keeps its file name and line, and its
/// column where no macro is expanded, whatever lines the edits add.
std::string rewriteHostFile(const Unit &U, const Edits &Changes,
                            llvm::StringRef Prologue, llvm::StringRef Epilogue);

/// \p Text as a string literal of C and C++.
std::string quoted(llvm::StringRef Text);

/// \p Text as one `//` comment that ends its line, whatever it holds.
std::string comment(llvm::StringRef Text);

} // namespace acc2cuda

#endif
