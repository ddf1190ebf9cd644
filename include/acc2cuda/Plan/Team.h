// The groups of threads that run code together, and the data that they own.

#ifndef ACC2CUDA_PLAN_TEAM_H
#define ACC2CUDA_PLAN_TEAM_H

#include "acc2cuda/Frontend/Directive.h"

namespace acc2cuda {

/// Vector is what calls a routine: a block, or one row if it has several.
enum class Team { Thread, Warp, Block, Vector };

enum class Storage {
  /// A plain local. In a team's code, each thread holds the same value.
  Thread,
  Shared,
  /// Global memory that the launch brings: too much for the others.
  Scratch
};

/// Where a variable, or a section behind a pointer, is kept for its owner.
struct Home {
  Storage Where = Storage::Thread;
  Team Owner = Team::Thread;
};

struct Private {
  const clang::VarDecl *Var;
  /// Set if what is private is a section behind a pointer.
  const Bound *Section = nullptr;
  Home At;
  /// Starts with the value that the variable has outside.
  bool First = false;
};

} // namespace acc2cuda

#endif
