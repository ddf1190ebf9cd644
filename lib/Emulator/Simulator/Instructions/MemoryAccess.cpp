// Loads and stores, and the instructions that make and test addresses.

#include "Instructions.h"

#include <cstring>

namespace acc2cuda::simulator {

bool takeOrdering(Decoder &D) {
  const std::optional<unsigned> Order = D.anyOf(
      {"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
  D.anyOf({"cta", "cluster", "gpu", "sys"});
  return Order.value_or(0) != 0;
}

namespace {

using enum Type;

template <class T> void loadLanes(Warp &W, const Step &S, Mask Lanes) {
  PerLane<char *> From;
  locate(W, S, Lanes, Use::Read, From);
  W.Polls += S.Memory.Polls;
  for (unsigned Part = 0; Part < S.Memory.Bytes / sizeof(T); ++Part) {
    Word *To = W.row(S.Slots[Part]);
    forLanes(Lanes, [&](unsigned Lane) {
      T Value;
      std::memcpy(&Value, From[Lane] + Part * sizeof(T), sizeof(T));
      To[Lane] = toWord(Value);
    });
  }
}

/// For an address that all lanes share, such as a kernel's parameter has.
template <class T> void loadOnce(Warp &W, const Step &S, Mask Lanes) {
  const unsigned First = firstLane(Lanes);
  loadLanes<T>(W, S, laneBit(First));
  for (unsigned Part = 0; Part < S.Memory.Bytes / sizeof(T); ++Part) {
    Word *To = W.row(S.Slots[Part]);
    const Word Value = To[First];
    forLanes(Lanes, [&](unsigned Lane) { To[Lane] = Value; });
  }
}

template <class T> void storeLanes(Warp &W, const Step &S, Mask Lanes) {
  PerLane<char *> To;
  locate(W, S, Lanes, Use::Write, To);
  for (unsigned Part = 0; Part < S.Memory.Bytes / sizeof(T); ++Part) {
    const Word *From = W.row(S.Slots[Part]);
    forLanes(Lanes, [&](unsigned Lane) {
      const auto Value = T(From[Lane]);
      std::memcpy(To[Lane] + Part * sizeof(T), &Value, sizeof(T));
    });
  }
}

/// Takes the hints for caches. Returns how many operands they add.
unsigned takeHints(Decoder &D) {
  D.anyOf({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  D.anyOf({"L1::evict_normal", "L1::evict_unchanged", "L1::evict_first",
           "L1::evict_last", "L1::no_allocate"});
  D.anyOf({"L2::evict_normal", "L2::evict_first", "L2::evict_last"});
  D.anyOf({"L2::64B", "L2::128B", "L2::256B"});
  return D.has("L2::cache_hint");
}

/// Only a signed number is extended by its sign.
Type movedAs(Decoder &D, Type T) {
  if (T == Pred)
    D.failUnknown();
  const unsigned Bytes = ptx::bytesOf(T);
  return ptx::isSigned(T) ? T
         : Bytes == 1     ? B8
         : Bytes == 2     ? B16
         : Bytes == 4     ? B32
                          : B64;
}

template <class Visit> void withMoved(Decoder &D, Type T, Visit With) {
  D.withType<B8, B16, B32, B64, S8, S16, S32, S64>(movedAs(D, T), With);
}

void load(Decoder &D) {
  const bool Polls = takeOrdering(D) || D.anyOf({"cv", "cg"});
  D.has("nc");
  D.expectOperands(2 + takeHints(D));
  const Space In = D.space();
  const unsigned Length = D.vectorLength();
  const Type Given = D.type();
  Access From = D.address(1, In, Length * ptx::bytesOf(Given));
  From.Polls = Polls;
  const bool IsUniform = From.Base.IsConstant &&
                         (From.In == Space::Param || From.In == Space::Const);
  withMoved(D, Given, [&]<class T>() {
    D.add(IsUniform ? loadOnce<T> : loadLanes<T>, D.targets(0, Given, Length))
        .Memory = From;
  });
}

void store(Decoder &D) {
  takeOrdering(D);
  D.expectOperands(2 + takeHints(D));
  const Space In = D.space();
  const unsigned Length = D.vectorLength();
  const Type Given = D.type();
  const Access To = D.address(0, In, Length * ptx::bytesOf(Given));
  withMoved(D, Given, [&]<class T>() {
    D.add(storeLanes<std::make_unsigned_t<T>>, D.sources(1, Given, Length))
        .Memory = To;
  });
}

void prefetch(Decoder &D) {
  D.space();
  D.oneOf({"L1", "L2", "L2::evict_last", "L2::evict_normal"});
  D.expectOperands(1);
  addNothing(D);
}

Space takeSpace(Decoder &D) {
  const Space In = D.space();
  if (In == Space::Generic)
    D.failUnknown();
  return In;
}

template <int Sign> void shiftAddress(Warp &W, const Step &S, Mask Lanes) {
  Word *To = W.row(S.Slots[0]);
  const Word *From = W.row(S.Slots[1]);
  forLanes(Lanes, [&](unsigned Lane) {
    To[Lane] = From[Lane] + Sign * W.windowOf(Space(S.Option), Lane);
  });
}

void convertAddress(Decoder &D) {
  const bool FromGeneric = D.has("to");
  Space In = takeSpace(D);
  if (In == Space::Param && !D.F.Syntax->IsKernel)
    In = Space::Local;
  D.oneOf({"u64"});
  D.expectOperands(2);
  const Slot To = D.target(0, U64), From = D.source(1, U64);
  if (In == Space::Global || In == Space::Const)
    return D.copy(To, From);
  D.add(FromGeneric ? shiftAddress<-1> : shiftAddress<1>, {To, From}).Option =
      unsigned(In);
}

void testSpace(Decoder &D) {
  D.expectOperands(2);
  const auto Test = [](Warp &W, const Step &S, Mask Lanes) {
    forLanes(Lanes, [&](unsigned Lane) {
      const Word Address = W.row(S.Slots[1])[Lane];
      Space In = spaceOf(Address);
      if (In == Space::Global && Space(S.Option) <= Space::Const)
        if (const emulator::Region *R = W.Of.What.Space->find(Address);
            R && R->Kind == emulator::RegionKind::Constant)
          In = Space::Const;
      // On a GPU the kernel's parameters lie in global memory's window.
      W.row(S.Slots[0])[Lane] =
          In == Space(S.Option) ||
          (In == Space::Param && Space(S.Option) == Space::Global);
    });
  };
  const Space In = takeSpace(D);
  D.add(Test, {D.target(0, Pred), D.source(1, U64)}).Option = unsigned(In);
}

void allocateOnStack(Decoder &D) {
  D.oneOf({"u64"});
  const Word Alignment = D.operandCount() > 2 ? D.operand(2).Bits : 8;
  if (D.operandCount() > 3 || !std::has_single_bit(Alignment) ||
      Alignment >> 23)
    D.fail("its alignment is wrong");
  const auto Allocate = [](Warp &W, const Step &S, Mask Lanes) {
    forLanes(Lanes, [&](unsigned Lane) {
      // More than this is over every limit.
      const Word Bytes =
          std::min(W.row(S.Slots[1])[Lane], 2 * gpu::MostLocalBytes);
      W.row(S.Slots[0])[Lane] = W.push(Lane, Bytes, S.Option);
      W.checkStackLimit(Lane, "a variable-length array");
    });
  };
  D.add(Allocate, {D.target(0, U64), D.source(1, U64)}).Option = Alignment;
}

void saveStack(Decoder &D) {
  D.oneOf({"u64"});
  D.expectOperands(1);
  const auto Save = [](Warp &W, const Step &S, Mask Lanes) {
    forLanes(Lanes, [&](unsigned Lane) {
      W.row(S.Slots[0])[Lane] = W.Stacks[Lane].Top;
    });
  };
  D.add(Save, {D.target(0, U64)});
}

void restoreStack(Decoder &D) {
  D.oneOf({"u64"});
  D.expectOperands(1);
  const auto Restore = [](Warp &W, const Step &S, Mask Lanes) {
    forLanes(Lanes, [&](unsigned Lane) {
      const Word Saved = W.row(S.Slots[0])[Lane];
      if (Saved > W.Stacks[Lane].Top)
        W.fail(Lane, "the stack is restored to where it never was");
      W.Stacks[Lane].Top = Saved;
    });
  };
  D.add(Restore, {D.source(0, U64)});
}

} // namespace

Opcodes memoryOpcodes() {
  static constexpr Opcodes::value_type All[] = {{"ld", load},
                                                {"ldu", load},
                                                {"st", store},
                                                {"prefetch", prefetch},
                                                {"prefetchu", prefetch},
                                                {"cvta", convertAddress},
                                                {"isspacep", testSpace},
                                                {"alloca", allocateOnStack},
                                                {"stacksave", saveStack},
                                                {"stackrestore", restoreStack}};
  return All;
}

} // namespace acc2cuda::simulator
