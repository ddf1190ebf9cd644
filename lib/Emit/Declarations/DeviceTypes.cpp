// Types, names and constants as the .cu spells them. To spell one is to need
// it.

#include "DeviceUnit.h"
#include "acc2cuda/Analysis/DeviceVariables.h"
#include "acc2cuda/Analysis/Syntax.h"

#include <charconv>

using namespace clang;

namespace acc2cuda {

unsigned vlaRank(const ASTContext &Context, QualType Type) {
  if (!Type->isPointerType() || Type->getPointeeType()->isIncompleteType() ||
      !Type->getPointeeType()->isArrayType() ||
      Type->getPointeeType()->isConstantSizeType())
    return 0;
  unsigned Rank = 1;
  for (Type = Type->getPointeeType();
       const ArrayType *Array = Context.getAsArrayType(Type);
       Type = Array->getElementType())
    ++Rank;
  return Rank;
}

void DeviceUnit::reportType(QualType Type) {
  if (Here->Is == TextPlace::Kind::Kernel && !IsInText) {
    RefusedType = Type;
    return;
  }
  QualType Scalar = Type;
  while (!Scalar->getPointeeType().isNull() || Scalar->isArrayType())
    Scalar =
        QualType(Scalar->isArrayType() ? Scalar->getBaseElementTypeUnsafe()
                                       : Scalar->getPointeeType().getTypePtr(),
                 0);
  if (Scalar->hasFloatingRepresentation() && !Scalar->isVectorType())
    error({}, "a GPU has no '" + Scalar.getUnqualifiedType().getAsString() +
                  "' arithmetic; use 'double'");
  else
    error({}, "type '" +
                  Scalar.getUnqualifiedType().getAsString(
                      U.Context.getPrintingPolicy()) +
                  "' is not available in device code");
}

/// Whether a typedef or a template parameter is better than what it stands for.
bool DeviceUnit::keepsName(const Type *Sugar) {
  if (const auto *Substituted = dyn_cast<SubstTemplateTypeParmType>(Sugar)) {
    if (Here->Is == TextPlace::Kind::Declaration)
      return Here->Function && Substituted->getAssociatedDecl() ==
                                   Here->Function->getPrimaryTemplate();
    FunctionScope *Scope = currentScope();
    return Scope && llvm::any_of(Scope->Arguments, [&](const auto &Argument) {
             return Argument.Parameter->getName() ==
                        Substituted->getReplacedParameter()->getName() &&
                    Argument.Value.getKind() == TemplateArgument::Type &&
                    U.Context.hasSameType(Argument.Value.getAsType(),
                                          QualType(Sugar, 0));
           });
  }
  const auto *Typedef = dyn_cast<TypedefType>(Sugar);
  if (!Typedef || Sugar->isVariablyModifiedType())
    return false;
  const TypedefNameDecl *D = Typedef->getDecl();
  // `std::string` and `Eigen::Vector3d`.
  if (isIncluded(D) &&
      D->getDeclContext()->getRedeclContext()->isFileContext() &&
      (Sugar->isRecordType() || !isInSystemHeader(D)) &&
      !D->getName().starts_with("_"))
    return !U.Options.Nvcc || !Sugar->isRecordType() ||
           !twinOf(Sugar->getAsRecordDecl());
  if (isInSystemHeader(D) || D->isImplicit())
    return isDeviceTypedef(D->getName()) && !D->getDeclContext()->isRecord();
  // One from inside a construct may be out of scope where it is asked for.
  return !D->getDeclContext()->isRecord() && !isInCompute(D) &&
         (!outermostFunction(D) || !IsCxx ||
          (currentScope() && currentScope()->Function == outermostFunction(D)));
}

/// The expression by which \p D gives \p Array its size, or null.
static const Expr *writtenExtent(const NamedDecl *D, const ArrayType *Array) {
  const auto *Typedef = dyn_cast<TypedefNameDecl>(D);
  const TypeSourceInfo *Written =
      Typedef ? Typedef->getTypeSourceInfo()
              : cast<DeclaratorDecl>(D)->getTypeSourceInfo();
  const ASTContext &Context = D->getASTContext();
  for (TypeLoc Type = Written ? Written->getTypeLoc() : TypeLoc(); Type;
       Type = Type.getNextTypeLoc())
    if (auto Own = Type.getAs<ArrayTypeLoc>();
        Own && Context.hasSameType(
                   Context.getUnqualifiedArrayType(Own.getType()),
                   Context.getUnqualifiedArrayType(QualType(Array, 0))))
      return Own.getSizeExpr();
  return nullptr;
}

/// Whether anything in \p Context has the name of \p D, and is not \p D.
static bool hasNamesake(const DeclContext *Context, const NamedDecl *D) {
  return llvm::any_of(Context->decls(), [&](const Decl *Other) {
    const auto *Named = dyn_cast<NamedDecl>(Other);
    return (Named && Named->getDeclName() == D->getDeclName() &&
            Named->getLocation() != D->getLocation()) ||
           (isa<EnumDecl>(Other) && hasNamesake(cast<EnumDecl>(Other), D));
  });
}

/// `::` if a local name of \p Function may hide the type \p D.
static std::string pastLocals(const FunctionDecl *Function, const TypeDecl *D) {
  if (!Function || !D->getIdentifier() ||
      !D->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return "";
  // In C a tag has its keyword, and only a type can hide it then.
  const bool OnlyTypes = isa<TagDecl>(D) && !D->getLangOpts().CPlusPlus;
  return llvm::any_of(Function->decls(),
                      [&](const Decl *Local) {
                        return isa<NamedDecl>(Local) &&
                               cast<NamedDecl>(Local)->getDeclName() ==
                                   D->getDeclName() &&
                               (!OnlyTypes || isa<TypeDecl>(Local));
                      })
             ? "::"
             : "";
}

/// Whether \p Constant, from the declaration of \p Origin, is arithmetic on
/// numbers, and on names that nothing in the kernel can hide.
bool DeviceUnit::meansTheSameHere(const Expr *Constant,
                                  const NamedDecl *Origin) const {
  const FunctionDecl *Function = Here->Function;
  const DeclContext *Home = Origin->getDeclContext()->getRedeclContext();
  bool KeepsNames =
      Here->Is == TextPlace::Kind::Kernel &&
      (Home == Function ||
       (Home->Equals(Function->getDeclContext()->getRedeclContext()) &&
        !Function->isTemplateInstantiation()));
  auto IsVisible = [&](const ValueDecl *D) {
    const auto *V = dyn_cast<VarDecl>(D);
    return KeepsNames && !isInCompute(D) && !hasNamesake(Function, D) &&
           (V ? providesVariable(U, V) : isa<EnumConstantDecl>(D));
  };
  bool Same = true;
  acc2cuda::walk(Constant, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return Same &= IsVisible(Name->getDecl());
    if (isa<SubstNonTypeTemplateParmExpr>(S))
      return Same &= KeepsNames;
    return Same &= isa<IntegerLiteral, ParenExpr, BinaryOperator, UnaryOperator,
                       ConditionalOperator, ImplicitCastExpr, ConstantExpr>(S);
  });
  return Same;
}

std::string DeviceUnit::extentText(const ConstantArrayType *Array,
                                   const NamedDecl *Origin) {
  const Expr *Written = Origin && !isInSystemHeader(Origin)
                            ? writtenExtent(Origin, Array)
                            : nullptr;
  if (!Written || !meansTheSameHere(Written, Origin))
    return std::to_string(Array->getZExtSize());
  llvm::SaveAndRestore Visited(LastVisited);
  return CudaText::withoutOrigins(text(Written, {}));
}

std::string DeviceUnit::declare(QualType Type, StringRef Declarator,
                                const NamedDecl *Origin) {
  if (!isRepresentable(Type)) {
    reportType(Type);
    return "int " + Declarator.str();
  }
  auto Join = [](StringRef Left, StringRef Right) {
    return (Left + (Left.empty() || Right.empty() ? "" : " ") + Right).str();
  };
  auto [Sugar, Local] = Type.split();
  while (!keepsName(Sugar)) {
    SplitQualType Next =
        Sugar->getLocallyUnqualifiedSingleStepDesugaredType().split();
    if (Next.Ty == Sugar)
      break;
    Sugar = Next.Ty;
    Local.addQualifiers(Next.Quals);
  }
  if (Here->DropsRestrict)
    Local.removeRestrict();
  std::string Qualified = Join(Local.hasConst() ? "const" : "",
                               Local.hasVolatile() ? "volatile" : "");
  if (unsigned Rank = vlaRank(U.Context, Type)) {
    include(VlaHeader);
    QualType Scalar = U.Context.getBaseElementType(Type->getPointeeType());
    return Join(Join(Qualified, "acc::vla<" + declare(Scalar) + ", " +
                                    std::to_string(Rank) + ">"),
                Declarator);
  }
  if (Local.hasRestrict())
    Qualified = Join(Qualified, "__restrict__");

  std::string Inner = Declarator.str();
  if (isa<PointerType, ReferenceType>(Sugar))
    return declare(Sugar->getPointeeType(),
                   (isa<PointerType>(Sugar)           ? "*"
                    : isa<LValueReferenceType>(Sugar) ? "&"
                                                      : "&&") +
                       Join(Qualified, Inner),
                   Origin);
  if (const auto *Member = dyn_cast<MemberPointerType>(Sugar))
    return declare(Member->getPointeeType(),
                   tagName(Member->getMostRecentCXXRecordDecl()) + "::*" +
                       Join(Qualified, Inner));
  if (isa<ArrayType, FunctionType>(Sugar) &&
      (Declarator.starts_with("*") || Declarator.starts_with("&") ||
       Declarator.contains("::*")))
    Inner = "(" + Inner + ")";
  if (const auto *Array = dyn_cast<ArrayType>(Sugar)) {
    std::string Size;
    Expr::EvalResult Folded;
    if (const auto *Constant = dyn_cast<ConstantArrayType>(Array))
      Size = extentText(Constant, Origin);
    else if (const auto *Variable = dyn_cast<VariableArrayType>(Array)) {
      if (Variable->getSizeExpr() &&
          Variable->getSizeExpr()->EvaluateAsInt(Folded, U.Context))
        Size = llvm::toString(Folded.Val.getInt(), 10);
      else
        error({}, "device code cannot hold a variable-length array; give it a "
                  "constant size, or name it in a 'private' clause");
    }
    return declare(U.Context.getQualifiedType(Array->getElementType(), Local),
                   Inner + "[" + Size + "]", Origin);
  }
  if (const auto *Function = dyn_cast<FunctionType>(Sugar)) {
    std::vector<std::string> Parameters;
    if (const auto *Prototype = dyn_cast<FunctionProtoType>(Function)) {
      for (QualType Parameter : Prototype->param_types())
        Parameters.push_back(declare(Parameter));
      if (Prototype->isVariadic())
        Parameters.emplace_back("...");
    }
    return declare(Function->getReturnType(),
                   Inner + "(" + llvm::join(Parameters, ", ") + ")");
  }
  // `restrict` follows the name of a pointer type.
  return Local.hasRestrict() ? Join(Join(specifier(Sugar), Qualified), Inner)
                             : Join(Join(Qualified, specifier(Sugar)), Inner);
}

std::string DeviceUnit::specifier(const Type *Type) {
  if (const auto *Substituted = dyn_cast<SubstTemplateTypeParmType>(Type)) {
    StringRef Name = Substituted->getReplacedParameter()->getName();
    needArgument(Name);
    return Names.spell(Name);
  }
  if (const auto *Typedef = dyn_cast<TypedefType>(Type)) {
    const TypedefNameDecl *D = Typedef->getDecl();
    return pastLocals(Here->Function, D) +
           (isInSystemHeader(D) && isDeviceTypedef(D->getName())
                ? D->getName().str()
                : qualifiedName(D));
  }
  if (const auto *Tag = dyn_cast<TagType>(Type))
    return tagName(Tag->getDecl()->getDefinitionOrSelf());
  if (const auto *Complex = dyn_cast<ComplexType>(Type)) {
    include(ComplexHeader);
    return "acc::complex<" + declare(Complex->getElementType()) + ">";
  }
  if (Type->isNullPtrType())
    return "decltype(nullptr)";
  if (Type->isSpecificBuiltinType(BuiltinType::UInt))
    return "unsigned";
  return QualType(Type, 0).getAsString(PrintingPolicy(cudaLanguage()));
}

std::string DeviceUnit::tagName(const TagDecl *Tag) {
  const TypedefNameDecl *Typedef = Tag->getTypedefNameForAnonDecl();
  if (const auto *Enum = dyn_cast<EnumDecl>(Tag); Enum && !IsCxx) {
    // An enumeration of C is its integer type, with all of its arithmetic.
    if (!Enum->getIdentifier() || !Enum->isFirstDecl() || staysInPlace(Enum))
      return declare(Enum->getIntegerType());
    need(Enum);
    return "enum_" + name(Enum);
  }
  if (Typedef)
    return pastLocals(Here->Function, Typedef) + qualifiedName(Typedef);
  // In an anonymous union, a struct has only the name of a member.
  if (const auto *Outer = dyn_cast<RecordDecl>(Tag->getDeclContext());
      Outer && Outer->isAnonymousStructOrUnion() && !Tag->getIdentifier())
    for (const FieldDecl *Field : Outer->fields())
      if (Field->getType()->getAsTagDecl() == Tag && Field->getIdentifier()) {
        while (Outer->isAnonymousStructOrUnion() &&
               Outer->getParent()->isRecord())
          Outer = cast<RecordDecl>(Outer->getParent());
        return "decltype(((" + tagName(Outer) + " *)0)->" + name(Field) + ")";
      }
  if (const auto *Enum = dyn_cast<EnumDecl>(Tag);
      Enum && !Enum->getIdentifier() && isIncluded(Enum) &&
      !Enum->enumerators().empty())
    return "decltype(" + qualifiedName(*Enum->enumerator_begin()) + ")";
  return (IsCxx ? "" : Tag->getKindName().str() + " ") +
         pastLocals(Here->Function, Tag) + qualifiedName(Tag);
}

std::string DeviceUnit::argumentText(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return declare(Argument.getAsType());
  case TemplateArgument::Integral:
    return valueText(APValue(Argument.getAsIntegral()),
                     Argument.getIntegralType());
  case TemplateArgument::StructuralValue:
    return valueText(Argument.getAsStructuralValue(),
                     Argument.getStructuralValueType());
  case TemplateArgument::NullPtr:
    return "nullptr";
  case TemplateArgument::Declaration:
    if (const auto *Object =
            dyn_cast<TemplateParamObjectDecl>(Argument.getAsDecl()))
      return declare(Object->getType().getUnqualifiedType()) +
             valueText(Object->getValue(), Object->getType());
    return (Argument.getParamTypeForDecl()->isReferenceType() ? "" : "&") +
           qualifiedName(Argument.getAsDecl());
  case TemplateArgument::Template:
    return qualifiedName(Argument.getAsTemplate().getAsTemplateDecl());
  case TemplateArgument::Pack:
    return StringRef(argumentList(Argument.pack_elements()))
        .drop_front()
        .drop_back()
        .str();
  default:
    error({}, "cannot name this template argument in device code");
    return "";
  }
}

