// Clauses as calls into the runtime.

#include "acc2cuda/Emit/Host/HostCode.h"
#include "acc2cuda/Emit/Text/FileName.h"

#include "acc2cuda/Emit/Text/HostSource.h"
#include "acc2cuda/Plan/Multicore.h"
#include "acc2cuda/Plan/NeedlessCopies.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acc2cuda {
namespace {

std::string objectCall(StringRef Region, StringRef Action, StringRef Name,
                       StringRef Address, StringRef Bytes) {
  return concat("acc2cuda_object(", Region, ", ", Action, ", ", quoted(Name),
                ", ", Address, ", ", Bytes, ");\n");
}

/// A pointer that device code can reach in memory must be attached.
bool needsHolder(const VarRef &Ref) {
  if (!Ref.Base->getType()->isPointerType() || !Ref.Base->isLValue())
    return false;
  return !Ref.namesVariable() || Ref.Root->hasGlobalStorage() ||
         Ref.Root->getType()->isReferenceType();
}

/// A pointer that the region turns out not to follow gets an empty section,
/// which lets it be absent.
std::string inferredCall(const Unit &U, const ImplicitData &Data,
                         StringRef Action) {
  const std::string Name = hostName(U, Data.Var);
  auto Section = [&](StringRef Does, const std::string &Bounds) {
    return concat("acc2cuda_elements(", HostRegion, ", ", Does,
                  " | ACC2CUDA_INFERRED, ", quoted(Name), ", ", Name, ", 0, ",
                  Bounds, ");\n");
  };
  auto AllPositive = [&](ArrayRef<Symbolic> Values) {
    std::string Test;
    for (const Symbolic &Value : Values)
      Test += concat(Test.empty() ? "" : " && ", hostValue(U, Value), " > 0");
    return Test;
  };
  const std::string Test =
      AllPositive(Data.Inferred ? Data.Inferred->Positive : Data.UsedIf);
  const std::string Empty =
      Section(actionOf({DataClause::NoCreate}), "0, 0, 1");
  if (!Data.Inferred)
    return concat("if (!(", Test, "))\n  ", Empty);
  const std::string First = hostValue(U, Data.Inferred->First);
  std::string Touched =
      Section(Action, concat(First, ", ", hostValue(U, Data.Inferred->Last),
                             " - ", First, " + 1, sizeof ", Name, "[0]"));
  if (!Data.Inferred->Assumed.empty())
    Touched = concat("{ if (", AllPositive(Data.Inferred->Assumed), ")\n  ",
                     StringRef(Touched).rtrim(), " }\n");
  return Test.empty()
             ? Touched
             : concat("if (", Test, ")\n  ", Touched, "else\n  ", Empty);
}

/// What a closure refers to must be on the device, and point to the device.
std::string captureCalls(const Unit &U, const Parameter &Closure) {
  std::string Text;
  for (const Capture &Held : Closure.Captures) {
    std::string Owner = "&" + hostName(U, Closure.Var);
    for (int64_t Offset : llvm::drop_end(Held.Path))
      Owner = concat("acc2cuda_captured(", Owner, ", ", Offset, ")");
    if (Held.Bytes)
      Text += objectCall(
          HostRegion,
          Held.Written ? "ACC2CUDA_COPY | ACC2CUDA_IMPLICIT"
                       : "ACC2CUDA_COPYIN | ACC2CUDA_IMPLICIT",
          Held.Name,
          concat("acc2cuda_captured(", Owner, ", ", Held.Path.back(), ")"),
          std::to_string(Held.Bytes));
    if (Held.Path.size() > 1 || Closure.How == Parameter::Passing::Reference)
      Text += objectCall(
          HostRegion, "ACC2CUDA_ATTACH | ACC2CUDA_IMPLICIT", Held.Name,
          concat("(const char *)", Owner, " + ", Held.Path.back()),
          "sizeof(void *)");
  }
  return Text;
}

/// The directive's acc_construct_t, which host code has no name for.
int constructNumber(const Directive &D) {
  using enum OpenACCDirectiveKind;
  // In the order of that enumeration.
  static constexpr OpenACCDirectiveKind Kinds[] = {
      Parallel, Kernels, Loop,    Data,    EnterData, ExitData,
      HostData, Atomic,  Declare, Init,    Shutdown,  Set,
      Update,   Routine, Wait,    Invalid, Serial};
  const OpenACCDirectiveKind Outermost = D.Kind == ParallelLoop  ? Parallel
                                         : D.Kind == KernelsLoop ? Kernels
                                         : D.Kind == SerialLoop  ? Serial
                                                                 : D.Kind;
  return llvm::find(Kinds, Outermost) - Kinds;
}

} // namespace

std::string hostSize(const VarDecl *V, StringRef Name) {
  const int64_t More = V ? flexibleBytesOf(V) : 0;
  return concat("sizeof ", Name, More ? concat(" + ", More) : "");
}

