// Every load and store of a piece of code, with its address as a path from a
// variable: `m.rows[i][j].x` is m, .rows, *, [i], *, [j], .x.

#ifndef ACC2CUDA_LIB_ANALYSIS_ACCESSES_H
#define ACC2CUDA_LIB_ANALYSIS_ACCESSES_H

#include "Facts.h"
#include "acc2cuda/Analysis/Dependence.h"

namespace acc2cuda {

struct Step {
  enum class Kind { Index, Member, Follow };
  Kind What;
  Polynomial Index;
  const clang::FieldDecl *Member = nullptr;
  /// The pointer that is followed is the only way to its target: it is
  /// `restrict`, or the storage of a `std::vector`.
  bool Exclusive = false;

  auto operator<=>(const Step &) const = default;
};

struct Root {
  /// Lost is a pointer whose value was not followed; it may point anywhere.
  enum class Kind { Variable, This, Temporary, Lost };
  Kind What;
  const clang::VarDecl *Variable = nullptr;
  /// For a variable, other than 0 if this is a private copy of it.
  unsigned Number = 0;
  /// It is another object or pointer in each iteration.
  bool Varies = false;

  auto operator<=>(const Root &) const = default;
};

struct Place {
  Root Start;
  std::vector<Step> Path;
  /// Somewhere inside what Path names, as after a cast or in a union.
  bool Blurred = false;
  /// The pointer or array that was indexed, if the host can evaluate it.
  const clang::Expr *Name = nullptr;
  /// Likewise, the `std::vector` or `std::span`.
  const clang::Expr *Container = nullptr;

  /// The number of steps up to and including the last Follow.
  size_t baseLength() const;
  /// The pointer that the last Follow reads.
  Place pointer() const;
  bool varies() const;
  bool startsWith(const Place &Prefix) const;
  /// The type that each step is applied to, and last that of the place itself;
  /// null where it is not known.
  std::vector<clang::QualType> types() const;
  auto key() const { return std::tie(Start, Path, Blurred); }
  bool operator==(const Place &Other) const { return key() == Other.key(); }
  bool operator<(const Place &Other) const { return key() < Other.key(); }
};

/// What the loops and conditions around an access say.
struct Surroundings {
  /// Each is `>= 0`.
  std::vector<Polynomial> Given;
  Facts Known;
  /// The access may be skipped even though all of Given holds.
  bool Conditional = false;
  /// What holds throughout the body of the innermost counted loop.
  std::shared_ptr<Surroundings> OfLoop;
};

struct MemoryAccess {
  Place Where;
  clang::QualType Type;
  const clang::Expr *Source = nullptr;
  /// Source, or the call in the traced code that leads to it.
  const clang::Expr *Site = nullptr;
  std::shared_ptr<Surroundings> Around;
  bool Writes = false;
  /// The analysis took the value read for one that the loop never changes.
  bool Trusted = false;
  /// The write that this variable would get, had the loop no copy of it.
  const clang::VarDecl *Privatised = nullptr;
  /// Set if the access happens only while a reduction by `&&` or `||` is still
  /// undecided, which threads cannot know: what holds at that statement.
  const Surroundings *Speculated = nullptr;
  /// Part of an atomic addition, whose order does not matter.
  bool Commutes = false;
};

/// `Goal >= 0` must hold for a loop's counter not to wrap around.
struct Proviso {
  Polynomial Goal;
  std::shared_ptr<Surroundings> Around;
  const clang::Stmt *Loop;
};

struct AccessList {
  SymbolTable Symbols;
  /// Without those to an iteration's own memory.
  std::vector<MemoryAccess> All;
  /// Two iterations' values of Counter differ by Gap or more.
  Symbol Counter = 0;
  Polynomial Gap = 1;
  /// How far the index moves when Counter grows by one.
  int64_t IndexStep = 1;
  std::vector<Proviso> Provisos;
  /// For a trace of code: positions in All, by where their address starts.
  std::map<Root, std::vector<size_t>> ByRoot;
  bool LosesPointer = false;
  /// The values of the integers in variables and memory that do not change.
  std::map<Place, Symbol> Fixtures;
  /// The first statement with effects that cannot be listed, and why.
  const clang::Stmt *Obstacle = nullptr;
  std::string ObstacleText;
  /// The code may store a pointer to memory, or change a variable unseen.
  bool Disturbs = false;
};

/// The accesses of \p Loop, with what \p Code, which holds it, tells about
/// them.
std::unique_ptr<AccessList> accessesOfLoop(const Unit &U, const LoopForm &Loop,
                                           const clang::Stmt *Code,
                                           const LoopSetting &Setting);
/// Those to an iteration's own memory too. The answer lives as long as \p U.
AccessList &allAccessesOfLoop(const Unit &U, const LoopForm &Loop);

/// All accesses of \p Code. The answer lives as long as \p U.
AccessList &accessesOfCode(const Unit &U, const clang::Stmt *Code);

/// The element that \p Base points to when \p Code starts.
Place firstElementOf(const Unit &U, const clang::Stmt *Code,
                     const clang::Expr *Base);

} // namespace acc2cuda

#endif
