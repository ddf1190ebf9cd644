// Each directive as host code. A compute construct keeps its body in place, as
// the version that runs when there is no GPU.

#include "acc2cuda/Emit/Host/HostCode.h"

#include "acc2cuda/Emit/Text/FileName.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "acc2cuda/Emit/Text/SavedExtents.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <acc2cuda/device_type.h>

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = OpenACCDirectiveKind;
/// The instantiations of one directive, which share one piece of host text.
using Instances = std::vector<const Directive *>;

/// Indents generated lines by the braces that end and start them.
std::string indented(StringRef Code) {
  std::string Text;
  int Depth = 0;
  for (StringRef Line : llvm::split(Code, '\n')) {
    Depth -= Line.starts_with("}");
    if (!Line.empty())
      Text += concat(std::string(2 * std::max(Depth, 0), ' '), Line, "\n");
    Depth += Line.ends_with("{");
  }
  return Text;
}

class HostWriter {
public:
  HostWriter(const Unit &U, const Plan &Decided, const WrittenKernels &Kernels,
             DeviceSource &Source)
      : Globals(U, Source.links()), U(U), Kernels(Kernels), Source(Source) {
    for (const Region &R : Decided.Regions)
      Regions[R.Construct] = &R;
  }
  void write(const Instances &All);
  /// Comes after all calls of write, so that its edits are innermost.
  void addOpenMp(const Instances &All);

  RoutineGlobals Globals;
  Edits Changes;
  std::string Registrations;
  bool NeedsTypeInfo = false;

private:
  std::string select(const Instances &All,
                     llvm::function_ref<std::string(const Directive &)> CodeOf);
  std::string guarded(const Directive &D, const std::string &Code) const;
  std::string hide(const Directive &D, const Private &Copy);
  std::string regionPrivates(const Instances &All);
  std::string loopPrivates(const Directive &D);
  std::string deviceCalls(const Directive &D) const;
  std::string standalone(const Directive &D) const;
  void compute(const Instances &All);
  void saveExtents(const FunctionDecl *F);
  void declareLocals(const Directive &D);
  void declareGlobals(const Directive &D);
  void wrap(const Directive &D, const std::string &Opening, StringRef Closing);

  const Unit &U;
  const WrittenKernels &Kernels;
  DeviceSource &Source;
  llvm::DenseMap<const Directive *, const Region *> Regions;
  llvm::SmallPtrSet<const Stmt *, 4> Renamed;
  /// The functions that saveExtents() has seen.
  llvm::DenseSet<SourceLocation> Entered;
  StatementSet OwnAtomics;
};

std::string
HostWriter::select(const Instances &All,
                   llvm::function_ref<std::string(const Directive &)> CodeOf) {
  return selectInstance(
      U, All, llvm::map_to_vector(llvm::make_pointee_range(All), CodeOf),
      NeedsTypeInfo);
}

std::string HostWriter::guarded(const Directive &D,
                                const std::string &Code) const {
  return D.If ? concat("if (", hostText(U, D.If), ") {\n", Code, "}\n") : Code;
}

void HostWriter::wrap(const Directive &D, const std::string &Opening,
                      StringRef Closing) {
  Changes.before(D.Node, indented("{\n" + Opening));
  Changes.after(D.Following.empty() ? D.Node : D.Following.back(),
                concat("\n", Closing));
}

/// A local copy hides no qualified name, so those uses lose their qualifier.
std::string HostWriter::hide(const Directive &D, const Private &Copy) {
  std::string Name = hostName(U, Copy.Var), Original;
  for (const DeclRefExpr *Use : usesByOtherNames(U, D))
    if (variableOf(Use) == Copy.Var) {
      Original = hostText(U, Use);
      if (Renamed.insert(Use).second)
        Changes.replace(Use, Name);
    }
  if (Original.empty())
    return hostPrivate(U, Copy);
  if (Copy.Section)
    U.error(D.Location,
            "a private section needs a pointer with a plain name; copy '" +
                Original + "' to a local variable");
  return concat("__typeof__(", Original, ") ", Name,
                objectType(Copy.Var)->isArrayType()
                    ? concat(";\n__builtin_memcpy(", Name, ", ", Original,
                             ", sizeof ", Name, ")")
                    : " = " + Original,
                ";\n");
}