std::string beginRegion(const Unit &U, const Directive &D, StringRef Name) {
  const SourceManager &Sources = U.Context.getSourceManager();
  const PresumedLoc Where = Sources.getPresumedLoc(D.Location);
  const std::string Start =
      concat(Name, ", ", quotedFileName(U, Where), ", ", Where.getLine());
  if (D.isCompute() && Name != HostRegion)
    return concat("ACC2CUDA_REGION(", Start, ");\n");
  auto LineOf = [&](SourceLocation At) {
    return Sources.getPresumedLineNumber(
        Sources.getExpansionRange(At).getEnd());
  };
  const Stmt *Last = D.Following.empty() ? D.Body : D.Following.back();
  // Clang's range for a construct ends with its directive.
  while (const Directive *Inner = Last ? U.Directives.at(Last) : nullptr) {
    if (!Inner->Body)
      break;
    Last = Inner->Body;
  }
  return concat("ACC2CUDA_DIRECTIVE(", Start, ", ", constructNumber(D), ", ",
                LineOf(Last ? Last->getEndLoc() : D.Location), ", ",
                D.Function ? LineOf(D.Function->getBeginLoc()) : 0, ", ",
                D.Function ? LineOf(D.Function->getEndLoc()) : 0, ");\n");
}

std::string waitCalls(const Unit &U, const Directive &D) {
  std::string Text;
  for (const WaitClause &Wait : D.Waits) {
    std::string Device =
        Wait.Device ? hostText(U, Wait.Device) : "ACC2CUDA_CURRENT_DEVICE";
    if (Wait.Queues.empty())
      Text += concat("acc2cuda_wait_all(", HostRegion, ", ", Device, ");\n");
    for (const Expr *Queue : Wait.Queues)
      Text += concat("acc2cuda_wait(", HostRegion, ", ", Device, ", ",
                     hostText(U, Queue), ");\n");
  }
  return Text;
}

std::string queueCalls(const Unit &U, const Directive &D) {
  if (!D.Async)
    return waitCalls(U, D);
  return concat("acc2cuda_async(", HostRegion, ", ",
                *D.Async ? hostText(U, *D.Async) : "ACC2CUDA_DEFAULT_QUEUE",
                ");\n", waitCalls(U, D));
}

std::string actionOf(const DataItem &Item) {
  std::string Action = "ACC2CUDA_";
  switch (Item.Clause) {
  case DataClause::Copy:
    Action += Item.ReadOnly ? "COPYIN" : "COPY";
    break;
  case DataClause::CopyIn:
  case DataClause::UpdateDevice:
    Action += "COPYIN";
    break;
  case DataClause::CopyOut:
  case DataClause::UpdateSelf:
    Action += "COPYOUT";
    break;
  case DataClause::Create:
  case DataClause::DeviceResident:
    Action += "CREATE";
    break;
  case DataClause::Present:
    Action += "PRESENT";
    break;
  case DataClause::NoCreate:
    Action += "NO_CREATE";
    break;
  case DataClause::Delete:
    Action += "DELETE";
    break;
  case DataClause::Attach:
  case DataClause::Detach:
    Action += "ATTACH";
    break;
  case DataClause::Link:
    Action += "LINK";
    break;
  case DataClause::DevicePtr:
  case DataClause::UseDevice:
  case DataClause::Cache:
    return "";
  }
  return concat(Action, Item.Zero ? " | ACC2CUDA_ZERO" : "",
                Item.AlwaysIn ? " | ACC2CUDA_ALWAYS_IN" : "",
                Item.AlwaysOut ? " | ACC2CUDA_ALWAYS_OUT" : "");
}

