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

/// Runs \p Code as it is written unless \p Test holds.
LoopText unlessInOrder(const Unit &U, const std::string &Test,
                       const Stmt *Code) {
  return {concat("if (!(", Test, ")) {\n", hostText(U, Code), ";\n} else {\n"),
          "", "\n}"};
}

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
  if (R.Section) {
    Target += concat("[", hostStart(U, *R.Section), " : ",
                     hostLength(U, *R.Section, Target), "]");
    for (const ConstantArrayType *Row =
             U.Context.getAsConstantArrayType(R.Type);
         Row; Row = U.Context.getAsConstantArrayType(Row->getElementType()))
      Target += concat("[0 : ", Row->getSExtSize(), "]");
  }
  const QualType Element = U.Context.getBaseElementType(R.Type);
  std::string Operator = spelling(R.Op).str();
  if ((R.Op == ReductionOp::Max || R.Op == ReductionOp::Min) &&
      Element->isRealFloatingType())
    Operator = concat("acc2cuda_", Operator, "imum");
  // Clang would add the bytes, and take two for false.
  else if (R.Op == ReductionOp::Add && Element->isBooleanType())
    Operator = "||";
  return concat(" reduction(", Operator, " : ", Target, ")");
}

std::string CoreWriter::team() const {
  SmallVector<std::string, 2> Conditions;
  if (Construct.If)
    Conditions.emplace_back(IfValue);
  if (Core.Tested && !Core.Copied)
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
  if (!Core.Bindings.empty()) {
    std::string Outer = "{\n", Inner = "{\n";
    for (const BindingDecl *Binding : Core.Bindings) {
      const StringRef Name = Binding->getName();
      Outer += concat("auto &acc2cuda_bound_", Name, " = ", Name, ";\n");
      Inner += concat("auto &", Name, " = acc2cuda_bound_", Name, ";\n");
    }
    Text.Before.insert(0, Outer + Inner);
    Text.After += "}}";
  }
  Text.Before += team() + pragma(concat(Core.Simd ? "for simd" : "for",
                                        " schedule(static) nowait", Clauses));
  Text.After.insert(0, Core.PlainHeader ? "\n}" : "\n}}\n");
  if (Core.Copied) {
    const LoopText Choice =
        unlessInOrder(U, launchTest(U, *Core.Tested), L.For);
    Text.Before.insert(0, Choice.Before);
    Text.After += Choice.After;
  }
  return Text;
}

std::vector<LoopText> writeAll(const Unit &U, const Region &R,
                               ArrayRef<CoreLoop> Loops) {
  std::vector<LoopText> Texts;
  for (const CoreLoop &Core : Loops)
    Texts.push_back(CoreWriter(U, *R.Construct, Core).write());
  // The loops may count on each scalar having one name.
  if (!R.ScalarTests.empty() && !Loops.empty())
    Texts.push_back(unlessInOrder(U, scalarTest(U, R, /*OnCores=*/true),
                                  R.Construct->Body));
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
  if (Texts.size() > Loops.size()) {
    const Stmt *Body = First.Construct->Body;
    if (effectsOf(U, Body).HasLabel)
      return U.warning(First.Construct->Location,
                       "this region runs on one core, because it has a label "
                       "and may reach a scalar under two names");
    Changes.before(Body, Texts.back().Before);
    Changes.after(Body, Texts.back().After);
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
  // Wider values would need libatomic, and Clang updates a `bool` as a byte.
  bool Locks = false;
  for (const Directive *Each : Instances) {
    Form = analyzeAtomic(U, *Each);
    if (!Form)
      return;
    Locks |= U.Context.getTypeSize(Form->Target->getType()) > 64 ||
             Form->Target->getType()->isAnyComplexType() ||
             Form->Target->getType()->isBooleanType();
  }
  using Kind = AtomicForm::Kind;
  StringRef Clause = Form->What == Kind::Read    ? "read"
                     : Form->Capture             ? "capture"
                     : Form->What == Kind::Write ? "write"
                                                 : "update";
  Changes.before(D.Body, pragma(Locks ? "critical(acc2cuda_atomic)"
                                      : concat("atomic ", Clause)));
  // In a template, OpenMP does not take a call for an object.
  if (D.Function->isTemplateInstantiation() && Form->What != Kind::Update)
    for (const Expr *Object : {Form->Target, Form->Capture})
      if (Object && isa<CallExpr>(Object->IgnoreParens()))
        Changes.before(Object, "*&");
}

} // namespace acc2cuda
