// The static objects that device code reaches through pointers that their
// initialisers set, as in `int *p = &x;` and `char *names[] = {"a", "b"};`.

#ifndef ACC2CUDA_ANALYSIS_STATICDATA_H
#define ACC2CUDA_ANALYSIS_STATICDATA_H

#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

struct StaticData {
  struct Object {
    /// One of the two: a string, a compound literal or a temporary has no name.
    const clang::VarDecl *Var = nullptr;
    const clang::Expr *Literal = nullptr;
    int64_t Bytes = 0;
    /// Device code names it; a pointer that it follows may lead to it.
    bool IsNamed = false, IsTarget = false;
    bool MayChange = false;
  };
  /// At even distances. Holder and Target are positions in Objects.
  struct Pointers {
    unsigned Holder = 0;
    int64_t Offset = 0, Count = 1, Stride = 0;
    /// Device code may read or write through them.
    bool AreFollowed = false;
    /// For a single one: where its initialiser aims it.
    std::optional<unsigned> Target;
    int64_t TargetOffset = 0;
    /// Of a pointer with a Target.
    clang::QualType Type;
  };

  /// Both are empty unless device code may follow such a pointer.
  std::vector<Object> Objects;
  /// A holder's own address is known before those of its targets.
  std::vector<Pointers> Held;
};

/// The answer is worked out once, and lives as long as \p U.
const StaticData &findStaticData(const Unit &U, const Directive &Construct);
/// For a routine that regions of other files call.
const StaticData &findStaticData(const Unit &U,
                                 const clang::FunctionDecl *Routine);

/// What the initialiser of \p V gives a flexible array member, which `sizeof`
/// leaves out.
int64_t flexibleBytesOf(const clang::VarDecl *V);

} // namespace acc2cuda

#endif
