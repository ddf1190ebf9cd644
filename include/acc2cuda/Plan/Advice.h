// -Minfo=perf: what the plan shows to be slow. Advice that needs the finished
// code comes from lib/Inspect.

#ifndef ACC2CUDA_PLAN_ADVICE_H
#define ACC2CUDA_PLAN_ADVICE_H

#include "acc2cuda/Plan/Plan.h"

namespace acc2cuda {

/// On accesses that are not coalesced, and transfers inside host loops.
std::vector<Remark> adviseOn(const Unit &U, const Plan &Decided);

} // namespace acc2cuda

#endif
