// How the emulator words what it finds.

#ifndef ACC2CUDA_LIB_EMULATOR_REPORT_H
#define ACC2CUDA_LIB_EMULATOR_REPORT_H

#include "acc2cuda/Emulator/Program.h"
#include "acc2cuda/Runtime/DriverTable.h"

#include <string>

namespace acc2cuda::emulator {

using cuda::Result;

/// Prints why the driver refuses a call, which a real one leaves unsaid.
Result refuse(Result Error, const std::string &Why);
/// Ends the program: the emulator itself cannot go on.
[[noreturn]] void giveUp(const std::string &Why);
/// Prints an error at the user's line.
void reportAt(const std::string &Where, const std::string &Message);
void reportFault(const std::string &Where, const std::string &Message,
                 const std::string &Kernel, Dim3 Block, Dim3 Thread);
/// `emulator` or `simulator`: what messages call the device.
extern const char *DeviceName;

/// `1 byte`, `8 bytes`.
std::string bytes(std::uint64_t Count);
std::string hex(std::uintptr_t Address);
/// `(3,0,0)`.
std::string coordinates(Dim3 Index);
/// `file.c:12`.
std::string location(const Program &Code, const Site &At);
/// `read`, `write`, `atomic update`.
std::string accessName(const Site &At);
std::string stackOverflow(const std::string &Cause, std::uint64_t Limit);
/// How an access misses an object: `is 4 bytes past the end of `.
std::string describeMiss(std::uintptr_t Address, std::uintptr_t Object,
                         std::uint64_t ObjectBytes);

} // namespace acc2cuda::emulator

#endif
