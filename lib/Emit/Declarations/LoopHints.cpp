// `#pragma unroll` stays on its loop, in the form that both compilers of the
// `.cu` take. Beside `acc loop` the AST lacks it, and a template's text serves
// every instantiation, so its count is also read from the text:
//
//   #pragma unroll(N * WAYS)       =>    #pragma unroll N * 2
//
// A count that cannot be told is dropped with its pragma, which is only a hint.

#include "DeviceWalker.h"

#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

constexpr int MostMacroDepth = 8;

/// \p Text with what \p Replace gives for each of its names that is no member.
std::optional<std::string> withNamesReplaced(
    StringRef Text,
    llvm::function_ref<std::optional<std::string>(StringRef)> Replace) {
  auto IsInWord = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  std::string Result;
  while (!Text.empty()) {
    const StringRef Word = IsInWord(Text[0]) ? Text.take_while(IsInWord)
                                             : Text.take_until(IsInWord);
    Text = Text.substr(Word.size());
    const bool IsName = IsInWord(Word[0]) && !llvm::isDigit(Word[0]) &&
                        !StringRef(Result).rtrim().ends_with("::");
    const std::optional<std::string> New = IsName ? Replace(Word) : Word.str();
    if (!New)
      return std::nullopt;
    Result += *New;
  }
  return Result;
}

std::optional<std::string> withoutMacros(const Unit &U, StringRef Text,
                                         SourceLocation Where, int Depth = 0) {
  Preprocessor &PP = U.Tokens.preprocessor();
  return withNamesReplaced(
      Text, [&](StringRef Name) -> std::optional<std::string> {
        const MacroInfo *Macro =
            PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name), Where)
                .getMacroInfo();
        if (!Macro)
          return Name.str();
        if (Macro->isFunctionLike() || Depth == MostMacroDepth)
          return std::nullopt;
        SmallVector<std::string, 4> Body;
        for (const Token &Each : Macro->tokens())
          Body.push_back(PP.getSpelling(Each));
        return withoutMacros(U, llvm::join(Body, " "), Where, Depth + 1);
      });
}

/// The count of the `unroll` above the token \p Loop, which may be empty.
std::optional<std::string> countAbove(const Unit &U, unsigned Loop) {
  const TokenLog &Log = U.Tokens;
  for (unsigned Above = Loop; Above > 0 && Log.pragma(Above - 1); --Above) {
    StringRef Hint = Log.pragma(Above - 1)->Text;
    Hint.consume_front("GCC ");
    if (Hint == "nounroll")
      return "1";
    if (!Hint.consume_front("unroll") || Hint.starts_with("_"))
      continue;
    const std::optional<std::string> Text =
        withoutMacros(U, Hint, Log[Loop].getLocation());
    if (!Text)
      continue;
    // In CUDA, Clang takes no count that starts with a parenthesis.
    StringRef Count = StringRef(*Text).trim();
    while (Count.starts_with("(") && Count.ends_with(")"))
      Count = Count.drop_front().drop_back().trim();
    if (!Count.starts_with("(") && Count.find('(') <= Count.find(')'))
      return Count.str();
  }
  return std::nullopt;
}

bool isTemplateParameter(const Decl *Inside, StringRef Name) {
  for (; Inside; Inside = cast_or_null<Decl>(Inside->getDeclContext())) {
    const Decl *Pattern = Inside;
    if (const auto *F = dyn_cast<FunctionDecl>(Inside))
      Pattern = patternOf(F);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Inside);
        Class && Class->getTemplateInstantiationPattern())
      Pattern = Class->getTemplateInstantiationPattern();
    if (const TemplateParameterList *List =
            Pattern->getDescribedTemplateParams();
        List && llvm::any_of(*List, [&](const NamedDecl *Parameter) {
          return Parameter->getName() == Name;
        }))
      return true;
  }
  return false;
}

