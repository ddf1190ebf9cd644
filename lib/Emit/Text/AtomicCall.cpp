#include "acc2cuda/Emit/Text/AtomicCall.h"

#include "acc2cuda/Emit/Text/Arithmetic.h"
#include "acc2cuda/Frontend/AtomicOperator.h"

using namespace clang;

namespace acc2cuda {

using Kind = AtomicForm::Kind;

std::string atomicCall(const AtomicForm &Form,
                       llvm::function_ref<std::string(const Expr *)> TextOf) {
  std::string Target = TextOf(Form.Target);
  std::string Operand = Form.Operand ? TextOf(Form.Operand) : "1", Call;
  if (Form.What == Kind::Read) {
    Call = concat("acc::atomic_read(", Target, ")");
  } else if (Form.What == Kind::Write) {
    Call = concat(Form.Capture ? "acc::atomic_exchange(" : "acc::atomic_write(",
                  Target, ", ", Operand, ")");
  } else {
    bool Commutes = Form.Op != BO_Sub && Form.Op != BO_Div &&
                    !BinaryOperator::isShiftOp(Form.Op);
    std::string Op =
        concat("acc::", atomicOperator(BinaryOperator::getOpcodeStr(Form.Op)));
    Call = concat(Form.CapturesNewValue || !Form.Capture ? "acc::atomic_update<"
                                                         : "acc::atomic_fetch<",
                  Form.Reversed && !Commutes ? concat("acc::reversed<", Op, ">")
                                             : Op,
                  ">(", Target, ", ", Operand, ")");
  }
  return concat(Form.Capture ? TextOf(Form.Capture) + " = " : "", Call, ";");
}

} // namespace acc2cuda
