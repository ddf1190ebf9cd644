// The walk over calls: those that glibc hides in macros, those for which CUDA
// would choose another overload, printf, and CUDA's own.

#include "DeviceWalker.h"
#include "acc2cuda/Analysis/Syntax.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/FormatString.h"
#include "clang/AST/ParentMap.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace acc2cuda {

static StringRef calleeName(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

/// The call that \p S is the heart of, in the expansion of one of glibc's
/// macros: its name on the device and its argument.
static std::pair<std::string, const Expr *> disguisedCall(const Stmt *S) {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S);
      Choice && calleeName(Choice->getFalseExpr()) == "__assert_fail") {
    const auto *Cast = dyn_cast<CXXStaticCastExpr>(Choice->getCond());
    return {"assert", Cast ? Cast->getSubExpr() : Choice->getCond()};
  }
  if (const auto *If = dyn_cast<IfStmt>(S);
      If && calleeName(If->getElse()) == "__assert_fail")
    return {"assert", If->getCond()};
  if (StringRef Name = calleeName(S); Name == "toupper" || Name == "tolower")
    return {"acc::" + Name.str(), cast<CallExpr>(S)->getArg(0)};
  // `(*__ctype_b_loc())[(int)(c)] & _ISdigit`
  if (const auto *Test = dyn_cast<BinaryOperator>(S)) {
    const auto *Entry =
        dyn_cast<ArraySubscriptExpr>(Test->getLHS()->IgnoreImpCasts());
    const auto *Bit = dyn_cast<DeclRefExpr>(Test->getRHS()->IgnoreCasts());
    if (Entry && Bit && Bit->getDecl()->getName().starts_with("_IS"))
      return {"acc::is" + Bit->getDecl()->getName().substr(3).str(),
              Entry->getIdx()->IgnoreParenCasts()};
  }
  return {};
}

/// `assert` and the macros of <ctype.h> expand to code for the host.
bool DeviceWalker::restoreLibraryCall(const Stmt *S) {
  const SourceManager &SM = Context.getSourceManager();
  if (!isa<ParenExpr>(S) || !SM.isInSystemMacro(S->getBeginLoc()))
    return false;
  // The parenthesis must be that macro's own, not one of a macro around it.
  StringRef Macro =
      Lexer::getImmediateMacroName(S->getBeginLoc(), SM, Context.getLangOpts());
  if (Macro != "assert" && Macro != "__isctype" && Macro != "__tobody")
    return false;
  std::pair<std::string, const Expr *> Call;
  walk(S, [&](const Stmt *Inner) {
    if (!Call.second)
      Call = disguisedCall(Inner);
    return !Call.second && SM.isInSystemMacro(Inner->getBeginLoc());
  });
  if (!Call.second)
    return false;
  if (Macro != "assert")
    Device.include(ExtrasHeader);
  if (Mode == Editing::All)
    replace(S->getSourceRange(), Call.first + "(" + capture(Call.second) + ")");
  else
    TraverseStmt(Call.second);
  return true;
}