/// The nearest declaration of \p Name that stands in or around \p Inside.
const NamedDecl *lookUp(const DeclContext *Inside, DeclarationName Name,
                        SourceLocation Before) {
  const SourceManager &SM = Inside->getParentASTContext().getSourceManager();
  const NamedDecl *Found = nullptr;
  for (; Inside && !Found; Inside = Inside->getParent()) {
    if (!Inside->isFunctionOrMethod()) {
      if (const auto All = Inside->getRedeclContext()->lookup(Name);
          !All.empty() && !Inside->getRedeclContext()->isFunctionOrMethod())
        Found = All.front();
      continue;
    }
    auto Consider = [&](const Decl *D) {
      if (const auto *Named = dyn_cast<NamedDecl>(D);
          Named && Named->getDeclName() == Name &&
          SM.isBeforeInTranslationUnit(D->getLocation(), Before))
        Found = Named;
    };
    for (const Decl *D : Inside->decls())
      if (const auto *Enum = dyn_cast<EnumDecl>(D))
        llvm::for_each(Enum->enumerators(), Consider);
      else
        Consider(D);
  }
  return Found;
}

/// Its value, or else its name if that depends on a template's parameters.
std::optional<std::string> spellConstant(const NamedDecl *D) {
  const auto *Item = dyn_cast_or_null<EnumConstantDecl>(D);
  const auto *V = dyn_cast_or_null<VarDecl>(D);
  if (!Item && (!V || !V->getType().isConstQualified() || isa<ParmVarDecl>(V) ||
                !V->hasInit()))
    return std::nullopt;
  const Expr *Value = Item ? Item->getInitExpr() : V->getInit();
  if (Value ? Value->isValueDependent() : D->isTemplated())
    return D->getName().str();
  const std::optional<llvm::APSInt> Number =
      Item ? Item->getInitVal()
           : Value->getIntegerConstantExpr(D->getASTContext());
  return Number ? std::optional(llvm::toString(*Number, 10)) : std::nullopt;
}

} // namespace

/// A plain number needs no walk, so it is kept in any text.
void DeviceUnit::addLoopHints(TokenRange Range, TokenEdits &Changes) const {
  for (unsigned Index = Range.First; Index <= Range.Last; ++Index)
    if (Log[Index].isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
      if (const std::optional<std::string> Count = countAbove(U, Index);
          Count && llvm::all_of(*Count, llvm::isDigit))
        Changes.hint(Index, "#pragma unroll " + *Count);
}

bool DeviceWalker::VisitAttributedStmt(const AttributedStmt *Loop) {
  for (const Attr *Attribute : Loop->getAttrs()) {
    const auto *Hint = dyn_cast<LoopHintAttr>(Attribute);
    auto First = Log.find(Loop->getSubStmt()->getBeginLoc());
    if (Hint && First && Mode == Editing::All &&
        Hint->getOption() == LoopHintAttr::UnrollCount &&
        !Hint->getValue()->isValueDependent())
      Changes.hint(
          *First,
          "#pragma unroll " +
              llvm::toString(Hint->getValue()->EvaluateKnownConstInt(Context),
                             10));
  }
  return true;
}

void DeviceWalker::keepNamedCount(const Stmt *Loop) {
  const FunctionDecl *F = Device.Here->Function;
  const std::optional<unsigned> First = Log.find(Loop->getBeginLoc());
  const std::optional<std::string> Written = First && F && Mode != Editing::None
                                                 ? countAbove(Device.U, *First)
                                                 : std::nullopt;
  if (!Written || Written->empty())
    return;
  const std::optional<std::string> Count = withNamesReplaced(
      *Written, [&](StringRef Name) -> std::optional<std::string> {
        if (Name == "sizeof")
          return Name.str();
        if (!isTemplateParameter(F, Name))
          return spellConstant(lookUp(
              Mode == Editing::All ? F : cast<FunctionDecl>(patternOf(F)),
              &Context.Idents.get(Name), Loop->getBeginLoc()));
        if (isLifted())
          Device.needArgument(Name);
        return Device.Names.spell(Name);
      });
  if (Count)
    Changes.hint(*First, "#pragma unroll " + *Count);
}

} // namespace acc2cuda
