#ifndef ACC2CUDA_PLAN_WARNINGS_H
#define ACC2CUDA_PLAN_WARNINGS_H

#include "acc2cuda/Plan/Plan.h"

namespace acc2cuda {

/// A warning that `-Werror` leaves one: the program may be right as it is.
void warnWithoutFailing(const Unit &U, clang::SourceLocation Where,
                        const llvm::Twine &Message);

/// Of each loop that runs on the host, on one thread or on one block, although
/// a directive asks for more.
void warnOfSlowLoops(const Unit &U, const Plan &Decided);

/// Of each variable from outside a region that all threads of a loop write.
void warnOfRaces(const Unit &U, const Plan &Decided);

/// Of each pointer that a region sets and the host then cannot use.
void warnOfStoredPointers(const Unit &U, const Plan &Decided);

} // namespace acc2cuda

#endif
