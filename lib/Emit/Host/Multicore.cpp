// -acc=multicore: OpenMP directives in the host version of a region.
//
//   #pragma acc parallel loop        #pragma omp parallel num_threads(...)
//   for (int i = 0; i < n; i++)      #pragma omp for simd reduction(+: sum)
//     sum += a[i];                   for (int i = 0; i < n; i++) sum += a[i];

#include "acc2cuda/Plan/Multicore.h"
#include "acc2cuda/Emit/Host/HostCode.h"

#include "acc2cuda/Analysis/Reduction.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// What goes before a loop, in place of its header, and after it.
struct LoopText {
  std::string Before, Header, After;

  bool operator==(const LoopText &) const = default;
};

std::string pragma(const std::string &Text) {
  return concat("\n#pragma omp ", Text, "\n");
}

class CoreWriter {
public:
  CoreWriter(const Unit &U, const Directive &Construct, const CoreLoop &Core)
      : U(U), Construct(Construct), Core(Core), L(*Core.Planned) {}
  LoopText write() const;

private:
  std::string name(const VarDecl *V) const;
  std::string clause(StringRef Kind, ArrayRef<const VarDecl *> Variables) const;
  std::string reduction(const Reduction &R) const;
  std::string team() const;
  LoopText countedHeader() const;

  const Unit &U;
  const Directive &Construct;
  const CoreLoop &Core;
  const Loop &L;
};

/// As the loop spells it, which may be with a namespace.
std::string CoreWriter::name(const VarDecl *V) const {
  std::string Name = V->getNameAsString();
  walk(L.Body, [&](const Stmt *S) {
    if (const auto *Use = dyn_cast<DeclRefExpr>(S);
        Use && Use->hasQualifier() && variableOf(Use) == V)
      Name = hostText(U, Use);
    return true;
  });
  return Name;
}

std::string CoreWriter::clause(StringRef Kind,
                               ArrayRef<const VarDecl *> Variables) const {
  if (Variables.empty())
    return "";
  auto Names =
      llvm::map_to_vector(Variables, [&](const VarDecl *V) { return name(V); });
  return concat(" ", Kind, "(", llvm::join(Names, ", "), ")");
}

std::string CoreWriter::reduction(const Reduction &R) const {
  std::string Target = R.Part ? hostText(U, R.Part) : name(R.Var);
  if (R.Section)
    Target += concat("[", hostStart(U, *R.Section), " : ",
                     hostLength(U, *R.Section, Target), "]");
  bool Ordered = (R.Op == ReductionOp::Max || R.Op == ReductionOp::Min) &&
                 U.Context.getBaseElementType(R.Type)->isRealFloatingType();
  return concat(" reduction(", Ordered ? "acc2cuda_" : "", spelling(R.Op),
                Ordered ? "imum" : "", " : ", Target, ")");
}

std::string CoreWriter::team() const {
  SmallVector<std::string, 2> Conditions;
  if (Construct.If)
    Conditions.emplace_back(IfValue);
  if (Core.Tested)
    Conditions.push_back(launchTest(U, *Core.Tested));
  std::string Test = llvm::join(Conditions, " && ");
  llvm::replace(Test, '\n', ' ');
  std::string Text =
      pragma(concat("parallel num_threads(acc2cuda_cores())",
                    Test.empty() ? "" : concat(" if (", Test, ")")));
  Text += "{\n";
  for (const Private &Copy : Core.Sections)
    Text += hostPrivate(U, Copy);
  return Text;
}

/// Counts the trips, and computes the header's variables from the trip number.
LoopText CoreWriter::countedHeader() const {
  const LoopForm &Form = *L.Form;
  LoopText Text{"{\n",
                "for (long long acc2cuda_trip = 0; acc2cuda_trip < "
                "acc2cuda_trips; ++acc2cuda_trip) { ",
                ""};
  if (const Stmt *Init = cast<ForStmt>(L.For)->getInit())
    Text.Before += StringRef(hostText(U, Init)).rtrim("; ").str() + ";\n";
  std::vector<Induction> Variables = Form.Companions;
  Variables.push_back(Form.Index);
  for (const Induction &Each : Variables) {
    if (!Each.Stepped)
      continue;
    StringRef Name = Each.Var->getName();
    Text.Before += concat(
        "const __typeof__(", Name, ") acc2cuda_from_", Name, " = ", Name,
        ";\nconst long long acc2cuda_step_", Name, " = ",
        Each.Subtracted ? "-" : "",
        Each.Step ? "(long long)" + hostPrimary(U, Each.Step) : "1", ";\n");
    std::string Value =
        concat(Name, " = (__typeof__(", Name, "))(acc2cuda_from_", Name,
               " + acc2cuda_step_", Name);
    Text.Header += concat("__attribute__((unused)) __typeof__(", Name, ") ",
                          Value, " * acc2cuda_trip); ");
    if (!Each.DeclaredInHeader)
      Text.After += concat(Value, " * acc2cuda_trips);\n");
  }
  Text.Before += concat(
      "const long long acc2cuda_trips = ",
      hostSpeller(U).trips(Form, Form.Index.Var->getNameAsString()), ";\n");
  Text.After += "}";
  return Text;
}

