// What Clang is given in place of each form, with `@` for the carrier:
//
//   loop gang(4) vector(n)    loop private(@[4]) private(@[n])
//   tile(n, 4)                tile(*, *) private(@[n]) private(@[4])
//   loop reduction(-:s)       loop private(s)
//   kernels reduction(+:s)    kernels copy(s)
//   host_data use_device(x.p) data present(x.p)
//   if (c) update self(a)     if (c) enter data copyin(a)
//   cache(w)                  enter data copyin(w)
//   atomic, in C++            data present(@[0])
//   copy(a[:], m[0:4][8])     copy(a[:0], m[0:4][:8])

#include "Dialect.h"

#include "acc2cuda/Frontend/TokenLog.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace acc2cuda {

void reportNonStandard(const Unit &U, SourceLocation Where, const Twine &Form) {
  if (U.Options.Dialect == Strictness::Warn)
    U.warning(Where, Form + " is not standard OpenACC");
  else if (U.Options.Dialect == Strictness::Refuse)
    U.error(Where, Form + " is not standard OpenACC");
}

void relaxClangChecks(const Unit &U) {
  auto Set = [&](diag::Severity Severity, ArrayRef<diag::kind> Checks) {
    // An error becomes a warning only by way of being ignored.
    for (diag::kind Check : Checks)
      for (diag::Severity Next : {diag::Severity::Ignored, Severity})
        U.Context.getDiagnostics().setSeverity(Check, Next, {});
  };
  diag::Severity Dialect = diag::Severity::Ignored;
  if (U.Options.Dialect != Strictness::Accept)
    Dialect = U.Options.Dialect == Strictness::Warn ? diag::Severity::Warning
                                                    : diag::Severity::Error;
  Set(Dialect, {diag::err_acc_loop_variable, diag::err_acc_loop_variable_type,
                diag::err_acc_loop_terminating_condition,
                diag::err_acc_loop_not_monotonic,
                diag::ext_acc_array_section_use_device_declare,
                diag::missing_template_arg_list_after_template_kw});
  // A loop hint that is truly out of place fails when the host code is built.
  Set(diag::Severity::Ignored, {diag::err_pragma_loop_precedes_nonloop,
                                diag::warn_acc_var_referenced_non_const_array,
                                diag::warn_acc_deprecated_alias_name});
  Set(diag::Severity::Error, {diag::warn_acc_unsupported_extension_clause,
                              diag::warn_acc_var_referenced_lacks_op});
}

namespace {

class Rewriter {
public:
  Rewriter(const Unit &U, WrittenDirective &Written, Reading &Result)
      : U(U), PP(U.Tokens.preprocessor()), Written(Written), Result(Result),
        Known(Result.Known) {}

  void run();

private:
  Token madeUp(tok::TokenKind Kind) const;
  Token madeUp(StringRef Word) const;
  Token zero() const;
  void respell(Token &Tok, StringRef Word) const;
  void carry(Carried Role, ArrayRef<Token> Expression, SourceLocation Where);
  void rename(WrittenClause &Clause, StringRef Word, Renamed Meant);

  void takeLevel(const WrittenClause &Clause);
  void rewriteTile(WrittenClause &Clause);
  void rewriteReduction(WrittenClause &Clause);
  bool hasOnly(std::initializer_list<StringRef> Words) const;
  void takeIfPresent();
  void rewriteHostData();
  void rewriteUpdate();
  void checkDeclared(WrittenClause &Clause);
  void rewriteCache();
  void deferAtomic();
  void completeBounds(Tokens &List, bool NeedsColon);

  const Unit &U;
  Preprocessor &PP;
  WrittenDirective &Written;
  Reading &Result;
  Directive &Known;
  std::vector<WrittenClause> Carriers;
};

} // namespace

Token Rewriter::madeUp(tok::TokenKind Kind) const {
  Token Tok;
  Tok.startToken();
  Tok.setKind(Kind);
  Tok.setLocation(Result.MadeUp);
  return Tok;
}

Token Rewriter::madeUp(StringRef Word) const {
  Token Tok = madeUp(tok::identifier);
  respell(Tok, Word);
  return Tok;
}

Token Rewriter::zero() const {
  Token Tok = madeUp(tok::numeric_constant);
  Tok.setLiteralData("0");
  Tok.setLength(1);
  return Tok;
}

