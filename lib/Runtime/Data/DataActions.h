// What data clauses do (OpenACC 2.7). A directive acts on all its clauses at
// once, so their order does not matter and they may name the same memory.

#ifndef ACC2CUDA_RUNTIME_DATA_DATAACTIONS_H
#define ACC2CUDA_RUNTIME_DATA_DATAACTIONS_H

#include "Clauses.h"
#include "Device/Work.h"

namespace acc2cuda::runtime {

/// Which reference counter a directive changes.
enum class Lifetime : unsigned char { Structured, Dynamic };

void enterData(Work &W, Clauses &Data, Lifetime Kind);
/// Undoes a structured enterData.
void leaveData(Work &W, Clauses &Data);
void exitData(Work &W, Clauses &Data);
void updateData(Work &W, const Clauses &Data);

/// An error unless all of `Host` is in one mapping.
Mapping &requirePresent(Work &W, const char *Name, HostRange Host);
Mapping &addMapping(Work &W, Mapping New);
void removeMapping(Work &W, Mapping &Old);

} // namespace acc2cuda::runtime

#endif
