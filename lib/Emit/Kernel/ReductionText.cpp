// Reductions. The body keeps the user's name for the variable, which inside the
// loop stands for the thread's own partial result.

#include "acc2cuda/Emit/Kernel/KernelWriter.h"

#include "acc2cuda/Emit/Text/HostSource.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Method = Reduction::Method;

StringRef operatorName(ReductionOp Op) {
  static constexpr const char *Names[] = {
      "acc::add",     "acc::multiply",    "acc::max",
      "acc::min",     "acc::bit_and",     "acc::bit_or",
      "acc::bit_xor", "acc::logical_and", "acc::logical_or"};
  return Names[static_cast<int>(Op)];
}

/// Whether it matters how often the original value is folded in.
bool countsOriginal(ReductionOp Op) {
  return Op == ReductionOp::Add || Op == ReductionOp::Multiply ||
         Op == ReductionOp::BitXor;
}

bool isOneValue(const Unit &U, const Reduction &R) {
  return !R.Section && R.Pieces.size() == 1 &&
         U.Context.hasSameUnqualifiedType(R.Type, R.Pieces[0].Scalar);
}

std::string stemOf(const Reduction &R) {
  const auto *Member = dyn_cast_or_null<MemberExpr>(R.Part);
  return Member  ? Member->getMemberDecl()->getNameAsString()
         : R.Var ? R.Var->getNameAsString()
                 : "element";
}

std::string hostTarget(const Unit &U, const Reduction &R) {
  return R.Part ? hostPrimary(U, R.Part) : hostName(U, R.Var);
}

std::string scaled(const std::string &Length, int64_t Count) {
  return Count == 1 ? Length : concat(Length, " * ", Count);
}

} // namespace

std::string KernelWriter::identity(const Reduction &R) {
  if (R.Type->isRealType() && !R.Type->isEnumeralType()) {
    if (R.Op == ReductionOp::Multiply || R.Op == ReductionOp::And)
      return "1";
    if (R.Op != ReductionOp::Max && R.Op != ReductionOp::Min &&
        R.Op != ReductionOp::BitAnd)
      return "0";
  }
  return concat("acc::identity<", operatorName(R.Op), ", ",
                Source.declare(R.Type), ">()");
}

std::string KernelWriter::partialName(const Reduction &R) {
  std::string &Name = Partials[&R];
  bool OwnName =
      R.How == Method::Grid && !R.OriginalUsed && !R.Part && !R.Section;
  if (Name.empty())
    Name = OwnName
               ? name(R.Var)
               : uniqueName(stemOf(R) + "_partial",
                            R.Ref ? R.Ref->Whole->getBeginLoc() : K.Location);
  return Name;
}

/// The address of a piece's first scalar in \p Object, and how many there are.
static std::string flatten(const Unit &U, DeviceSource &Source,
                           const Reduction &R, const ReductionPiece &Piece,
                           const std::string &Object) {
  const ArrayType *Array = U.Context.getAsArrayType(Piece.Whole);
  QualType Pointee =
      Array && !R.Section ? Array->getElementType() : Piece.Whole;
  std::string Address =
      R.Section ? Object : concat(Array ? "" : "&", Object, Piece.Path);
  if (U.Context.hasSameUnqualifiedType(Pointee, Piece.Scalar))
    return Address;
  return concat("(", Source.declare(U.Context.getPointerType(Piece.Scalar)),
                ")(", Address, ")");
}

std::string KernelWriter::declarePartial(const Reduction &R) {
  std::string Name = partialName(R), Text;
  if (isOneValue(U, R))
    return concat(Source.declare(R.Type, Name), " = ", identity(R), ";\n");
  std::string Host = hostTarget(U, R);
  std::string Length =
      R.Section ? sectionLength(*R.Section, stemOf(R), Host) : "";
  if (R.InScratch) {
    std::string Copies =
        addScratch(stemOf(R), K.Location, R.Type, Team::Thread,
                   R.Section ? hostLength(U, *R.Section, Host) : "1");
    Text =
        R.Section
            ? concat(Source.declare(U.Context.getPointerType(R.Type), Name),
                     " = ", Copies, " + acc::thread_index() * ", Length, ";\n")
            : concat(Source.declare(U.Context.getLValueReferenceType(R.Type),
                                    Name),
                     " = ", Copies, "[acc::thread_index()];\n");
  } else {
    Text = Source.declare(R.Type,
                          R.Section ? concat(Name, "[", Length, "]") : Name,
                          R.Var) +
           ";\n";
  }
  for (const ReductionPiece &Piece : R.Pieces)
    Text += concat("acc::fill_identity<", operatorName(R.Op), ">(",
                   flatten(U, Source, R, Piece, Name), ", ",
                   R.Section ? scaled(Length, Piece.Count)
                             : std::to_string(Piece.Count),
                   ");\n");
  return Text;
}