/// One text serves all instantiations, yet a `T` with no clause is private only
/// in those where it is a scalar.
std::string HostWriter::regionPrivates(const Instances &All) {
  using Owner = std::pair<const Directive *, const Private *>;
  llvm::MapVector<SourceLocation, std::vector<Owner>> ByVariable;
  for (const Directive *D : All)
    for (const Private &Copy : Regions[D]->HostPrivates)
      if (D == All.front() || !positionInPack(Copy.Var))
        ByVariable[Copy.Var->getLocation()].emplace_back(D, &Copy);
  std::string Text;
  for (const auto &[Where, Owners] : ByVariable) {
    const auto [D, Copy] = Owners.front();
    if (Owners.size() >= All.size() || !Copy->First || Copy->Section ||
        !Copy->Var->isLocalVarDeclOrParm() || !isScalar(Copy->Var)) {
      Text += hide(*D, *Copy);
      continue;
    }
    const auto Tests = llvm::map_range(
        Owners, [](const Owner &Each) { return instanceTest(*Each.first); });
    Text += concat("ACC2CUDA_FIRSTPRIVATE_IF(", llvm::join(Tests, " || "), ", ",
                   Copy->Var->getName(), ");\n");
  }
  return Text;
}

std::string HostWriter::loopPrivates(const Directive &D) {
  std::string Text;
  for (const VarRef &Ref :
       D.isLoop() ? ArrayRef(D.Private) : ArrayRef<VarRef>())
    if (const VarDecl *V = variableOf(Ref.Base))
      Text += hide(D, {V, objectType(V)->isPointerType() && !Ref.Bounds.empty()
                              ? &Ref.Bounds.front()
                              : nullptr});
  return Text;
}

void HostWriter::compute(const Instances &All) {
  const Directive &D = *All.front();
  std::string Opening = beginRegion(U, D);
  std::string Test = D.If ? hostPrimary(U, D.If) + " && " : "";
  if (D.If && U.Options.Multicore) {
    Opening += concat("__attribute__((unused)) const int ", IfValue, " = ",
                      Test, "1;\n");
    Test = concat(IfValue, " && ");
  }
  if (D.Self)
    Test += *D.Self ? concat("!", hostPrimary(U, *D.Self), " && ") : "0 && ";
  bool Compares = U.Options.Gpu && U.Options.AutoCompare;
  if (Compares)
    Opening += "int acc2cuda_on_host = 1;\n";
  if (U.Options.Gpu)
    Opening +=
        concat("if (", Test, "acc2cuda_offloads(", HostRegion, ")) {\n",
               select(All,
                      [&](const Directive &Each) {
                        std::string Aliases = hostAliases(U, Each);
                        std::string Code =
                            offloadCode(U, *Regions[&Each], Kernels, Globals);
                        return Aliases.empty()
                                   ? Code
                                   : concat(Aliases, "{\n", Code, "}\n");
                      }),
               Compares ? concat("acc2cuda_on_host = acc2cuda_replay(",
                                 HostRegion, ");\n}\nif (acc2cuda_on_host) ")
                        : "} else ");
  Opening += "{\n" + (D.If || D.Self ? waitCalls(U, D) : "");
  Opening += regionPrivates(All);
  std::string Own = loopPrivates(D);
  wrap(D, Own.empty() ? Opening : concat(Opening, "{\n", Own),
       Own.empty() ? "}}" : "}}}");
}