void Rewriter::respell(Token &Tok, StringRef Word) const {
  Tok.setIdentifierInfo(PP.getIdentifierInfo(Word));
  Tok.setKind(Tok.getIdentifierInfo()->getTokenID());
}

void Rewriter::carry(Carried Role, ArrayRef<Token> Expression,
                     SourceLocation Where) {
  if (Expression.empty() ||
      findOutermost(Expression, tok::colon) < Expression.size() ||
      findOutermost(Expression, tok::r_square) < Expression.size())
    return U.error(Where, "expected an expression");
  Tokens Element{madeUp(CarrierName), madeUp(tok::l_square)};
  llvm::append_range(Element, Expression);
  Element.push_back(madeUp(tok::r_square));
  Carriers.push_back({madeUp(Known.isLoop() ? "private" : "present"), true,
                      madeUp(tok::l_paren), madeUp(tok::r_paren), Element});
  Result.Arguments.push_back(Role);
}

void Rewriter::rename(WrittenClause &Clause, StringRef Word, Renamed Meant) {
  respell(Clause.Name, Word);
  Result.RenamedClauses[Clause.location()] = Meant;
}

static bool isStar(ArrayRef<Token> List) {
  return List.size() == 1 && List[0].is(tok::star);
}

void Rewriter::takeLevel(const WrittenClause &Clause) {
  bool IsGang = Clause.word() == "gang", IsWorker = Clause.word() == "worker";
  std::optional<LevelClause> &Level =
      IsGang ? Known.Gang : (IsWorker ? Known.Worker : Known.Vector);
  if (!Level)
    Level.emplace();
  if (Written.has({"seq"}))
    U.error(Clause.location(),
            "clause '" + Clause.word() + "' cannot be combined with 'seq'");
  if (Clause.HasParentheses && Clause.Argument.empty())
    U.error(Clause.Close.getLocation(), "expected an expression");

  for (ArrayRef<Token> Argument : splitAtCommas(Clause.Argument)) {
    StringRef CountTag = IsGang || IsWorker ? "num" : "length", Tag = CountTag;
    if (Argument.size() > 1 && Argument[1].is(tok::colon)) {
      Tag = wordOf(Argument[0]);
      Argument = Argument.drop_front(2);
    }
    Carried Role = IsWorker ? Carried::WorkerCount : Carried::VectorCount;
    if (IsGang && Tag == "dim") {
      Role = Carried::GangDim;
    } else if (IsGang && Tag == "static") {
      Level->Static = true;
      if (isStar(Argument))
        continue;
      Role = Carried::GangChunk;
    } else if (Tag != CountTag) {
      return U.error(Clause.location(), "invalid tag '" + Tag + "' on '" +
                                            Clause.word() + "' clause");
    } else if (IsGang) {
      Role = Carried::GangCount;
    }
    if (llvm::is_contained(Result.Arguments, Role))
      return U.error(Clause.location(), "clause '" + Clause.word() +
                                            "' has more than one '" + Tag +
                                            "' argument");
    carry(Role, Argument, Clause.location());
  }
}

void Rewriter::rewriteTile(WrittenClause &Clause) {
  Tokens Stars;
  for (ArrayRef<Token> Size : splitAtCommas(Clause.Argument)) {
    if (isStar(Size))
      carry(Carried::AnyTileSize, zero(), Clause.location());
    else
      carry(Carried::TileSize, Size, Clause.location());
    if (!Stars.empty())
      Stars.push_back(madeUp(tok::comma));
    Stars.push_back(madeUp(tok::star));
  }
  Clause.Argument = std::move(Stars);
}