/// Makes the user's name for the target mean the partial result in \p Code.
std::string KernelWriter::aliasPartial(const Reduction &R,
                                       ArrayRef<const Stmt *> Code) {
  std::string Partial = partialName(R);
  std::string Alias = !R.Part     ? name(R.Var)
                      : R.Section ? Source.freshName(stemOf(R) + "_section")
                                  : Partial;
  for (const Stmt *Root : R.Part ? Code : ArrayRef<const Stmt *>())
    walk(Root, [&](const Stmt *S) {
      bool Names = isa<MemberExpr, ArraySubscriptExpr>(S) &&
                   sameExpression(U, cast<Expr>(S), R.Part);
      if (Names)
        Changes.replace(S, Alias);
      return !Names;
    });
  if (Alias == Partial)
    return "";
  if (!R.Section)
    return concat(
        Source.declare(U.Context.getLValueReferenceType(R.Type), Alias, R.Var),
        " = ", Partial, ";\n");
  std::string Start = sectionStart(*R.Section, stemOf(R));
  return concat(Source.declare(U.Context.getPointerType(R.Type), Alias), " = ",
                Partial, Start.empty() ? "" : " - " + Start, ";\n");
}

std::string KernelWriter::combine(const Reduction &R) {
  std::string Partial = partialName(R), Host = hostTarget(U, R), Text;
  std::string Length =
      R.Section ? sectionLength(*R.Section, stemOf(R), Host) : "";
  for (const ReductionPiece &Piece : R.Pieces) {
    std::string Values = concat(flatten(U, Source, R, Piece, Partial), ", ",
                                R.Section ? scaled(Length, Piece.Count)
                                          : std::to_string(Piece.Count));
    if (R.InScratch)
      Values += ", " + (R.Section ? concat(Length, " * sizeof *", Partial)
                                  : "sizeof " + Partial);
    StringRef Helper = R.InScratch ? "acc::reduce_scratch" : "acc::reduce";
    if (R.How == Method::Into) {
      std::string Target = R.Part ? Source.text(R.Part) : name(R.Var);
      if (std::string Start =
              R.Section ? sectionStart(*R.Section, stemOf(R)) : "";
          !Start.empty())
        Target += " + " + Start;
      Text += concat(Helper, "_into<", operatorName(R.Op), ", ", teamName(R.By),
                     ">(", flatten(U, Source, R, Piece, Target), ", ", Values,
                     ");\n");
      continue;
    }
    std::string Stem = stemOf(R) + Piece.Path;
    llvm::replace(Stem, '.', '_');
    std::string Target = uniqueName(Stem + "_result", K.Location);
    std::string Bytes = std::to_string(Piece.Count * *bytesOf(U, Piece.Scalar));
    addParameter(
        Target,
        concat("acc::reduction<", Source.declare(Piece.Scalar), "> ", Target),
        concat("acc2cuda_arg_reduction(", HostRegion, ", ", quoted(stemOf(R)),
               ", &", Host,
               R.Section ? concat("[", hostStart(U, *R.Section), "]")
                         : Piece.Path,
               ", ", Bytes,
               R.Section ? concat(" * (", hostLength(U, *R.Section, Host), ")")
                         : "",
               ");"));
    if (isOneValue(U, R))
      Values = Partial;
    if (R.OncePerGang && K.Top != Team::Thread) {
      Text += barrier(K.Top);
      Values = Source.freshName(Partial + "_of_gang");
      Text +=
          concat(Source.declare(R.Type.withConst(), Values), " = ",
                 leaderTest(K.Top), " ? ", Partial, " : ", identity(R), ";\n");
    }
    Text += concat(Helper, "_grid<", operatorName(R.Op), ">(", Target, ", ",
                   Values, ");\n");
  }
  return Text;
}

std::string KernelWriter::openGridReduction(const Reduction &R) {
  if (!R.OncePerGang) {
    std::string Text = declarePartial(R);
    return R.OriginalUsed ? Text : Text + aliasPartial(R, K.Code);
  }
  bool Shared = llvm::any_of(K.Privates, [&](const Private &Copy) {
    return Copy.Var == R.Var && Copy.At.Where != Storage::Thread;
  });
  std::string Assign = concat(name(R.Var), " = ", identity(R), ";\n");
  return Shared
             ? concat("if (", leaderTest(K.Top), ")\n", Assign, barrier(K.Top))
             : Assign;
}

void KernelWriter::wrapReductions(const Loop &L, std::string &Before,
                                  std::string &After) {
  std::string Aliases;
  for (size_t Position : L.GridReductions)
    if (const Reduction &R = K.Reductions[Position]; R.OriginalUsed)
      Aliases += aliasPartial(R, L.Body);
  for (const Reduction &R : L.Reductions) {
    if (R.How == Method::Into) {
      Before += declarePartial(R);
      Aliases += aliasPartial(R, L.Body);
      After += combine(R);
      continue;
    }
    std::string Name = name(R.Var);
    if (countsOriginal(R.Op) && !(R.StartsAtZero && identity(R) == "0"))
      Before += concat("if (", leaderTest(R.By, /*Negated=*/true), ")\n", Name,
                       " = ", identity(R), ";\n");
    After += concat(Name, " = acc::reduce<", operatorName(R.Op), ", ",
                    teamName(R.By), ">(", Name, ");\n");
  }
  if (!Aliases.empty()) {
    Before += "{\n" + Aliases;
    After = "}\n" + After;
  }
}

} // namespace acc2cuda