/// `init`, `shutdown` and `set`.
std::string HostWriter::deviceCalls(const Directive &D) const {
  StringRef Call = D.Kind == Kind::Init       ? "acc2cuda_init"
                   : D.Kind == Kind::Shutdown ? "acc2cuda_shutdown"
                                              : "acc2cuda_set_device";
  std::vector<std::string> Types;
  for (const std::string &Name : D.DeviceTypes) {
    acc_device_t Type =
        llvm::StringSwitch<acc_device_t>(Name)
            .Cases({"default", "*"}, acc_device_default)
            .Cases({"host", "multicore"}, acc_device_host)
            .Case("not_host", acc_device_not_host)
            .Cases({"nvidia", "acc_device_nvidia"}, acc_device_nvidia)
            .Default(acc_device_none);
    if (Type == acc_device_none)
      U.warning(D.Location, "acc2cuda has no device of type '" + Name +
                                "', so that has no effect");
    else
      Types.push_back(concat(int(Type), " /* ", Name, " */"));
  }
  if (D.DeviceTypes.empty() && (D.Kind != Kind::Set || D.DeviceNum))
    Types.emplace_back("ACC2CUDA_CURRENT_TYPE");
  std::string Text;
  for (const std::string &Type : Types)
    Text += concat(Call, "(", HostRegion, ", ", Type, ", ",
                   D.DeviceNum ? hostText(U, D.DeviceNum)
                               : "ACC2CUDA_NO_DEVICE_NUM",
                   ");\n");
  if (D.DefaultAsync)
    Text += concat("acc2cuda_set_default_async(", HostRegion, ", ",
                   hostText(U, D.DefaultAsync), ");\n");
  return Text;
}

std::string HostWriter::standalone(const Directive &D) const {
  if (D.Kind == Kind::Init || D.Kind == Kind::Shutdown || D.Kind == Kind::Set)
    return guarded(D, deviceCalls(D));
  StringRef Action = D.Kind == Kind::EnterData  ? "acc2cuda_enter_data("
                     : D.Kind == Kind::ExitData ? "acc2cuda_exit_data("
                     : D.Kind == Kind::Update   ? "acc2cuda_update("
                                                : "acc2cuda_enter(";
  return guarded(
      D,
      concat(queueCalls(U, D), dataCalls(U, D),
             D.Kind == Kind::Wait ? "" : concat(Action, HostRegion, ");\n")));
}

/// Whether \p Item stays on the device from one call of its function to the
/// next: it is static, and its clause has nothing new to copy in or out.
bool outlivesCall(const Unit &U, const DataItem &Item) {
  const VarDecl *V = Item.Ref.Root;
  return V && V->isStaticLocal() &&
         (Item.Clause == DataClause::Create ||
          Item.Clause == DataClause::DeviceResident ||
          (Item.Clause == DataClause::CopyIn &&
           !V->getType()->isPointerType() && isImmutable(U, V->getType())));
}

void HostWriter::declareLocals(const Directive &D) {
  std::string Text;
  for (const bool Stays : {true, false}) {
    Directive Part = D;
    llvm::erase_if(Part.Data, [&](const DataItem &Item) {
      return outlivesCall(U, Item) != Stays;
    });
    const std::string Name =
        concat(Stays ? "acc2cuda_static_" : "acc2cuda_declare_",
               D.Location.getRawEncoding());
    if (!Part.Data.empty())
      Text += concat(beginRegion(U, Part, Name), dataCalls(U, Part, Name),
                     Stays ? "acc2cuda_enter_data(" : "acc2cuda_enter(", Name,
                     ");\n");
  }
  Changes.replace(D.Node, Text);
}

void HostWriter::declareGlobals(const Directive &D) {
  for (const DataItem &Item : D.Data) {
    const VarDecl *V = Item.Ref.Root;
    std::string Action = actionOf(Item);
    // The file that defines a variable maps it.
    if (!U.Options.Gpu || Action.empty() || !V->hasDefinition())
      continue;
    std::string Name = qualifiedName(U, V);
    bool Target = objectType(V)->isPointerType() && !Item.Ref.Bounds.empty();
    Registrations += concat("acc2cuda_declare(&acc2cuda_this_module, ",
                            Target ? "ACC2CUDA_CREATE" : Action, ", ",
                            quoted(Name), ", ", quoted(Source.symbol(V)), ", &",
                            Name, ", ", hostSize(V, Name), ");\n");
    if (Target)
      Registrations +=
          concat("{\n", beginRegion(U, D), clauseCall(U, Item.Ref, Action),
                 "acc2cuda_enter_data(", HostRegion, ");\n}\n");
  }
}

void HostWriter::saveExtents(const FunctionDecl *F) {
  if (!F || !Entered.insert(F->getLocation()).second)
    return;
  for (const SavedExtent &Saved : savedExtents(U, F))
    Changes.after(cast<CompoundStmt>(F->getBody())->getLBracLoc(),
                  concat(" __attribute__((unused)) const long long ",
                         Saved.Name, " = ", hostPrimary(U, Saved.Size), ";"));
}

