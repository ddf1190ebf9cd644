#include "acc2cuda/Plan/Warnings.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acc2cuda {

void warnWithoutFailing(const Unit &U, SourceLocation Where,
                        const Twine &Message) {
  DiagnosticsEngine &Engine = U.Context.getDiagnostics();
  const SourceManager &SM = U.Context.getSourceManager();
  const std::string Text = Message.str();
  if (Engine.getIgnoreAllWarnings() ||
      SM.isInSystemHeader(SM.getExpansionLoc(Where)) ||
      !U.Reported.emplace(Where, Text).second)
    return;
  // A stored diagnostic keeps its level.
  Engine.Report(
      StoredDiagnostic(DiagnosticsEngine::Warning,
                       Engine.getCustomDiagID(DiagnosticsEngine::Remark, "%0"),
                       Text, FullSourceLoc(Where, SM), {}, {}));
}

} // namespace acc2cuda
