#include "EmulatorProgram.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace acc2cuda {

using emulator::VariableKind;

constexpr std::array CoordinateNames{"threadIdx", "blockIdx", "blockDim",
                                     "gridDim"};

bool isUsersCode(const DIScope &Scope) {
  const StringRef File = Scope.getFilename();
  return !(File.ends_with(".cuh") && File.contains("acc2cuda/device")) &&
         !File.contains("/include/c++/");
}

static VariableKind kindOf(const GlobalVariable &V) {
  if (V.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
    return VariableKind::Shared;
  if (V.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST || V.isConstant())
    return VariableKind::Constant;
  return VariableKind::Global;
}

/// A variable like \p Old in ordinary memory, which the host can write.
static GlobalVariable *moveToHost(GlobalVariable &Old) {
  Type *Type = Old.getValueType();
  const bool HasValue =
      Old.hasInitializer() && !isa<UndefValue>(Old.getInitializer());
  auto *New = new GlobalVariable(
      *Old.getParent(), Type, /*isConstant=*/false,
      GlobalValue::InternalLinkage,
      HasValue ? Old.getInitializer() : Constant::getNullValue(Type), "", &Old);
  New->takeName(&Old);
  New->setAlignment(Old.getAlign());
  SmallVector<DIGlobalVariableExpression *> Descriptions;
  Old.getDebugInfo(Descriptions);
  // Without the expression, which names the GPU's address space.
  for (const DIGlobalVariableExpression *Description : Descriptions)
    New->addDebugInfo(DIGlobalVariableExpression::get(
        Old.getContext(), Description->getVariable(),
        DIExpression::get(Old.getContext(), {})));
  Old.replaceAllUsesWith(
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(New, Old.getType()));
  Old.eraseFromParent();
  return New;
}

EmulatorProgram::EmulatorProgram(Module &M, bool RaceCheck)
    : M(M), RaceCheck(RaceCheck) {
  for (GlobalVariable &Old : make_early_inc_range(M.globals())) {
    if (Old.hasAppendingLinkage() || (Old.isDeclaration() && Old.use_empty())) {
      Old.eraseFromParent();
      continue;
    }
    const VariableKind Kind = kindOf(Old);
    Variables.push_back({moveToHost(Old), Kind});
    VariableIndex[Variables.back().Definition] = Variables.size() - 1;
  }

  const auto Zeros = [&](std::size_t Bytes, const char *Name) {
    return define(Constant::getNullValue(
                      ArrayType::get(Type::getInt8Ty(M.getContext()), Bytes)),
                  Name);
  };
  SiteTable = Zeros(1, "acc2cuda.unfinished");
  HookTable = Zeros(sizeof(emulator::Hooks), "acc2cuda.hooks");
  for (auto [Variable, Name] : zip(Coordinates, CoordinateNames))
    Variable = Zeros(sizeof(emulator::Dim3), Name);
}

GlobalVariable *EmulatorProgram::define(Constant *Value, const Twine &Name) {
  auto *New = new GlobalVariable(M, Value->getType(), /*isConstant=*/false,
                                 GlobalValue::InternalLinkage, Value, Name);
  New->setAlignment(Align(8));
  return New;
}

Constant *EmulatorProgram::number(std::uint64_t Value) {
  return ConstantInt::get(Type::getInt64Ty(M.getContext()), Value);
}

Constant *EmulatorProgram::string(StringRef Text) {
  return define(ConstantDataArray::getString(M.getContext(), Text),
                "acc2cuda.string");
}

Constant *EmulatorProgram::table(ArrayRef<Constant *> Words) {
  return define(ConstantStruct::getAnon(M.getContext(), Words),
                "acc2cuda.table");
}

bool EmulatorProgram::isConstant(const GlobalVariable &V) const {
  return Variables[VariableIndex.at(&V)].Kind == VariableKind::Constant;
}

static Constant *addressIn(GlobalVariable *Table, std::uint64_t Offset) {
  IRBuilder<> Constants(Table->getContext());
  return cast<Constant>(
      Constants.CreatePtrAdd(Table, Constants.getInt64(Offset)));
}

CallInst *EmulatorProgram::call(IRBuilder<> &At, std::size_t Hook, Type *Result,
                                ArrayRef<Value *> Arguments,
                                emulator::Site Site) {
  const DILocation *Where = At.getCurrentDebugLocation();
  while (Where && Where->getInlinedAt() &&
         !(Where->getLine() && isUsersCode(*Where->getScope())))
    Where = Where->getInlinedAt();
  const StringRef File = Where ? Where->getFilename() : M.getSourceFileName();
  const auto [Entry, IsNew] = FileOffsets.try_emplace(File, Files.size());
  if (IsNew)
    Files.append(File).push_back('\0');
  Site.File = Entry->second;
  Site.Line = Where ? Where->getLine() : 0;

  SmallVector<Value *> Operands{
      addressIn(SiteTable, Sites.size() * sizeof Site)};
  Sites.push_back(Site);
  append_range(Operands, Arguments);
  const auto Types =
      map_to_vector(Operands, [](Value *V) { return V->getType(); });
  return At.CreateCall(FunctionType::get(Result, Types, /*isVarArg=*/false),
                       At.CreateLoad(At.getPtrTy(), addressIn(HookTable, Hook)),
                       Operands);
}

Value *EmulatorProgram::read(IRBuilder<> &At, Coordinate Which, unsigned Axis) {
  return At.CreateLoad(
      At.getInt32Ty(),
      addressIn(Coordinates.at(Which), Axis * sizeof(std::uint32_t)));
}

void EmulatorProgram::describeCoordinates() {
  if (M.debug_compile_units().empty())
    return;
  DICompileUnit *Unit = *M.debug_compile_units_begin();
  DIBuilder Builder(M, /*AllowUnresolved=*/true, Unit);
  DIType *Unsigned =
      Builder.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata *> Members;
  for (const char *Axis : {"x", "y", "z"})
    Members.push_back(Builder.createMemberType(nullptr, Axis, nullptr, 0, 32, 0,
                                               32 * Members.size(),
                                               DINode::FlagZero, Unsigned));
  DIType *Dim3 = Builder.createStructType(Unit, "uint3", nullptr, 0, 96, 0,
                                          DINode::FlagZero, nullptr,
                                          Builder.getOrCreateArray(Members));
  for (auto [Variable, Name] : zip(Coordinates, CoordinateNames))
    Variable->addDebugInfo(Builder.createGlobalVariableExpression(
        Unit, Name, "", Unit->getFile(), 0, Dim3, /*IsLocalToUnit=*/true));
  Builder.finalize();
}

Function *EmulatorProgram::defineEntry(Function &Kernel,
                                       std::vector<Constant *> &Parameters) {
  IRBuilder<> At(M.getContext());
  Function *Entry = Function::Create(
      FunctionType::get(At.getVoidTy(), At.getPtrTy(), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, "acc2cuda.entry", M);
  At.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Entry));
  SmallVector<Value *> Arguments;
  std::uint64_t Offset = 0;
  for (const Argument &Parameter : Kernel.args()) {
    Type *Copied = Parameter.getParamByValType();
    Type *Type = Copied ? Copied : Parameter.getType();
    const std::uint64_t Bytes = M.getDataLayout().getTypeAllocSize(Type);
    Offset = alignTo(Offset, Parameter.getParamAlign() && Copied
                                 ? *Parameter.getParamAlign()
                                 : M.getDataLayout().getABITypeAlign(Type));
    Value *Address = At.CreatePtrAdd(Entry->getArg(0), At.getInt64(Offset));
    Arguments.push_back(Copied ? Address : At.CreateLoad(Type, Address));
    Parameters.insert(Parameters.end(), {number(Offset), number(Bytes)});
    Offset += Bytes;
  }
  At.CreateCall(&Kernel, Arguments)->setAttributes(Kernel.getAttributes());
  At.CreateRetVoid();
  return Entry;
}