void HostWriter::write(const Instances &All) {
  const Directive &D = *All.front();
  saveExtents(D.Function);
  auto Code = [&] {
    return beginRegion(U, D) +
           select(All, [&](const Directive &Each) { return standalone(Each); });
  };
  if (D.isCompute())
    return compute(All);
  switch (D.Kind) {
  case Kind::Loop:
    if (std::string Own = loopPrivates(D); !Own.empty())
      wrap(D, Own, "}");
    return;
  case Kind::Data:
    return wrap(D, Code(), "}");
  case Kind::HostData:
    requireSameUseDevice(U, All);
    return wrap(D, useDevice(U, D, Changes), "}");
  case Kind::EnterData:
  case Kind::ExitData:
  case Kind::Update:
  case Kind::Wait:
  case Kind::Init:
  case Kind::Shutdown:
  case Kind::Set:
    return Changes.replace(D.Node, indented(concat("{\n", Code(), "}")));
  case Kind::Declare:
    return D.Node ? declareLocals(D) : declareGlobals(D);
  case Kind::Atomic:
  case Kind::Cache:
  case Kind::Routine:
    return;
  default:
    U.error(D.Location, "this directive is not supported");
  }
}

void HostWriter::addOpenMp(const Instances &All) {
  if (All.front()->Kind == Kind::Atomic &&
      !OwnAtomics.contains(All.front()->Node))
    makeAtomic(U, All, Changes);
  else if (All.front()->isCompute())
    spreadOverCores(U,
                    llvm::map_to_vector(
                        All, [&](const Directive *D) { return Regions[D]; }),
                    Changes, OwnAtomics);
}

} // namespace

std::string writeHostFile(const Unit &U, const Plan &Decided,
                          const WrittenKernels &Kernels, DeviceSource &Source,
                          bool HasDeviceCode) {
  llvm::MapVector<SourceLocation, Instances> Groups;
  for (const Directive &D : U.Directives.All)
    Groups[D.Location].push_back(&D);
  HostWriter Writer(U, Decided, Kernels, Source);
  for (const auto &Group : Groups)
    Writer.write(Group.second);
  if (U.Options.Multicore)
    for (const auto &Group : Groups)
      Writer.addOpenMp(Group.second);

  const SourceManager &Sources = U.Context.getSourceManager();
  std::string Prologue = "#include <acc2cuda/host.h>\n", Epilogue;
  if (U.Options.Multicore)
    Prologue += "#include <acc2cuda/multicore.h>\n";
  if (Writer.NeedsTypeInfo)
    Prologue += "#include <typeinfo>\n";
  if (HasDeviceCode)
    Prologue += concat(
        "ACC2CUDA_MODULE(",
        quotedFileName(U, Sources.getPresumedLoc(Sources.getLocForStartOfFile(
                              Sources.getMainFileID()))),
        ");\n");
  for (const Kernel *K : Kernels.keys())
    Prologue += concat("ACC2CUDA_KERNEL(", K->Name, ", ",
                       Sources.getPresumedLineNumber(K->Location), ");\n");
  if (HasDeviceCode)
    Epilogue = indented(Writer.Globals.exports());
  Prologue += Writer.Globals.declarations();
  Writer.Registrations += Writer.Globals.registrations();
  if (HasDeviceCode && U.Options.BoundsCheck)
    Writer.Registrations += "acc2cuda_check_bounds(&acc2cuda_this_module);\n";
  if (Source.usesHeapForArrays())
    Writer.Registrations += "acc2cuda_enlarge_heap();\n";
  registerPointerTargets(Source, Prologue, Writer.Registrations);
  if (!Writer.Registrations.empty())
    Epilogue += indented(concat("__attribute__((constructor(102))) static void "
                                "acc2cuda_declare_globals(void) {\n",
                                Writer.Registrations, "}"));
  defineCudaBuiltins(U, Prologue, Epilogue);
  return rewriteHostFile(U, Writer.Changes, Prologue, Epilogue);
}

} // namespace acc2cuda