/// A GPU's printf knows only the lengths `h`, `l` and `ll`. It prints `%zu` as
/// it stands, and then takes the wrong arguments.
void DeviceWalker::rewriteFormat(const CallExpr *Call) {
  constexpr unsigned MostArguments = 32;
  if (Call->getNumArgs() > 1 + MostArguments)
    Device.error(Call->getBeginLoc(), "a GPU's printf takes at most " +
                                          Twine(MostArguments) +
                                          " arguments after its format");
  const auto *Literal =
      dyn_cast<StringLiteral>(Call->getArg(0)->IgnoreParenImpCasts());
  if (!Literal)
    return;
  using analyze_printf::LengthModifier;
  using analyze_printf::PrintfSpecifier;
  struct Collector : analyze_format_string::FormatStringHandler {
    std::vector<PrintfSpecifier> All;
    bool HandlePrintfSpecifier(const PrintfSpecifier &Found, const char *,
                               unsigned, const TargetInfo &) override {
      All.push_back(Found);
      return true;
    }
  } Specifiers;
  StringRef Written = Literal->getString();
  analyze_format_string::ParsePrintfString(
      Specifiers, Written.begin(), Written.end(), Context.getLangOpts(),
      Context.getTargetInfo(), /*isFreeBSDKPrintf=*/false);

  std::string Format = Written.str();
  for (const PrintfSpecifier &Each : llvm::reverse(Specifiers.All)) {
    const LengthModifier &Length = Each.getLengthModifier();
    if (llvm::is_contained({LengthModifier::AsSizeT, LengthModifier::AsPtrDiff,
                            LengthModifier::AsIntMax},
                           Length.getKind())) {
      Format[Length.getStart() - Written.begin()] = 'l';
    } else if (Length.getKind() == LengthModifier::AsChar &&
               Each.getArgIndex() + 1 < Call->getNumArgs()) {
      Format.erase(Length.getStart() - Written.begin(), Length.getLength());
      convert(Call->getArg(Each.getArgIndex() + 1),
              Each.getConversionSpecifier().isUIntArg() ? Context.UnsignedCharTy
                                                        : Context.SignedCharTy);
    } else if (Each.getConversionSpecifier().isAnyIntArg() &&
               Each.getArgIndex() + 1 < Call->getNumArgs()) {
      // The host forgives `%d` for a `size_t`. A GPU packs the arguments, and
      // would read all that follow from the wrong place.
      const Expr *Argument = Call->getArg(Each.getArgIndex() + 1);
      const QualType Read = Length.getKind() == LengthModifier::None ||
                                    Length.getKind() == LengthModifier::AsShort
                                ? Context.IntTy
                                : Context.LongTy;
      if (!Argument->isTypeDependent() &&
          Argument->getType()->isIntegerType() &&
          Context.getTypeSize(Argument->getType()) != Context.getTypeSize(Read))
        convert(Argument, Read);
    }
  }
  // The CUDA C++ Programming Guide's %[flags][width][.precision][size]type.
  static const llvm::Regex Documented(
      "^%[-+ "
      "#0]*(\\*|[0-9]*)(\\.[0-9]*)?(h|hh|l|ll|z|t|j)?[cdiouxXpeEfgGaAs%]");
  for (const PrintfSpecifier &Each : Specifiers.All) {
    const size_t End =
        Each.getConversionSpecifier().getStart() - Written.begin() + 1;
    const StringRef Text = Written.slice(Written.rfind('%', End - 1), End);
    if (!Documented.match(Text))
      Device.U.warning(Literal->getBeginLoc(),
                       "a GPU's printf does not take '" + Text + "'");
  }
  if (Format != Written)
    replace(Literal->getSourceRange(), quoted(Format));
}

/// What takes the value of \p E, or null if it is dropped.
static const Stmt *consumerOf(const Stmt *Body, const Expr *E) {
  const ParentMap Parents(const_cast<Stmt *>(Body));
  while (const Stmt *Outer = Parents.getParent(E)) {
    const auto *Pair = dyn_cast<BinaryOperator>(Outer);
    const auto *Choice = dyn_cast<ConditionalOperator>(Outer);
    if (Pair && Pair->isCommaOp() && Pair->getLHS() == E)
      return nullptr;
    const bool PassesItOn =
        isa<ParenExpr, CastExpr, FullExpr>(Outer) ||
        (Choice && Choice->getCond() != E) ||
        (Pair && (Pair->isCommaOp() || Pair->isLogicalOp()) &&
         Pair->getRHS() == E);
    if (!PassesItOn)
      return !E->getType()->isVoidType() && Parents.isConsumedExpr(E) ? Outer
                                                                      : nullptr;
    E = cast<Expr>(Outer);
  }
  return nullptr;
}

/// Whether \p S asks only if a result is negative.
static bool testsForFailure(const Stmt *S, const ASTContext &Context) {
  const auto *Test = dyn_cast<BinaryOperator>(S);
  if (!Test || !Test->isComparisonOp() || Test->isInstantiationDependent())
    return false;
  const auto Bound = Test->getRHS()->getIntegerConstantExpr(Context);
  return Bound && (Bound->isNegative() ||
                   (Bound->isZero() && (Test->getOpcode() == BO_LT ||
                                        Test->getOpcode() == BO_GE)));
}

