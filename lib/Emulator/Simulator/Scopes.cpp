#include "Scopes.h"
#include "Addresses.h"
#include "acc2cuda/Runtime/RoundUp.h"

#include <charconv>

namespace acc2cuda::simulator {

/// Well beyond what a GPU takes, which the launch says in better words.
constexpr Word MostFrameBytes = 1 << 30;

static Word place(Word &End, const ptx::Variable &V) {
  const Word Offset = roundUp(End, V.Alignment);
  End = Offset + V.bytes();
  if (End > MostFrameBytes)
    throw ptx::Error{"a function's variables are too large", V.Line};
  return Offset;
}

Scopes::Scopes(Program &Whole, Function &F) : Whole(Whole), F(F) {
  F.SlotCount = FrameBase.Index + 1;
  const bool IsKernel = F.Syntax->IsKernel;
  Word ArgumentsEnd = 0;
  const auto Add = [&](const ptx::Variable &V, std::vector<FramePart> &Parts) {
    if (V.In != Space::Param)
      throw ptx::Error{"the simulator knows only .param parameters", V.Line};
    const Word Offset =
        IsKernel ? place(ArgumentsEnd, V) : addToFrame(ParamEnd, V);
    Parts.push_back({Offset, V.bytes()});
    Open[0].Variables[V.Name] = {IsKernel ? Space::Param : Space::Local,
                                 IsKernel ? Whole.constant(0) : FrameBase,
                                 Offset, &V};
  };
  for (const ptx::Variable &V : F.Syntax->Parameters)
    Add(V, F.Parameters);
  for (const ptx::Variable &V : F.Syntax->Results)
    Add(V, F.Results);
  // `.local` variables come last, so that an overrun leaves the frame.
  F.FrameBytes = bytesOfCalls();
}

Word Scopes::addToFrame(Word &End, const ptx::Variable &V) {
  F.FrameAlignment = std::max(F.FrameAlignment, V.Alignment);
  return place(End, V);
}

Word Scopes::bytesOfCalls() const {
  Word Most = ParamEnd;
  std::vector<Word> Ends{ParamEnd};
  for (const ptx::Statement &S : F.Syntax->Body) {
    if (std::holds_alternative<ptx::ScopeStart>(S)) {
      Ends.push_back(Ends.back());
    } else if (std::holds_alternative<ptx::ScopeEnd>(S)) {
      Ends.pop_back();
    } else if (const auto *V = std::get_if<ptx::Variable>(&S);
               V && V->In == Space::Param) {
      place(Ends.back(), *V);
      Most = std::max(Most, Ends.back());
    }
  }
  return Most;
}

void Scopes::open(std::size_t Start) {
  Scope &New = Open.emplace_front();
  New.ParamEndBefore = ParamEnd;
  const std::vector<ptx::Statement> &Body = F.Syntax->Body;
  for (std::size_t I = Start + 1, Depth = 1; Depth > 0; ++I) {
    Depth += std::holds_alternative<ptx::ScopeStart>(Body[I]);
    Depth -= std::holds_alternative<ptx::ScopeEnd>(Body[I]);
    if (const auto *L = std::get_if<ptx::Label>(&Body[I]);
        L && Depth == 1 && !New.Labels.emplace(L->Name, I).second)
      throw ptx::Error{"'" + std::string(L->Name) + "' is defined twice",
                       L->Line};
  }
}

void Scopes::close() {
  ParamEnd = Open.front().ParamEndBefore;
  Open.pop_front();
}

Location Scopes::locateShared(const ptx::Variable &V) {
  const unsigned Index = Whole.numberShared(V);
  F.SharedVariables.insert(Index);
  return {Space::Shared, Whole.constant(0), sharedAddressOf(Index), &V};
}

void Scopes::declare(const ptx::Variable &V) {
  Scope &Inner = Open.front();
  if (!V.Values.empty() || (V.In == Space::Register ? V.Count != 1 : !!V.Range))
    throw ptx::Error{"the simulator does not know this declaration", V.Line};
  if (V.In == Space::Register) {
    (V.Range ? Inner.Ranges : Inner.Registers)[V.Name] = &V;
  } else if (V.In == Space::Param) {
    Inner.Variables[V.Name] = {Space::Local, FrameBase, addToFrame(ParamEnd, V),
                               &V};
  } else if (V.In == Space::Local) {
    Inner.Variables[V.Name] = {Space::Local, FrameBase,
                               addToFrame(F.FrameBytes, V), &V};
    F.LocalBytes += V.bytes();
  } else if (V.In == Space::Shared) {
    Inner.Variables[V.Name] = locateShared(V);
  } else {
    throw ptx::Error{"this variable belongs outside functions", V.Line};
  }
}

std::optional<Register> Scopes::findRegister(std::string_view Name) {
  const std::size_t Digits = Name.find_last_not_of("0123456789") + 1;
  Word Number = ~Word();
  std::from_chars(Name.begin() + Digits, Name.end(), Number);
  for (Scope &S : Open) {
    if (const auto Known = S.Used.find(Name); Known != S.Used.end())
      return Known->second;
    auto Found = S.Registers.find(Name);
    if (Found == S.Registers.end()) {
      Found = S.Ranges.find(Name.substr(0, Digits));
      if (Found == S.Ranges.end() || Number >= Found->second->Range)
        continue;
    }
    const Register New{newSlot(), Found->second->Element};
    if (New.Of == Type::B128)
      newSlot();
    return S.Used[Name] = New;
  }
  return std::nullopt;
}

std::optional<Location> Scopes::findVariable(std::string_view Name) {
  for (const Scope &S : Open)
    if (const auto Found = S.Variables.find(Name); Found != S.Variables.end())
      return Found->second;
  const auto Found = F.From->Names.find(Name);
  if (Found == F.From->Names.end() || !Found->second->Data)
    return std::nullopt;
  const Symbol &Outer = *Found->second;
  if (Outer.Data->In == Space::Shared)
    return locateShared(*Outer.Data);
  if (!Outer.Address)
    return std::nullopt;
  return Location{Outer.Data->In, Whole.constant(0), Outer.Address, Outer.Data};
}

Function *Scopes::findFunction(std::string_view Name) const {
  const auto Found = F.From->Names.find(Name);
  return Found == F.From->Names.end() ? nullptr : Found->second->Code;
}

std::optional<std::size_t> Scopes::findLabel(std::string_view Name) const {
  for (const Scope &S : Open)
    if (const auto Found = S.Labels.find(Name); Found != S.Labels.end())
      return Found->second;
  return std::nullopt;
}

} // namespace acc2cuda::simulator