std::string DeviceUnit::argumentList(ArrayRef<TemplateArgument> Arguments) {
  std::vector<std::string> Texts;
  for (const TemplateArgument &Argument : Arguments)
    if (std::string Text = argumentText(Argument); !Text.empty())
      Texts.push_back(std::move(Text));
  return "<" + llvm::join(Texts, ", ") + ">";
}

static std::string floatText(llvm::APFloat Value, bool IsFloat) {
  if (!Value.isFinite())
    return std::string(Value.isNegative() ? "-" : "") +
           (Value.isNaN() ? "NAN" : "INFINITY");
  bool Inexact = false;
  Value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven,
                &Inexact);
  double Wide = Value.convertToDouble();
  std::array<char, 32> Digits{};
  std::string Result(
      Digits.begin(),
      IsFloat ? std::to_chars(Digits.begin(), Digits.end(), float(Wide)).ptr
              : std::to_chars(Digits.begin(), Digits.end(), Wide).ptr);
  if (Result.find_first_of(".e") == std::string::npos)
    Result += ".0";
  return IsFloat ? Result + "f" : Result;
}

std::string DeviceUnit::valueText(const APValue &Value, QualType Type) {
  if (Value.isFloat())
    return floatText(Value.getFloat(),
                     Type->isSpecificBuiltinType(BuiltinType::Float));
  if (Value.isInt()) {
    const llvm::APSInt &Number = Value.getInt();
    if (Type->isBooleanType())
      return Number.isZero() ? "false" : "true";
    if (const EnumDecl *Enum = Type->getAsEnumDecl(); Enum && IsCxx)
      for (const EnumConstantDecl *Constant : Enum->enumerators())
        if (llvm::APSInt::isSameValue(Constant->getInitVal(), Number))
          return qualifiedName(Constant);
    std::string Digits = llvm::toString(Number, 10);
    if (Number.isSigned() && Number.getSignificantBits() == 64 &&
        Number.isMinSignedValue())
      Digits = "LLONG_MIN";
    else if (Number.isUnsigned() && Number.getActiveBits() > 31)
      Digits += 'U';
    return IsCxx && Type->isEnumeralType()
               ? declare(Type.getUnqualifiedType()) + "(" + Digits + ")"
               : Digits;
  }

  std::vector<std::string> Parts;
  const RecordDecl *Record = Type->getAsRecordDecl();
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
  if (Value.isArray()) {
    QualType Element = U.Context.getAsArrayType(Type)->getElementType();
    for (unsigned Index = 0; Index < Value.getArraySize(); ++Index)
      Parts.push_back(valueText(Index < Value.getArrayInitializedElts()
                                    ? Value.getArrayInitializedElt(Index)
                                    : Value.getArrayFiller(),
                                Element));
  } else if (Value.isStruct() && Value.getStructNumBases() == 0 &&
             (!Class || Class->isAggregate() || Class->isLambda())) {
    for (const FieldDecl *Field : Record->fields())
      Parts.push_back(valueText(Value.getStructField(Field->getFieldIndex()),
                                Field->getType()));
  } else {
    error({}, "cannot write this constant in device code");
  }
  return "{" + llvm::join(Parts, ", ") + "}";
}