void Rewriter::rewriteReduction(WrittenClause &Clause) {
  if (Clause.Argument.size() < 2 || Clause.Argument[1].isNot(tok::colon))
    return;
  const Token &Operator = Clause.Argument[0];
  const char *Punctuator = tok::getPunctuatorSpelling(Operator.getKind());
  using enum ReductionOp;
  auto Op = llvm::StringSwitch<std::optional<ReductionOp>>(
                Punctuator ? Punctuator : wordOf(Operator))
                .Cases({"+", "-"}, Add)
                .Case("*", Multiply)
                .Case("max", Max)
                .Case("min", Min)
                .Case("&", BitAnd)
                .Case("|", BitOr)
                .Case("^", BitXor)
                .Case("&&", And)
                .Case("||", Or)
                .Default(std::nullopt);
  if (!Op)
    return;
  if (Operator.is(tok::minus))
    reportNonStandard(U, Operator.getLocation(), "the reduction operator '-'");
  if (Written.Kind == OpenACCDirectiveKind::Kernels)
    reportNonStandard(U, Clause.location(), "'reduction' on 'kernels'");
  Clause.Argument = ArrayRef(Clause.Argument).drop_front(2).vec();
  rename(Clause, Known.isCompute() ? "copy" : "private",
         {Renamed::Reduction, *Op});
}

/// A directive may go under another's name only if that hides no wrong clause.
bool Rewriter::hasOnly(std::initializer_list<StringRef> Words) const {
  return llvm::all_of(Written.Clauses, [&](const WrittenClause &Clause) {
    return Clause.isOneOf(Words);
  });
}

void Rewriter::takeIfPresent() {
  llvm::erase_if(Written.Clauses, [&](const WrittenClause &Clause) {
    bool Found = Clause.word() == "if_present" && !Clause.HasParentheses;
    Known.IfPresent |= Found;
    return Found;
  });
}

void Rewriter::rewriteHostData() {
  const Token *Selector = nullptr;
  for (const WrittenClause &Clause : Written.Clauses)
    for (const Token &Tok : Clause.Argument)
      if (Clause.word() == "use_device" &&
          Tok.isOneOf(tok::period, tok::arrow, tok::l_square))
        Selector = &Tok;
  if (!Selector || !hasOnly({"use_device", "if", "if_present"}))
    return;
  reportNonStandard(U, Selector->getLocation(),
                    "a member, element or subarray in 'use_device'");
  respell(Written.Head[0].Name, "data");
  takeIfPresent();
  for (WrittenClause &Clause : Written.Clauses)
    if (Clause.word() == "use_device")
      rename(Clause, "present",
             {.Meant = Renamed::Data, .Clause = DataClause::UseDevice});
}

void Rewriter::rewriteUpdate() {
  // The log ends with this directive.
  const TokenLog &Log = U.Tokens;
  bool IsBody =
      Log.size() > 1 && Log[Log.size() - 2].isOneOf(tok::r_paren, tok::kw_else,
                                                    tok::kw_do, tok::colon);
  if (!IsBody || !Written.has({"self", "host", "device"}) ||
      !hasOnly({"self", "host", "device", "if", "if_present", "async", "wait"}))
    return;
  reportNonStandard(U, Result.MadeUp, "'update' as the body of a statement");
  respell(Written.Head[0].Name, "enter");
  Written.Head.push_back({madeUp("data")});
  takeIfPresent();
  for (WrittenClause &Clause : Written.Clauses)
    if (Clause.isOneOf({"self", "host", "device"}))
      rename(Clause, "copyin",
             {.Meant = Renamed::Data,
              .Clause = Clause.word() == "device" ? DataClause::UpdateDevice
                                                  : DataClause::UpdateSelf});
}

/// Clang drops from `cache` whole arrays, and elements of parameters.
void Rewriter::rewriteCache() {
  WrittenClause List = Written.Head[0];
  if (!List.HasParentheses || !Written.Clauses.empty())
    return;
  for (ArrayRef<Token> Item : splitAtCommas(List.Argument))
    if (!Item.empty() && Item.back().is(tok::identifier))
      reportNonStandard(U, Item.back().getLocation(),
                        "a whole array in 'cache'");
  rename(List, "copyin", {.Meant = Renamed::Data, .Clause = DataClause::Cache});
  Written.Head = {{madeUp("enter")}, {madeUp("data")}};
  Written.Clauses = {List};
}

/// In a template Clang refuses `v(i) += 1`, not yet knowing that the call gives
/// a reference. So it checks each instantiation instead; see restoreAtomic.
void Rewriter::deferAtomic() {
  using enum OpenACCAtomicKind;
  if (!Written.Clauses.empty() ||
      llvm::any_of(Written.Head, std::mem_fn(&WrittenClause::HasParentheses)))
    return;
  Result.DeferredAtomic =
      llvm::StringSwitch<OpenACCAtomicKind>(Written.Head.back().word())
          .Case("read", Read)
          .Case("write", Write)
          .Case("update", Update)
          .Case("capture", Capture)
          .Default(None);
  Written.Head = {{madeUp("data")}};
  carry(Carried::Nothing, zero(), Result.MadeUp);
}