/// The bytes of locals along the deepest chain of calls. Recursion is left to
/// the check at run time.
static std::uint64_t
localBytes(const Function &F,
           DenseMap<const Function *, std::uint64_t> &Known) {
  if (const auto [Entry, IsNew] = Known.try_emplace(&F, 0); !IsNew)
    return Entry->second;
  std::uint64_t Own = 0, Deepest = 0;
  for (const Instruction &I : instructions(F)) {
    if (const auto *Local = dyn_cast<AllocaInst>(&I))
      Own += Local->getAllocationSize(F.getDataLayout())
                 .value_or(TypeSize::getZero());
    else if (const auto *Call = dyn_cast<CallInst>(&I))
      if (const Function *Callee = Call->getCalledFunction())
        Deepest = std::max(Deepest, localBytes(*Callee, Known));
  }
  return Known[&F] = Own + Deepest;
}

/// The functions, variables and other constants that \p Kernel may use.
static SetVector<const Constant *> reachableFrom(const Function &Kernel) {
  SetVector<const Constant *> Found;
  const auto AddOperands = [&](const User &U) {
    for (const Value *Operand : U.operands())
      if (isa<Constant>(Operand) && !isa<ConstantData>(Operand))
        Found.insert(cast<Constant>(Operand));
  };
  Found.insert(&Kernel);
  unsigned Visited = 0;
  while (Visited < Found.size()) {
    const Constant *Next = Found[Visited++];
    if (const auto *F = dyn_cast<Function>(Next))
      for_each(instructions(*F), AddOperands);
    else
      AddOperands(*Next);
  }
  return Found;
}

