#include "SystemCalls.h"
#include "Block.h"
#include "Printf.h"

#include <algorithm>
#include <cstdio>

namespace acc2cuda::simulator {

using Arguments = const std::array<Word, 5> &;

static emulator::DeviceReader readerOf(Warp &W, unsigned Lane) {
  return [&W, Lane](std::uintptr_t Address, std::uint64_t Bytes) {
    return locateRead(W, Lane, Address, Bytes);
  };
}

static std::uint64_t threadNumber(const Warp &W, unsigned Lane) {
  return W.In.Number * W.Of.BlockThreads + W.rankOf(Lane);
}

static Word print(Warp &W, unsigned Lane, Arguments Given) {
  const emulator::Formatted Output =
      emulator::format(readerOf(W, Lane), Given[0], Given[1]);
  if (!Output.Mistake.empty())
    W.fail(Lane, Output.Mistake, Result::LaunchFailed);
  std::fwrite(Output.Text.data(), 1, Output.Text.size(), stdout);
  return Output.ArgumentCount;
}

static Word allocate(Warp &W, unsigned Lane, Arguments Given) {
  const Word Address = W.Of.Heap.allocate(threadNumber(W, Lane), Given[0]);
  W.Polls += !Address;
  return Address;
}

static Word release(Warp &W, unsigned Lane, Arguments Given) {
  if (!W.Of.Heap.release(threadNumber(W, Lane), Given[0]))
    W.fail(Lane, emulator::DeviceHeap::badRelease(Given[0]));
  W.Of.forgetObjects();
  return 0;
}

static Word failAssertion(Warp &W, unsigned Lane, Arguments Given) {
  W.fail(Lane,
         "assertion '" + emulator::readString(readerOf(W, Lane), Given[0]) +
             "' failed",
         Result::Assert);
}

SystemCall systemCall(const ptx::Function &Declared) {
  static constexpr struct {
    std::string_view Name;
    std::size_t Parameters;
    SystemCall Run;
  } Known[] = {{"vprintf", 2, print},
               {"malloc", 1, allocate},
               {"free", 1, release},
               {"__assertfail", 5, failAssertion}};
  const auto FitsWord = [](const ptx::Variable &V) {
    return V.bytes() <= sizeof(Word);
  };
  for (const auto &[Name, Parameters, Run] : Known)
    if (Declared.Name == Name && Declared.Parameters.size() == Parameters &&
        std::ranges::all_of(Declared.Parameters, FitsWord) &&
        std::ranges::all_of(Declared.Results, FitsWord))
      return Run;
  return nullptr;
}

} // namespace acc2cuda::simulator