std::string DeviceUnit::name(const NamedDecl *D) {
  D = instantiated(D);
  const auto *V = dyn_cast<VarDecl>(D);
  if (V && U.Directives.declareOf(V)) {
    need(V);
    return replacementFor(V).value_or(symbol(V));
  }
  if (V && !providesVariable(U, V) &&
      (!V->isStaticLocal() || isKernelInput(V) || staysInPlace(V)))
    return isKernelInput(V) ? inputName(V) : Names.spell(V->getName());
  if (D->getIdentifier() && isIncluded(D))
    return D->getName().str();
  const auto *Tag = dyn_cast<TagDecl>(D);
  const auto *Enum = dyn_cast<EnumDecl>(D->getDeclContext());
  bool IsMember = D->getDeclContext()->isRecord() ||
                  (Enum && (Enum->isScoped() || Enum->getParent()->isRecord()));
  if ((Tag && !D->getIdentifier()) ||
      (outermostFunction(D) && !IsMember && !isa<FunctionDecl>(D) &&
       !staysInPlace(D)))
    return localName(D);
  if (!D->getIdentifier())
    return D->getNameAsString();
  return Names.spell(D->getName()) + (Tag && Names.isHidden(Tag) ? "_tag" : "");
}

std::string DeviceUnit::qualifiedName(const NamedDecl *D) {
  D = instantiated(D);
  need(D);
  if (IsCxx)
    expose(D);
  const std::optional<LibraryName> Twin = twinOf(D);
  std::string Result = Twin ? Twin->Spelling : name(D);
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(D)) {
    ArrayRef<TemplateArgument> Arguments =
        Instance->getTemplateArgs().asArray();
    while (isStandard(D) && !Arguments.empty() &&
           Arguments.back().getIsDefaulted())
      Arguments = Arguments.drop_back();
    Result += argumentList(Arguments);
  }
  if (Twin)
    return Result;
  for (const DeclContext *Outer = D->getDeclContext(); Outer;
       Outer = Outer->getParent()) {
    const auto *Enum = dyn_cast<EnumDecl>(Outer);
    if (Outer->isRecord() || (Enum && Enum->isScoped())) {
      StringRef Tag = cast<TagDecl>(Outer)->getKindName();
      std::string Class = tagName(cast<TagDecl>(Outer));
      return (Class.starts_with((Tag + " ").str())
                  ? Class.substr(Tag.size() + 1)
                  : Class) +
             "::" + Result;
    }
    if (Outer->isFunctionOrMethod()) {
      if (!IsCxx || staysInPlace(D))
        return Result;
      FunctionScope &Scope = scopeOf(outermostFunction(D));
      if (&Scope == currentScope())
        return Result;
      if (currentScope())
        currentScope()->Uses.insert(&Scope);
      Result = Scope.Name + "::" + Result;
      Outer = Scope.Function;
      while (!Outer->getParent()->isFileContext())
        Outer = Outer->getParent();
    } else if (const auto *Namespace = dyn_cast<NamespaceDecl>(Outer);
               Namespace && !Namespace->isAnonymousNamespace() &&
               (!Namespace->isInline() || !isStandard(Namespace))) {
      Result = Names.spell(Namespace->getName()) + "::" + Result;
    }
  }
  return Result;
}

} // namespace acc2cuda
