// `atom` and `red`. The lanes of a warp take their turns in order.

#include "Instructions.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace acc2cuda::simulator {
namespace {

using enum Type;
using Bits128 = unsigned __int128;

/// The slots of a step are those of the result and two operands. Each has two,
/// of which only a b128 uses the second.
constexpr unsigned ResultSlot = 0, FirstSlot = 2, SecondSlot = 4;

template <class T>
T read(Warp &W, const Step &S, unsigned Index, unsigned Lane) {
  const Word Low = W.row(S.Slots[Index])[Lane];
  if constexpr (std::is_same_v<T, Bits128>)
    return Bits128(W.row(S.Slots[Index + 1])[Lane]) << 64 | Low;
  else
    return fromWord<T>(Low);
}

template <class T, class Operation>
void updateLanes(Warp &W, const Step &S, Mask Lanes) {
  PerLane<char *> At;
  locate(W, S, Lanes, Use::Update, At);
  bool Changed = false;
  forLanes(Lanes, [&](unsigned Lane) {
    std::array<Word, 2> Bits{};
    std::memcpy(Bits.data(), At[Lane], sizeof(T));
    T Old = read<T>(W, S, FirstSlot, Lane);
    std::memcpy(static_cast<void *>(&Old), Bits.data(), sizeof(T));
    const T New = Operation()(Old, read<T>(W, S, FirstSlot, Lane),
                              read<T>(W, S, SecondSlot, Lane));
    Changed |= std::memcmp(Bits.data(), &New, sizeof(T)) != 0;
    std::memcpy(At[Lane], &New, sizeof(T));
    W.row(S.Slots[ResultSlot])[Lane] = Bits[0];
    if constexpr (std::is_same_v<T, Bits128>)
      W.row(S.Slots[ResultSlot + 1])[Lane] = Bits[1];
  });
  W.Polls = Changed ? 0 : W.Polls + 1;
}

template <Type... Allowed, class Operation>
Handler handlerFor(Decoder &D, Type Given, Operation) {
  Handler Run = nullptr;
  D.withType<Allowed...>(Given,
                         [&]<class T>() { Run = updateLanes<T, Operation>; });
  return Run;
}

/// flushed() works on registers, but one operand here is in memory.
float flush(float X) {
  return std::fpclassify(X) == FP_SUBNORMAL ? std::copysign(0.0F, X) : X;
}

template <class T> T addReals(T A, T B) {
  return asResult<T>(Computed<T>(A) + Computed<T>(B));
}

template <class T> struct AddPairs {
  uint32_t operator()(uint32_t A, uint32_t B, uint32_t) const {
    const auto Sum = [&](unsigned Shift) {
      return toWord(addReals(fromWord<T>(A >> Shift), fromWord<T>(B >> Shift)))
             << Shift;
    };
    return Sum(0) | Sum(16);
  }
};

Handler addition(Decoder &D, Type Given, Space In) {
  if (ptx::isReal(Given) && Given != F32 && Given != F64)
    D.oneOf({"noftz"});
  if (Given == F16x2 || Given == BF16x2)
    return Given == F16x2 ? updateLanes<uint32_t, AddPairs<Half>>
                          : updateLanes<uint32_t, AddPairs<BrainFloat>>;
  if (Given == F32 && In != Space::Shared)
    return handlerFor<F32>(D, Given, [](float A, float B, float) {
      return flush(addReals(flush(A), flush(B)));
    });
  if (ptx::isReal(Given))
    return handlerFor<F32, F64, F16, BF16>(
        D, Given, [](auto A, auto B, auto) { return addReals(A, B); });
  return handlerFor<U32, S32, U64, S64>(
      D, Given, []<class T>(T A, T B, T) { return T(Word(A) + Word(B)); });
}

enum Kind {
  Add,
  Min,
  Max,
  And,
  Or,
  Xor,
  Increment,
  Decrement,
  Swap,
  SwapIfEqual
};

Handler handlerOf(Decoder &D, Kind Which, Type Given, Space In) {
  const auto OnNumbers = [&](auto Operation) {
    return handlerFor<U32, S32, U64, S64>(D, Given, Operation);
  };
  const auto OnBits = [&]<class Operation>(Operation Apply) -> Handler {
    return Given == B128 && Which >= Swap
               ? updateLanes<Bits128, Operation>
               : handlerFor<B16, B32, B64>(D, Given, Apply);
  };
  switch (Which) {
  case Add:
    return addition(D, Given, In);
  case Min:
    return OnNumbers([](auto A, auto B, auto) { return std::min(A, B); });
  case Max:
    return OnNumbers([](auto A, auto B, auto) { return std::max(A, B); });
  case And:
    return OnBits([]<class T>(T A, T B, T) { return T(A & B); });
  case Or:
    return OnBits([]<class T>(T A, T B, T) { return T(A | B); });
  case Xor:
    return OnBits([]<class T>(T A, T B, T) { return T(A ^ B); });
  case Increment:
    return handlerFor<U32>(D, Given, [](auto A, auto Last, auto) {
      return A >= Last ? 0 : A + 1;
    });
  case Decrement:
    return handlerFor<U32>(D, Given, [](auto A, auto Last, auto) {
      return A == 0 || A > Last ? Last : A - 1;
    });
  case Swap:
    return OnBits([](auto, auto B, auto) { return B; });
  case SwapIfEqual:
    break;
  }
  return OnBits(
      [](auto A, auto Expected, auto B) { return A == Expected ? B : A; });
}

void atomic(Decoder &D) {
  takeOrdering(D);
  const auto Which = Kind(D.oneOf(
      {"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}));
  const Space In = D.space();
  const Type T = D.type();
  const Handler Run = handlerOf(D, Which, T, In);
  const unsigned AddressAt = D.opcode() == "atom";
  D.expectOperands(AddressAt + (Which == SwapIfEqual ? 3 : 2) +
                   D.has("L2::cache_hint"));
  const std::vector<Slot> Old = AddressAt ? D.targets(0, T, 1)
                                          : std::vector{D.temporary()},
                          First = D.sources(AddressAt + 1, T, 1),
                          Second = Which == SwapIfEqual
                                       ? D.sources(AddressAt + 2, T, 1)
                                       : First;
  Access Memory = D.address(AddressAt, In, ptx::bytesOf(T));
  Memory.MayOverhang = Which == SwapIfEqual && T == B32;
  D.add(Run, {Old.front(), Old.back(), First.front(), First.back(),
              Second.front(), Second.back()})
      .Memory = Memory;
}

} // namespace

Opcodes atomicOpcodes() {
  static constexpr Opcodes::value_type All[] = {{"atom", atomic},
                                                {"red", atomic}};
  return All;
}

} // namespace acc2cuda::simulator
