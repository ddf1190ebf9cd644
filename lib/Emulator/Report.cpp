#include "Report.h"

#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace acc2cuda::emulator {

const char *DeviceName = "emulator";

Result refuse(Result Error, const std::string &Why) {
  std::fflush(stdout);
  std::fprintf(stderr, "acc2cuda %s: %s\n", DeviceName, Why.c_str());
  return Error;
}

void giveUp(const std::string &Why) {
  refuse(Result::LaunchFailed, Why);
  // Exit handlers would call the driver, whose lock this thread holds.
  std::_Exit(EXIT_FAILURE);
}

void reportAt(const std::string &Where, const std::string &Message) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s: error: %s\n", Where.c_str(), Message.c_str());
}

void reportFault(const std::string &Where, const std::string &Message,
                 const std::string &Kernel, Dim3 Block, Dim3 Thread) {
  reportAt(Where, Message + "\n  in kernel " + Kernel + ", block " +
                      coordinates(Block) + ", thread " + coordinates(Thread));
}

std::string bytes(std::uint64_t Count) {
  return std::to_string(Count) + (Count == 1 ? " byte" : " bytes");
}

std::string hex(std::uintptr_t Address) {
  std::array<char, 20> Text{};
  std::snprintf(Text.data(), Text.size(), "0x%" PRIxPTR, Address);
  return Text.data();
}

std::string coordinates(Dim3 Index) {
  return "(" + std::to_string(Index.X) + "," + std::to_string(Index.Y) + "," +
         std::to_string(Index.Z) + ")";
}

std::string location(const Program &Code, const Site &At) {
  return std::string(Code.Files + At.File) + ":" + std::to_string(At.Line);
}

std::string accessName(const Site &At) {
  const std::string Manner = At.Flags & Atomic ? "atomic " : "";
  if (!(At.Flags & Writes))
    return Manner + "read";
  return Manner + (At.Flags & Reads ? "update" : "write");
}

std::string stackOverflow(const std::string &Cause, std::uint64_t Limit) {
  return Cause + " overflows the thread's stack of " + bytes(Limit) +
         "; NV_ACC_CUDA_STACKSIZE sets a larger one";
}

std::string describeMiss(std::uintptr_t Address, std::uintptr_t Object,
                         std::uint64_t ObjectBytes) {
  if (Address < Object)
    return "is " + bytes(Object - Address) + " before the start of ";
  return "at offset " + std::to_string(Address - Object) +
         (Address - Object < ObjectBytes ? " runs" : " is") +
         " past the end of ";
}

} // namespace acc2cuda::emulator
