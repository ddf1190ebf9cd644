// The tables of <acc2cuda/statics.h>. Each kind of object has its own way to an
// address that holds wherever a region stands:
//
//   a global           a second name for its symbol
//   a string           the same literal, which Clang emits once in a file
//   another literal    what its holder pointed to when the program started

#include "acc2cuda/Emit/Host/StaticTables.h"

#include "acc2cuda/Emit/Host/HostCode.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace acc2cuda {

static std::string literalText(const StringLiteral *String) {
  if (String->getCharByteWidth() == 1)
    return quoted(String->getBytes());
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  String->outputString(Out);
  return Text;
}

static const StaticData::Pointers &firstPointerTo(const StaticData &Data,
                                                  unsigned Position) {
  return *llvm::find_if(Data.Held, [&](const StaticData::Pointers &Each) {
    return Each.Target == Position;
  });
}

/// A literal goes by the variable that leads to it.
static StringRef nameOf(const StaticData &Data, unsigned Position) {
  const VarDecl *V = Data.Objects[Position].Var;
  return V ? V->getName() : nameOf(Data, firstPointerTo(Data, Position).Holder);
}

std::string StaticTables::addressOf(const StaticData &Data, unsigned Position) {
  const StaticData::Object &O = Data.Objects[Position];
  if (const auto *String = dyn_cast_or_null<StringLiteral>(O.Literal))
    return literalText(String);
  if (O.Var && O.Var->isStaticLocal())
    return hostAddress(O.Var->getType(), hostName(U, O.Var));
  const void *Key = O.Var ? static_cast<const void *>(O.Var) : O.Literal;
  if (const auto Known = Addresses.find(Key); Known != Addresses.end())
    return Known->second;

  const std::string Name = concat("acc2cuda_static_", Addresses.size());
  Addresses[Key] = Name;
  if (O.Var) {
    Declarations +=
        concat("extern char ", Name, "[] __asm__(",
               quoted(ASTNameGenerator(U.Context).getName(O.Var)), ");\n");
    return Name;
  }
  const StaticData::Pointers &From = firstPointerTo(Data, Position);
  const std::string Holder = addressOf(Data, From.Holder);
  Declarations += concat("static char *", Name, ";\n");
  Registrations +=
      concat("__builtin_memcpy(&", Name, ", ", Holder, " + ", From.Offset,
             ", sizeof ", Name, ");\n", Name, " -= ", From.TargetOffset, ";\n");
  return Name;
}

void StaticTables::includeHeader() {
  if (Declarations.empty())
    Declarations = "#include <acc2cuda/statics.h>\n";
}

std::string StaticTables::escapes(ArrayRef<StaticEscape> All, bool InRegion) {
  auto Name = [](StringRef Known) {
    return Known.empty() ? "0" : quoted(Known);
  };
  std::string Text;
  for (const StaticEscape &Each : All) {
    // A region has had its warning if it sees both ends.
    if (InRegion ? Each.From != nullptr : !Each.From && Each.To.empty())
      continue;
    includeHeader();
    Text += concat("acc2cuda_static_escape(", HostRegion, ", ",
                   Name(Each.From ? Each.From->getName() : ""), ", ",
                   Name(Each.To), ");\n");
  }
  return Text;
}

std::string StaticTables::call(const StaticData &Data) {
  if (Data.Objects.empty())
    return "";
  includeHeader();
  std::string Text = "{\nconst acc2cuda_static_object acc2cuda_objects[] = {\n";
  for (auto [Position, O] : llvm::enumerate(Data.Objects))
    Text +=
        concat("{", quoted(nameOf(Data, Position)), ", ",
               addressOf(Data, Position), ", ", O.Bytes, ", ",
               actionOf({O.MayChange ? DataClause::Copy : DataClause::CopyIn}),
               ", ", int(O.IsNamed), "},\n");
  Text += "};\nconst acc2cuda_static_pointers acc2cuda_held[] = {\n";
  for (const StaticData::Pointers &Each : Data.Held)
    Text += concat("{", Each.Holder, ", ", Each.Offset, ", ", Each.Count, ", ",
                   Each.Stride, ", ",
                   Each.Target ? concat(*Each.Target) : "ACC2CUDA_NO_TARGET",
                   ", ", int(Each.AreFollowed), ", ",
                   int(Each.Target &&
                       Each.TargetOffset == Data.Objects[*Each.Target].Bytes),
                   "},\n");
  return concat(Text, "};\nacc2cuda_statics(", HostRegion,
                ", acc2cuda_objects, ", Data.Objects.size(),
                ", acc2cuda_held, ", Data.Held.size(), ");\n}\n");
}

} // namespace acc2cuda
