// Guards, barriers and broadcasts in a team's code, and atomics.

#include "acc2cuda/Emit/Kernel/KernelWriter.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

StringRef atomicOperator(BinaryOperatorKind Op) {
  switch (Op) {
  case BO_Sub:
    return "acc::subtract";
  case BO_Mul:
    return "acc::multiply";
  case BO_Div:
    return "acc::divide";
  case BO_And:
    return "acc::bit_and";
  case BO_Or:
    return "acc::bit_or";
  case BO_Xor:
    return "acc::bit_xor";
  case BO_Shl:
    return "acc::shift_left";
  case BO_Shr:
    return "acc::shift_right";
  default:
    return "acc::add";
  }
}

} // namespace

StringRef KernelWriter::teamName(Team By) {
  static constexpr const char *Names[] = {"acc::thread", "acc::warp",
                                          "acc::block", "acc::vector"};
  return Names[static_cast<int>(By)];
}

std::string KernelWriter::barrier(Team By) {
  return By == Team::Block  ? "__syncthreads();\n"
         : By == Team::Warp ? "__syncwarp();\n"
                            : concat("acc::sync<", teamName(By), ">();\n");
}

std::string KernelWriter::leaderTest(Team By, bool Negated) const {
  bool OneRow = !K.FittedThreads &&
                llvm::all_of(llvm::drop_begin(K.Block), [](const Size &Axis) {
                  return !Axis.Value && Axis.Constant == 1;
                });
  return concat(By != Team::Block || OneRow ? "threadIdx.x"
                                            : "acc::block::rank()",
                Negated ? " != 0" : " == 0");
}

bool KernelWriter::writeStep(const TeamStep &Step, const Stmt *S,
                             bool InBlock) {
  if (Step.Once) {
    const auto *Value = cast<Expr>(S);
    QualType T = Value->isGLValue()
                     ? U.Context.getLValueReferenceType(Value->getType())
                     : Value->getType();
    Changes.before(S, concat("acc::once<", teamName(Step.By), ">([&]() -> ",
                             Source.declare(T), " { return "));
    Changes.after(S, "; })");
    return false;
  }
  const auto *Block = dyn_cast<CompoundStmt>(S);
  bool ClosesBlock = Block && Step.BarrierAfter && !Step.LeaderUntil;
  bool Adds = Step.BarrierBefore || Step.LeaderUntil ||
              (Step.BarrierAfter && !ClosesBlock);
  if (Adds && !isa<DeclStmt>(S) && (!InBlock || !Step.HoistedCalls.empty())) {
    Changes.before(S, "{\n");
    Changes.after(Step.LeaderUntil ? Step.LeaderUntil : S, "\n}");
    InBlock = true;
  }
  if (Step.BarrierBefore)
    Changes.before(S, barrier(Step.By));
  if (ClosesBlock)
    Changes.before(Block->getRBracLoc(), barrier(Step.By));
  else if (Step.BarrierAfter)
    Changes.after(S, "\n" + StringRef(barrier(Step.By)).drop_back().str());
  for (const CallExpr *Call : Step.HoistedCalls) {
    std::string Name = uniqueName(name(Call->getDirectCallee()) + "_result",
                                  Call->getBeginLoc());
    Changes.before(
        S, concat("auto &&", Name, " = ", text(Call), ";\n", barrier(Step.By)));
    Changes.replace(Call, Name);
  }
  if (!Step.LeaderUntil)
    return InBlock;
  bool Braces = Step.LeaderUntil != S || !isa<Expr, CompoundStmt>(S);
  std::string After = Braces ? "\n}" : "";
  for (const VarDecl *V : Step.Broadcast)
    After +=
        concat("\nacc::broadcast<", teamName(Step.By), ">(", name(V), ");");
  Changes.before(S,
                 concat("if (", leaderTest(Step.By), Braces ? ") {\n" : ") "));
  Changes.after(Step.LeaderUntil, After);
  return Braces;
}

void KernelWriter::writeAtomic(const Stmt *S, const AtomicForm &Form) {
  std::string Target = text(Form.Target);
  std::string Operand = Form.Operand ? text(Form.Operand) : "1", Call;
  if (Form.What == AtomicForm::Kind::Read) {
    Call = concat("acc::atomic_read(", Target, ")");
  } else if (Form.What == AtomicForm::Kind::Write) {
    Call = concat(Form.Capture ? "acc::atomic_exchange(" : "acc::atomic_write(",
                  Target, ", ", Operand, ")");
  } else {
    bool Commutes = Form.Op != BO_Sub && Form.Op != BO_Div &&
                    !BinaryOperator::isShiftOp(Form.Op);
    std::string Op = atomicOperator(Form.Op).str();
    Call = concat(Form.CapturesNewValue || !Form.Capture ? "acc::atomic_update<"
                                                         : "acc::atomic_fetch<",
                  Form.Reversed && !Commutes ? concat("acc::reversed<", Op, ">")
                                             : Op,
                  ">(", Target, ", ", Operand, ")");
  }
  Changes.replace(
      U.Directives.at(S)->Body,
      concat(Form.Capture ? text(Form.Capture) + " = " : "", Call, ";"));
}

} // namespace acc2cuda