LoopText CoreWriter::write() const {
  std::string Clauses = clause("private", Core.Uninitialized) +
                        clause("firstprivate", Core.First) +
                        clause("lastprivate", Core.Last);
  for (const Reduction &R : Core.Reductions)
    Clauses += reduction(R);
  if (Core.Unrolled)
    return {"\n#pragma unroll 8\n"};
  if (!Core.Threads)
    return {Core.Simd ? pragma("simd" + Clauses) : ""};
  LoopText Text = Core.PlainHeader ? LoopText() : countedHeader();
  Text.Before += team() + pragma(concat(Core.Simd ? "for simd" : "for",
                                        " schedule(static) nowait", Clauses));
  Text.After.insert(0, Core.PlainHeader ? "\n}" : "\n}}\n");
  return Text;
}

std::vector<LoopText> writeAll(const Unit &U, const Region &R,
                               ArrayRef<CoreLoop> Loops) {
  std::vector<LoopText> Texts;
  for (const CoreLoop &Core : Loops)
    Texts.push_back(CoreWriter(U, *R.Construct, Core).write());
  return Texts;
}

} // namespace

void spreadOverCores(const Unit &U, ArrayRef<const Region *> Instances,
                     Edits &Changes, StatementSet &OwnAtomics) {
  const Region &First = *Instances.front();
  std::vector<CoreLoop> Loops = planCores(U, First);
  std::vector<LoopText> Texts = writeAll(U, First, Loops);
  auto SameLoop = [](const CoreLoop &A, const CoreLoop &B) {
    return A.Planned->For->getBeginLoc() == B.Planned->For->getBeginLoc();
  };
  for (const Region *Other : Instances.drop_front()) {
    std::vector<CoreLoop> Others = planCores(U, *Other);
    if (!llvm::equal(Loops, Others, SameLoop) ||
        writeAll(U, *Other, Others) != Texts)
      return U.warning(First.Construct->Location,
                       "this region runs on one core, because its "
                       "instantiations would each need other OpenMP code");
  }
  for (auto [Core, Text] : llvm::zip(Loops, Texts)) {
    OwnAtomics.insert_range(Core.OwnAtomics);
    const Loop &L = *Core.Planned;
    // Before any hints, but inside what the loop's own directive declares.
    const Stmt *Whole = isa<AttributedStmt>(L.Node) ? L.Node : L.For;
    Changes.before(Whole, Text.Before);
    Changes.after(Whole, Text.After);
    if (!Text.Header.empty())
      Changes.replace(L.Form->Header, Text.Header);
  }
}

void makeAtomic(const Unit &U, ArrayRef<const Directive *> Instances,
                Edits &Changes) {
  const Directive &D = *Instances.front();
  std::optional<AtomicForm> Form;
  // Wider values would need libatomic.
  bool Wide = false;
  for (const Directive *Each : Instances) {
    Form = analyzeAtomic(U, *Each);
    if (!Form)
      return;
    Wide |= U.Context.getTypeSize(Form->Target->getType()) > 64 ||
            Form->Target->getType()->isAnyComplexType();
  }
  using Kind = AtomicForm::Kind;
  StringRef Clause = Form->What == Kind::Read    ? "read"
                     : Form->Capture             ? "capture"
                     : Form->What == Kind::Write ? "write"
                                                 : "update";
  Changes.before(D.Body, pragma(Wide ? "critical(acc2cuda_atomic)"
                                     : concat("atomic ", Clause)));
}

} // namespace acc2cuda