std::string clauseCall(const Unit &U, const VarRef &Ref, StringRef Action,
                       StringRef Name) {
  std::string Base = hostPrimary(U, Ref.Base),
              Shown = spelledText(U, Ref.Whole);
  if (isa<CXXThisExpr>(Ref.Base) && Ref.Bounds.empty())
    return objectCall(Name, Action, Shown, "this", "sizeof *this");
  if (Action.starts_with("ACC2CUDA_ATTACH") &&
      Ref.Whole->getType()->isPointerType())
    return objectCall(Name, Action, Shown, "&" + hostPrimary(U, Ref.Whole),
                      "sizeof(void *)");
  if (Action.starts_with("ACC2CUDA_ATTACH"))
    return objectCall(Name, Action, Shown, "&" + Base, "sizeof(void *)");
  // `present(p)` is about what p points to, which each launch checks.
  if (Ref.Bounds.empty() && Action.starts_with("ACC2CUDA_PRESENT") &&
      (Ref.Base->getType()->isPointerType() ||
       Ref.Base->getType()->isIncompleteType()))
    return "";
  if (Ref.Bounds.empty() && Ref.Base->getType()->isIncompleteType())
    U.error(Ref.Whole->getExprLoc(), "the size of '" + Shown +
                                         "' is not known here; write '" +
                                         Shown + "[0:n]'");
  if (Ref.Bounds.empty())
    return objectCall(Name, Action, Shown,
                      hostAddress(Ref.Base->getType(), Base),
                      hostSize(variableOf(Ref.Base), Base));

  const bool IsFlat = Ref.Bounds.size() == 1;
  std::string Text =
      concat(IsFlat ? "acc2cuda_elements(" : "ACC2CUDA_SECTION(", Name, ", ",
             Action, ", ", quoted(Shown), ", (", Base, "), ",
             needsHolder(Ref) ? "&(" + Base + ")" : "0");
  std::string Indexed = Base;
  for (auto [Position, B] : llvm::enumerate(Ref.Bounds)) {
    if (!B.Length && !B.Single && !B.Indexed->isConstantArrayType() &&
        !B.Indexed->isVariableArrayType())
      U.error(Ref.Whole->getExprLoc(), "this section needs a length");
    bool Indirect = Position + 1 < Ref.Bounds.size() &&
                    Ref.Bounds[Position + 1].Indexed->isPointerType();
    const std::string Extent = concat(
        hostStart(U, B), ", ", hostLength(U, B, Indexed), ", ",
        B.Indexed->isVoidPointerType() ? "1" : "sizeof " + Indexed + "[0]");
    Text += IsFlat ? concat(", ", Extent)
                   : concat(", {", Extent, ", ", int(Indirect), "}");
    Indexed += "[0]";
  }
  return Text + ");\n";
}

std::string dataCalls(const Unit &U, const Directive &D, StringRef Name) {
  std::string Text;
  for (const DataItem &Item : D.Data)
    if (std::string Action = actionOf(Item); !Action.empty())
      Text +=
          clauseCall(U, Item.Ref,
                     concat(Action, D.Finalize ? " | ACC2CUDA_FINALIZE" : "",
                            D.IfPresent ? " | ACC2CUDA_IF_PRESENT" : ""),
                     Name);
  return Text;
}

std::string implicitCalls(const Unit &U, const Region &R) {
  std::string Text;
  for (const ImplicitData &Data : R.Implicit) {
    const std::string Moves =
        isWrittenOnlyByAlias(U, R, Data)
            ? actionOf({DataClause::Copy}) + " | ACC2CUDA_UNWRITTEN"
            : actionOf({Data.Clause});
    const std::string Action = Moves + " | ACC2CUDA_IMPLICIT";
    std::string Name = Data.Var ? hostName(U, Data.Var) : "this";
    // The region may follow `p->a` only where `p` is not null.
    if (isa_and_nonnull<MemberExpr>(Data.Member) && Data.Var &&
        objectType(Data.Var)->isPointerType())
      Text += concat("if (", Name, ")\n  ");
    if (Data.Inferred || !Data.UsedIf.empty())
      Text += inferredCall(U, Data, Moves);
    else if (Data.Ref)
      Text += clauseCall(U, *Data.Ref, Action);
    else if (Data.Member)
      Text += objectCall(HostRegion, Action, spelledText(U, Data.Member),
                         "&" + hostPrimary(U, Data.Member), "sizeof(void *)");
    else if (Data.Var)
      Text += objectCall(HostRegion, Action, Name,
                         hostAddress(Data.Var->getType(), Name),
                         hostSize(Data.Var, Name));
    else
      Text += objectCall(HostRegion, Action, Name, "this", "sizeof *this");
  }
  forEachStep(R.Root, [&](const HostStep &Step) {
    if (Step.Main)
      for (const Parameter &Passed : Step.Main->Parameters)
        Text += captureCalls(U, Passed);
  });
  for (const VarDecl *V : findResults(U, R))
    Text +=
        concat("acc2cuda_result(", HostRegion, ", &", hostName(U, V), ");\n");
  return Text;
}

std::string hostPrivate(const Unit &U, const Private &Copy) {
  std::string Name = Copy.Var->getNameAsString();
  if (Copy.Section)
    return concat("ACC2CUDA_PRIVATE_SECTION(", Name, ", (",
                  hostStart(U, *Copy.Section), "), (",
                  hostLength(U, *Copy.Section, Name), "), ", int(Copy.First),
                  ");\n");
  QualType T = objectType(Copy.Var);
  bool Copies = startsAsCopy(Copy);
  return concat(!Copies            ? "ACC2CUDA_PRIVATE("
                : T->isArrayType() ? "ACC2CUDA_FIRSTPRIVATE_ARRAY("
                                   : "ACC2CUDA_FIRSTPRIVATE(",
                Name, ");\n");
}

} // namespace acc2cuda
