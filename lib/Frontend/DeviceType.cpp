// OpenACC 2.4: the clauses after `device_type(nvidia)`, or else those after
// `device_type(*)`, override the default ones before the first `device_type`.
//
//   loop gang vector(32) device_type(nvidia) vector(256) device_type(*) seq
//   loop gang vector(256)

#include "Written.h"

using namespace clang;

namespace acc2cuda {

static bool isDeviceType(const WrittenClause &Clause) {
  return Clause.isOneOf({"device_type", "dtype"});
}

static bool namesOurDevice(const Unit &U, StringRef Name) {
  Name.consume_front("acc_device_");
  if (Name == "default")
    return true;
  if (U.Options.Gpu)
    return Name == "nvidia" || Name == "not_host";
  return Name == "host" || (Name == "multicore" && U.Options.Multicore);
}

static bool overrides(const WrittenClause &Specific,
                      const WrittenClause &Default, bool OnRoutine) {
  auto IsLevel = [](const WrittenClause &Clause) {
    return Clause.isOneOf({"gang", "worker", "vector"});
  };
  auto IsOrder = [](const WrittenClause &Clause) {
    return Clause.isOneOf({"seq", "auto", "independent"});
  };
  if (IsLevel(Specific))
    return Default.isOneOf({Specific.word(), "seq"}) ||
           (OnRoutine && IsLevel(Default));
  if (IsOrder(Specific))
    return IsOrder(Default) || (Specific.word() == "seq" && IsLevel(Default));
  return Specific.word() == Default.word();
}

void resolveDeviceType(const Unit &U, WrittenDirective &Written) {
  using enum OpenACCDirectiveKind;
  if (!llvm::is_contained({Parallel, Serial, Kernels, ParallelLoop, SerialLoop,
                           KernelsLoop, Loop, Data, Update, Routine},
                          Written.Kind))
    return;

  std::vector<WrittenClause> Defaults, Named, Others;
  bool IsNamed = false, InNamed = false, InOthers = false, InDefaults = true;
  for (const WrittenClause &Clause : Written.Clauses) {
    if (isDeviceType(Clause)) {
      InDefaults = InNamed = InOthers = false;
      if (Clause.Argument.empty())
        U.error(Clause.location(), "expected a list of device types or '*'");
      for (ArrayRef<Token> Type : splitAtCommas(Clause.Argument)) {
        if (Type.size() == 1 && Type[0].is(tok::star))
          InOthers = true;
        else if (Type.size() == 1 && !wordOf(Type[0]).empty())
          InNamed |= namesOurDevice(U, wordOf(Type[0]).lower());
        else
          U.error(Clause.location(), "expected a list of device types or '*'");
      }
      IsNamed |= InNamed;
    } else if (InDefaults) {
      Defaults.push_back(Clause);
    } else if (!Clause.isOneOf({"async", "wait", "num_gangs", "num_workers",
                                "vector_length", "collapse", "gang", "worker",
                                "vector", "seq", "independent", "auto", "tile",
                                "bind"})) {
      U.error(Clause.location(),
              "clause '" + Clause.word() + "' may not follow 'device_type'");
    } else if (InNamed || InOthers) {
      (InNamed ? Named : Others).push_back(Clause);
    }
  }

  const std::vector<WrittenClause> &Chosen = IsNamed ? Named : Others;
  for (const WrittenClause &Specific : Chosen)
    llvm::erase_if(Defaults, [&](const WrittenClause &Default) {
      return overrides(Specific, Default, Written.Kind == Routine);
    });
  llvm::append_range(Defaults, Chosen);
  Written.Clauses = std::move(Defaults);
}

} // namespace acc2cuda