/// A function that only passes the result on may have callers that drop it.
static void checkPrintfResult(DeviceUnit &Device, const CallExpr *Call) {
  // Most calls are plainly statements, which spares a search of the function.
  if (const auto Tokens = tokensOf(Device.Log, Call->getSourceRange());
      Tokens && Device.Log[Tokens->Last + 1].is(tok::semi) &&
      Device.Log[Tokens->First - 1].isOneOf(tok::semi, tok::l_brace,
                                            tok::r_brace))
    return;
  const FunctionDecl *Function = Device.Here->Function;
  const Stmt *User = Function && Function->hasBody() && !Device.IsUnevaluated
                         ? consumerOf(Function->getBody(), Call)
                         : nullptr;
  const StringRef Fact = "a GPU's printf returns the number of its arguments, "
                         "not of the characters that it wrote";
  if (isa_and_nonnull<ReturnStmt>(User))
    Device.U.warning(Call->getBeginLoc(), Fact);
  else if (User && !testsForFailure(User, Device.U.Context))
    Device.error(Call->getBeginLoc(), Fact);
}

/// C has one `sqrt` and one `abs`, and so has C++ until `std`'s are visible.
/// CUDA would choose among all of its overloads.
bool DeviceWalker::VisitCallExpr(const CallExpr *Call) {
  StringRef Name = calleeName(Call);
  Name.consume_front("__builtin_");
  if (Name == "printf" && Call->getNumArgs() > 0 &&
      isLibraryFunction(Call->getDirectCallee())) {
    // The format is the same for every instantiation of a template.
    llvm::SaveAndRestore Shared(Mode,
                                Mode == Editing::Names ? Editing::All : Mode);
    rewriteFormat(Call);
    checkPrintfResult(Device, Call);
  }
  bool IsFloatVersion = Name.ends_with("f") && isMathFunction(Name.drop_back());
  if ((Name != "abs" && !isMathFunction(Name)) || IsFloatVersion ||
      !isLibraryFunction(Call->getDirectCallee()) ||
      !libraryName(Call->getDirectCallee()))
    return true;
  // The C function is the same for every instantiation of a template.
  llvm::SaveAndRestore Shared(Mode, Mode == Editing::Names &&
                                            Call->getDirectCallee()->isExternC()
                                        ? Editing::All
                                        : Mode);
  for (const Expr *Argument : Call->arguments()) {
    const Expr *Written = Argument->IgnoreImpCasts();
    QualType From = Written->getType(), To = Argument->getType();
    // `std::pow(float, int)` computes in double.
    if (To->isRealFloatingType() && Call->getType()->isRealFloatingType())
      To = Call->getType();
    bool IsPromoted = From->isIntegerType() && Call->getNumArgs() == 1 &&
                      (Name != "abs" || Context.isPromotableIntegerType(From));
    if (!From->isRealType() || IsPromoted ||
        Context.hasSameUnqualifiedType(From, To))
      continue;
    const auto *Literal = dyn_cast<IntegerLiteral>(Written);
    if (Literal && Literal->getLocation().isFileID() &&
        To->isSpecificBuiltinType(BuiltinType::Double))
      replace(Literal->getSourceRange(),
              llvm::toString(Literal->getValue(), 10, false) + ".0");
    else
      convert(Argument, To);
  }
  return true;
}

/// The program's own `atomicAdd` would get another name; CUDA's keeps it.
void DeviceWalker::referenceBuiltin(const DeclRefExpr *Name) {
  StringRef Spelling = Name->getDecl()->getName();
  if (Spelling.consume_front("__builtin_"))
    replace(Name->getLocation(), "acc::" + Spelling.str(), Editing::Names);
  else if (Spelling != Device.Names.spell(Spelling))
    replace(Name->getLocation(), Spelling.str(), Editing::Names);
}

bool DeviceWalker::TraverseCallExpr(const CallExpr *Call) {
  // Another instantiation may have replaced the name, which is then not
  // visited.
  const auto *Name = dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts());
  if (const FunctionDecl *Callee = Call->getDirectCallee();
      Callee && Name && Mode == Editing::Names) {
    if (!isLibraryFunction(Callee))
      Device.noteSharedCallee(Name->getLocation(), /*IsOwn=*/true);
    else if (isReplaced(Name->getLocation()))
      Device.needFunction(Callee);
  }
  llvm::SaveAndRestore Current(CurrentCall, Call);
  return Base::TraverseCallExpr(Call);
}

} // namespace acc2cuda
