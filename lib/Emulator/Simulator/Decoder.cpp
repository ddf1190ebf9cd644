#include "Decoder.h"
#include "Instructions/Instructions.h"

#include <algorithm>

namespace acc2cuda::simulator {

using ptx::Operand;

static std::string quoted(std::string_view Name) {
  return "'" + std::string(Name) + "'";
}

/// The load before a compare-and-swap may do as that does.
static void markOverhangingLoads(std::vector<Step> &Steps) {
  const auto AddressOf = [](const Step &S) {
    return std::tuple(std::bit_cast<std::uint32_t>(S.Memory.Base),
                      S.Memory.Offset, S.Memory.Bytes);
  };
  std::set<decltype(AddressOf(Step()))> Swapped;
  for (const Step &S : Steps)
    if (S.Memory.MayOverhang)
      Swapped.insert(AddressOf(S));
  for (Step &S : Steps)
    S.Memory.MayOverhang = Swapped.contains(AddressOf(S));
}

void decode(Program &Whole, Function &F) {
  if (F.Syntax->Body.empty() && !F.System)
    throw ptx::Error{"the program has no PTX for the function " +
                         quoted(plainName(F.Syntax->Name)),
                     F.Syntax->Line};
  Function Draft = F;
  Decoder D(Whole, Draft);
  if (!F.System) {
    D.decodeBody();
    markOverhangingLoads(Draft.Steps);
    layOutForConvergence(Draft);
  }
  Draft.IsDecoded = true;
  Draft.IsAddressTaken = F.IsAddressTaken;
  F = std::move(Draft);
}

void Decoder::decodeBody() {
  const std::vector<ptx::Statement> &Body = F.Syntax->Body;
  std::vector<std::uint32_t> StepOf;
  for (const ptx::Statement &S : Body) {
    StepOf.push_back(F.Steps.size());
    if (const auto *I = std::get_if<ptx::Instruction>(&S))
      decodeInstruction(*I);
    else if (const auto *V = std::get_if<ptx::Variable>(&S))
      Names.declare(*V);
    else if (std::holds_alternative<ptx::ScopeStart>(S))
      Names.open(&S - Body.data());
    else if (std::holds_alternative<ptx::ScopeEnd>(S))
      Names.close();
  }
  F.Steps.push_back({.Does = Flow::Return});
  for (Step &S : F.Steps)
    if (S.Does == Flow::Jump)
      S.Target = StepOf[S.Target];
  for (std::vector<std::uint32_t> &Table : F.Tables)
    for (std::uint32_t &Target : Table)
      Target = StepOf[Target];

  // What sets up the frame comes before the first `.loc`.
  const auto Placed = std::ranges::find_if(F.Steps, &Step::Place);
  for (auto S = F.Steps.begin(); Placed != F.Steps.end() && S != Placed; ++S)
    S->Place = Placed->Place;
}

static Meaning meaningOf(std::string_view Name, bool IsOfReals) {
  static const auto *const Tables = [] {
    auto *New =
        new std::array<std::unordered_map<std::string_view, Meaning>, 2>;
    for (const Opcodes Family :
         {integerOpcodes(), bitOpcodes(), comparisonOpcodes(),
          conversionOpcodes(), moveOpcodes(), memoryOpcodes(), atomicOpcodes(),
          controlOpcodes(), synchronizationOpcodes()})
      (*New)[0].insert(Family.begin(), Family.end());
    (*New)[1].insert(realOpcodes().begin(), realOpcodes().end());
    return New;
  }();
  for (int Table = IsOfReals; Table >= 0; --Table)
    if (const auto Found = (*Tables)[Table].find(Name);
        Found != (*Tables)[Table].end())
      return Found->second;
  return nullptr;
}

void Decoder::decodeInstruction(const ptx::Instruction &I) {
  Now = &I;
  TemporariesInUse = 0;
  Modifiers.clear();
  Opcode = I.Opcode.substr(0, I.Opcode.find('.'));
  bool IsOfReals = false;
  for (std::string_view Rest = I.Opcode.substr(Opcode.size()); !Rest.empty();) {
    Modifiers.push_back(Rest.substr(1, Rest.find('.', 1) - 1));
    Rest.remove_prefix(Modifiers.back().size() + 1);
    IsOfReals |=
        ptx::isReal(ptx::typeNamed(Modifiers.back()).value_or(Type::B8));
  }
  const Meaning Decode = meaningOf(Opcode, IsOfReals);
  if (!Decode)
    failUnknown();
  const std::size_t First = F.Steps.size();
  Decode(*this);
  if (!Modifiers.empty())
    failUnknown();
  if (I.Guard)
    guardSteps(First);
  F.Steps[First].IsCounted = true;
  const unsigned Place = Whole.placeOf(*F.From, I.Source);
  for (Step &S : std::span(F.Steps).subspan(First)) {
    S.Place = Place;
    S.PtxLine = I.Line;
  }
}

void Decoder::guardSteps(std::size_t First) {
  const std::optional<Register> Predicate =
      Names.findRegister(Now->Guard->Name);
  if (!Predicate || Predicate->Of != Type::Pred)
    fail("its guard is no predicate");
  Slot Guard = Predicate->Where;
  // One step might change the predicate before the next has read it.
  if (F.Steps.size() - First > 1) {
    copy(Guard = temporary(), Predicate->Where);
    std::rotate(F.Steps.begin() + First++, F.Steps.end() - 1, F.Steps.end());
  }
  for (Step &S : std::span(F.Steps).subspan(First)) {
    S.IsGuarded = true;
    S.Guard = Guard;
    S.GuardIsNegated = Now->Guard->Negated;
  }
}

void Decoder::fail(const std::string &Why) const {
  throw ptx::Error{"the PTX instruction " + quoted(Now->Opcode) +
                       " is damaged: " + Why,
                   Now->Line, sourceLine()};
}

void Decoder::failUnknown() const {
  throw ptx::Error{"the simulator does not know the PTX instruction " +
                       quoted(Now->Opcode),
                   Now->Line, sourceLine()};
}

std::string Decoder::sourceLine() const {
  const unsigned Place = Whole.placeOf(*F.From, Now->Source);
  return Place ? Whole.Places[Place].str() : "";
}

// Modifiers

bool Decoder::has(std::string_view Modifier) {
  const auto Found = std::ranges::find(Modifiers, Modifier);
  if (Found == Modifiers.end())
    return false;
  Modifiers.erase(Found);
  return true;
}

std::optional<unsigned>
Decoder::anyOf(std::initializer_list<std::string_view> Choices) {
  for (const std::string_view &Choice : Choices)
    if (has(Choice))
      return &Choice - Choices.begin();
  return std::nullopt;
}

unsigned Decoder::oneOf(std::initializer_list<std::string_view> Choices) {
  if (const std::optional<unsigned> Found = anyOf(Choices))
    return *Found;
  failUnknown();
}

Type Decoder::type() {
  for (const std::string_view Modifier : Modifiers)
    if (const std::optional<Type> Found = ptx::typeNamed(Modifier)) {
      has(Modifier);
      return *Found;
    }
  failUnknown();
}

Space Decoder::space() {
  for (const std::string_view Modifier : Modifiers)
    if (const std::optional<Space> Found = ptx::spaceNamed(Modifier);
        Found && Found != Space::Register) {
      has(Modifier);
      return *Found;
    }
  return Space::Generic;
}

unsigned Decoder::vectorLength() {
  const std::optional<unsigned> Log = anyOf({"v2", "v4", "v8"});
  return Log ? 2 << *Log : 1;
}

// Operands

void Decoder::expectOperands(std::size_t Count) const {
  if (operandCount() != Count)
    fail("it takes " + std::to_string(Count) + " operands");
}

const Operand &Decoder::operand(std::size_t Index) const {
  if (Index >= operandCount())
    fail("an operand is missing");
  return Now->Operands[Index];
}

Slot Decoder::checked(const Register &R, const Operand &O, Type T) const {
  if ((R.Of == Type::Pred) != (T == Type::Pred) ||
      ptx::bytesOf(R.Of) < ptx::bytesOf(T) || O.Bits ||
      (O.Negated && T != Type::Pred))
    fail(quoted(O.Name) + " is not of its type");
  return R.Where;
}

Slot Decoder::source(const Operand &O, Type T) {
  if (O.Is >= Operand::Address || (T == Type::B128 && O.Is != Operand::Named))
    fail("an operand is not a value");
  if (O.Is != Operand::Named) {
    const std::optional<Word> Bits = literalAs(T, O.Is, O.Bits);
    if (!Bits)
      fail("a number is not of its type");
    return constant(*Bits);
  }
  if (const std::optional<Register> R = Names.findRegister(O.Name)) {
    const Slot Value = checked(*R, O, T);
    return O.Negated ? evaluate([](bool P) { return !P; }, Value) : Value;
  }
  if (O.Negated || T == Type::B128)
    fail(quoted(O.Name) + " is no register");
  if (const std::optional<Slot> Special = readSpecialRegister(*this, O.Name))
    return *Special;
  return addressOf(O);
}

Slot Decoder::addressOf(const Operand &O) {
  if (Function *Callee = Names.findFunction(O.Name)) {
    Callee->IsAddressTaken = true;
    return constant(Callee->Address);
  }
  const std::optional<Location> V = Names.findVariable(O.Name);
  if (!V)
    fail(quoted(O.Name) + " is not defined, or is a special register that the "
                          "simulator does not know");
  const Slot Offset = constant(V->Offset + O.Bits);
  return V->Base.IsConstant
             ? Offset
             : evaluate([](Word A, Word B) { return A + B; }, V->Base, Offset);
}

Slot Decoder::target(const Operand &O, Type T) {
  if (O.Is == Operand::Named && O.Name == "_" && T != Type::B128)
    return temporary();
  const std::optional<Register> R = O.Is == Operand::Named && !O.Negated
                                        ? Names.findRegister(O.Name)
                                        : std::nullopt;
  if (!R)
    fail("its result goes to no register");
  return checked(*R, O, T);
}

template <class Decode>
std::vector<Slot> Decoder::parts(std::size_t Index, Type T, unsigned Count,
                                 Decode One) {
  const Operand &O = operand(Index);
  const std::span All =
      O.Is == Operand::Vector ? std::span(O.Parts) : std::span(&O, 1);
  if (All.size() != Count)
    fail("a vector has the wrong length");
  std::vector<Slot> Slots;
  for (const Operand &Part : All) {
    Slots.push_back(One(Part));
    if (T == Type::B128)
      Slots.push_back({Slots.back().Index + 1U});
  }
  return Slots;
}

std::vector<Slot> Decoder::sources(std::size_t Index, Type T, unsigned Count) {
  return parts(Index, T, Count, [&](const Operand &O) { return source(O, T); });
}

std::vector<Slot> Decoder::targets(std::size_t Index, Type T, unsigned Count) {
  return parts(Index, T, Count, [&](const Operand &O) { return target(O, T); });
}

std::pair<Slot, std::optional<Slot>> Decoder::targetPair(std::size_t Index,
                                                         Type T) {
  const Operand &O = operand(Index);
  if (O.Is != Operand::Pair)
    return {target(O, T), std::nullopt};
  return {target(O.Parts[0], T), target(O.Parts[1], Type::Pred)};
}

Access Decoder::address(std::size_t Index, Space In, unsigned Bytes) {
  const Operand &O = operand(Index);
  if (O.Is != Operand::Address)
    fail("an operand is not an address");
  Access A{.In = In,
           .IsTraffic = In != Space::Param,
           .Bytes = Bytes,
           .Base = constant(0),
           .Offset = O.Bits};
  if (const std::optional<Register> R = Names.findRegister(O.Name)) {
    A.Base = R->Where;
    A.AddressMask >>= ptx::bytesOf(R->Of) < 8 ? 32 : 0;
    // A function's parameter whose address is taken is in local memory.
    if (In == Space::Param && !F.Syntax->IsKernel)
      A.In = Space::Local;
  } else if (!O.Name.empty()) {
    const std::optional<Location> V = Names.findVariable(O.Name);
    if (!V)
      fail(quoted(O.Name) + " is not defined");
    if (In != Space::Generic && In != V->Declared->In && In != V->In)
      fail(quoted(O.Name) + " is in another space");
    A.In = V->In;
    A.Base = V->Base;
    A.Offset += V->Offset;
  }
  return A;
}

std::uint32_t Decoder::label(std::string_view Name) const {
  const std::optional<std::size_t> Index = Names.findLabel(Name);
  if (!Index)
    fail(quoted(Name) + " is no label");
  return *Index;
}

Slot Decoder::temporary() {
  if (TemporariesInUse == Temporaries.size())
    Temporaries.push_back(Names.newSlot());
  return Temporaries[TemporariesInUse++];
}

Slot Decoder::carry() {
  if (!Carry)
    Carry = Names.newSlot();
  return *Carry;
}

// Steps

Step &Decoder::add(Handler Run, std::span<const Slot> Slots) {
  Step &S = F.Steps.emplace_back(Run);
  if (Slots.size() > S.Slots.size())
    failUnknown();
  std::ranges::copy(Slots, S.Slots.begin());
  return S;
}

Step &Decoder::add(Flow Does, std::initializer_list<Slot> Slots) {
  Step &S = add(nullptr, Slots);
  S.Does = Does;
  return S;
}

Step &Decoder::compute(Handler Run, std::span<const Type> Types,
                       std::initializer_list<Slot> Extra) {
  expectOperands(Types.size() - Extra.size());
  std::vector<Slot> Slots{target(0, Types[0])};
  while (Slots.size() < operandCount())
    Slots.push_back(source(Slots.size(), Types[Slots.size()]));
  Slots.insert(Slots.end(), Extra);
  return add(Run, Slots);
}

void Decoder::copy(Slot To, Slot From) {
  emit([](Word Value) { return Value; }, To, From);
}

} // namespace acc2cuda::simulator
