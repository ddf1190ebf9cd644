#include "Splice.h"

using namespace clang;

namespace acc2cuda {

void Splice::behind(StringRef Text) {
  if (!Waiting.empty())
    Waiting += Text;
  else if (Statements.empty())
    Leading += Text;
  else if (!Text.empty())
    Statements.back().After += "\n" + Text.rtrim('\n').str();
}

void Splice::keep(const Stmt *S) {
  Statements.push_back({S, std::exchange(Waiting, ""), ""});
}

void Splice::apply(Edits &Changes) const {
  for (const Kept &Each : Statements) {
    if (!Each.Before.empty())
      Changes.before(Each.Code, Each.Before);
    if (!Each.After.empty())
      Changes.after(Each.Code, Each.After);
  }
}

std::vector<const Stmt *> Splice::statements() const {
  std::vector<const Stmt *> Code;
  for (const Kept &Each : Statements)
    Code.push_back(Each.Code);
  return Code;
}

bool Splice::addsText() const {
  return !Leading.empty() || !Waiting.empty() ||
         llvm::any_of(Statements, [](const Kept &Each) {
           return !Each.Before.empty() || !Each.After.empty();
         });
}

} // namespace acc2cuda