/// Appends the members of an emulator::Kernel.
void EmulatorProgram::describeKernel(Function &Kernel,
                                     std::vector<Constant *> &Words) {
  std::vector<Constant *> Shared;
  for (const Constant *Used : reachableFrom(Kernel))
    if (const auto Found = VariableIndex.find(Used);
        Found != VariableIndex.end() &&
        Variables[Found->second].Kind == VariableKind::Shared)
      Shared.push_back(number(Found->second));
  DenseMap<const Function *, std::uint64_t> Frames;
  std::vector<Constant *> Parameters;
  Function *Entry = defineEntry(Kernel, Parameters);
  Words.insert(Words.end(),
               {string(Kernel.getName()), Entry, table(Parameters),
                number(Kernel.arg_size()), table(Shared), number(Shared.size()),
                number(localBytes(Kernel, Frames)),
                number(Kernel.getFnAttributeAsParsedInteger("nvvm.maxntid"))});
}

void EmulatorProgram::finish(ArrayRef<Function *> Kernels) {
  std::vector<Constant *> VariableWords;
  const auto AddVariable = [&](GlobalValue &V, std::uint64_t Bytes,
                               VariableKind Kind) {
    // The runtime asks for variables by symbol; the others appear in reports.
    const bool IsLocal = V.getName().starts_with("_ZZ");
    const std::string Name =
        IsLocal ? StringRef(demangle(V.getName())).rsplit("::").second.str()
                : V.getName().str();
    VariableWords.insert(VariableWords.end(), {string(Name), &V, number(Bytes),
                                               number(std::uint64_t(Kind))});
  };
  for (const auto &[V, Kind] : Variables)
    AddVariable(*V, M.getDataLayout().getTypeAllocSize(V->getValueType()),
                Kind);
  for (Function &F : M)
    if (!F.isDeclaration() && F.hasAddressTaken())
      AddVariable(F, 1, VariableKind::Function);

  std::vector<Constant *> KernelWords;
  for (Function *Kernel : Kernels)
    describeKernel(*Kernel, KernelWords);

  const StringRef SiteBytes(reinterpret_cast<const char *>(Sites.data()),
                            Sites.size() * sizeof(emulator::Site));
  SiteTable->replaceAllUsesWith(
      define(ConstantDataArray::getString(M.getContext(), SiteBytes),
             "acc2cuda.sites"));
  SiteTable->eraseFromParent();

  constexpr std::size_t WordsPerVariable = sizeof(emulator::Variable) / 8;
  std::vector<Constant *> Words{number(RaceCheck),
                                string(Files),
                                table(KernelWords),
                                number(Kernels.size()),
                                table(VariableWords),
                                number(VariableWords.size() / WordsPerVariable),
                                HookTable};
  append_range(Words, Coordinates);
  define(ConstantStruct::getAnon(Words), emulator::ProgramSymbol)
      ->setLinkage(GlobalValue::ExternalLinkage);
}

} // namespace acc2cuda