/// Gives a length to each `[start:]`, as Clang cannot see the extent of an
/// array parameter, and a colon to each `[n]` that Clang would take for a start
/// or, with \p NeedsColon, refuse.
void Rewriter::completeBounds(Tokens &List, bool NeedsColon) {
  bool AfterSubarray = false;
  for (size_t At = 0; At < List.size(); ++At) {
    if (List[At].isNot(tok::l_square)) {
      AfterSubarray = false;
      continue;
    }
    ArrayRef<Token> Inside = ArrayRef(List).drop_front(At + 1);
    Inside = Inside.take_front(findOutermost(Inside, tok::r_square));
    size_t Length = Inside.size(), Colon = findOutermost(Inside, tok::colon);
    AfterSubarray |= Colon < Length;
    auto First = std::next(List.begin(), static_cast<ptrdiff_t>(At) + 1);
    size_t Size = List.size();
    if (Colon + 1 == Length)
      List.insert(std::next(First, static_cast<ptrdiff_t>(Length)), zero());
    else if (Colon == Length && Length > 0 && (NeedsColon || AfterSubarray))
      List.insert(First, madeUp(tok::colon));
    At += Length + 1 + (List.size() - Size);
  }
}

/// Clang crashes on parentheses or a member's subarray in `declare`.
void Rewriter::checkDeclared(WrittenClause &Clause) {
  for (ArrayRef<Token> Item : splitAtCommas(Clause.Argument)) {
    auto Has = [&](tok::TokenKind Kind) {
      return findOutermost(Item, Kind) < Item.size();
    };
    if (Has(tok::l_paren) ||
        (Has(tok::l_square) &&
         (Has(tok::period) || Has(tok::arrow) || Has(tok::kw_this)))) {
      U.error(Item[0].getLocation(),
              "'declare' takes only variables and their subarrays");
      Clause.Argument.clear();
      return;
    }
  }
}

void Rewriter::run() {
  using enum OpenACCDirectiveKind;
  if (Written.Kind == Cache)
    rewriteCache();
  if (Written.Kind == Atomic && PP.getLangOpts().CPlusPlus)
    deferAtomic();
  if (Written.Kind == HostData)
    rewriteHostData();
  if (Written.Kind == Update)
    rewriteUpdate();
  if (Written.Kind == Data && hasOnly({"if", "async", "wait"})) {
    reportNonStandard(U, Result.MadeUp, "'data' without a data clause");
    carry(Carried::Nothing, zero(), Result.MadeUp);
  }

  std::vector<WrittenClause> Kept;
  for (WrittenClause Clause : Written.Clauses) {
    if (Known.isLoop() && Clause.isOneOf({"gang", "worker", "vector"})) {
      takeLevel(Clause);
      continue;
    }
    if (Written.Kind == Declare)
      checkDeclared(Clause);
    completeBounds(Clause.Argument, Written.Kind == Declare);
    if (Known.isLoop() && Clause.word() == "tile") {
      rewriteTile(Clause);
    } else if ((Known.isLoop() || Known.isCompute()) &&
               Clause.word() == "reduction") {
      rewriteReduction(Clause);
    } else if ((Written.Kind == Kernels && Clause.word() == "private") ||
               (Known.isKernels() && Clause.word() == "firstprivate")) {
      reportNonStandard(U, Clause.location(),
                        "'" + Clause.word() + "' on 'kernels'");
      rename(Clause, "copy",
             {Clause.word() == "private" ? Renamed::Private
                                         : Renamed::FirstPrivate});
    }
    Result.ClausesGiven.push_back(Clause.location());
    Kept.push_back(std::move(Clause));
  }
  llvm::append_range(Kept, Carriers);
  Written.Clauses = std::move(Kept);
}

void rewriteDialect(const Unit &U, WrittenDirective &Written, Reading &Result) {
  Rewriter(U, Written, Result).run();
}

} // namespace acc2cuda
