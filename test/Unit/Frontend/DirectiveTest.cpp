// Each test writes directives in the dialect and reads the records back in a
// standard spelling.

#include "Parse.h"

#include "acc2cuda/Analysis/Reduction.h"

#include <gtest/gtest.h>
#include <random>

using namespace acc2cuda;
using test::Language;
using test::print;

namespace {

std::string show(const Unit &U, const VarRef &Ref) {
  std::string Out = print(U, Ref.Base);
  for (const Bound &Next : Ref.Bounds)
    Out += "[" + print(U, Next.Start) + (Next.Single ? "" : ":") +
           print(U, Next.Length) + "]";
  return Out;
}

std::string show(const Unit &U, const Directive &D) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << D.Kind;
  auto Clause = [&](llvm::StringRef Name, const std::string &Argument = "") {
    Out << " " << Name << (Argument.empty() ? "" : "(" + Argument + ")");
  };
  constexpr std::array DataNames{"copy",    "copyin",    "copyout",    "create",
                                 "present", "no_create", "delete",     "attach",
                                 "detach",  "deviceptr", "resident",   "link",
                                 "self",    "device",    "use_device", "cache"};
  for (const DataItem &Item : D.Data)
    Clause(DataNames[static_cast<size_t>(Item.Clause)],
           (Item.Zero ? "zero:" : "") + show(U, Item.Ref));
  for (const VarRef &Ref : D.Private)
    Clause("private", show(U, Ref));
  for (const ReductionItem &Item : D.Reductions)
    Clause("reduction", spelling(Item.Op).str() + ":" + show(U, Item.Ref));
  for (const auto &[Name, Level] :
       {std::pair("gang", D.Gang), {"worker", D.Worker}, {"vector", D.Vector}})
    if (Level)
      Clause(Name,
             print(U, Level->Count) +
                 (Level->Dim > 1 ? "dim:" + std::to_string(Level->Dim) : "") +
                 (Level->Static ? "static:" : "") + print(U, Level->Chunk));
  if (D.Order == LoopOrder::Seq)
    Clause("seq");
  for (const clang::Expr *Size : D.Tile)
    Clause("tile", Size ? print(U, Size) : "*");
  if (D.Async)
    Clause("async", print(U, *D.Async));
  if (D.IfPresent)
    Clause("if_present");
  if (D.Bind)
    Clause("bind", D.Bind->getType().getAsString());
  return Text;
}

std::string records(const std::string &Source, Language In = Language::C,
                    Strictness Dialect = Strictness::Accept) {
  auto Describe = [](const Unit &U) {
    std::vector<std::string> All;
    for (const Directive &D : U.Directives.All)
      All.push_back(show(U, D));
    return llvm::join(All, "; ");
  };
  return test::parse(Source, In, Describe, {.Dialect = Dialect});
}

std::string inFunction(const std::string &Code,
                       Strictness Dialect = Strictness::Accept,
                       Language In = Language::C) {
  return records("struct S { int *p, k; } x; int a[9], m[4][8], s;"
                 "_Complex double z; double d;"
                 "void f(int n, int *p, int **rows, double A[4][8]) {\n" +
                     Code + "\n}",
                 In, Dialect);
}

constexpr const char *Loop = "\nfor (int i = 0; i < n; i++)\n";

/// The directive on a nest of two loops.
std::string acc(const std::string &Directive,
                Strictness Dialect = Strictness::Accept) {
  return inFunction("#pragma acc " + Directive + Loop + Loop + ";", Dialect);
}

TEST(Directive, LengthWithoutColon) {
  EXPECT_EQ(acc("data copyin(p[n], a[9]) present(m[4][8], x.p[n])"),
            "data copyin(p[:n]) copyin(a[:9]) present(m[:4][:8]) "
            "present(x.p[:n])");
  EXPECT_EQ(acc("data copy(rows[n][0:8], m[0:4][8], p[0]) attach(rows[n])"),
            "data copy(rows[n][0:8]) copy(m[0:4][:8]) copy(p[0]) "
            "attach(rows[n])");
  EXPECT_EQ(acc("declare copy(p[n])"), "declare copy(p[:n])");
  EXPECT_EQ(acc("data copy(p[n])", Strictness::Warn),
            "warning: this is one element in standard OpenACC; write '[0:n]' "
            "for the first n\ndata copy(p[n])");
}

TEST(Directive, DeclaredExtents) {
  EXPECT_EQ(acc("data copy(A) copyin(a[2:], m[:][:])"),
            "data copy(A[:]) copyin(a[2:]) copyin(m[:][:])");
  EXPECT_EQ(acc("data copy(A[:][:])"), "data copy(A[:][:])");
  EXPECT_EQ(
      acc("data copy(p[1:])"),
      "error: this subarray needs a length: its extent is not declared\n");
}

TEST(Directive, AliasesMacrosAndModifiers) {
  EXPECT_EQ(acc("data pcopy(a), present_or_copyin(m) pcreate(zero: s)"),
            "data copy(a) copyin(m) create(zero:s)");
  EXPECT_EQ(inFunction("#define ACC(x) _Pragma(#x)\n#define WIDE vector(n)\n"
                       "ACC(acc kernels loop WIDE copy(p[n]))" +
                       std::string(Loop) + ";"),
            "kernels loop copy(p[:n]) vector(n)");
}

TEST(Directive, DeviceTypes) {
  EXPECT_EQ(acc("kernels loop gang vector(32) async(1) device_type(radeon) "
                "worker dtype(NVIDIA) vector(n) device_type(*) async(2)"),
            "kernels loop gang vector(n) async(1)");
  EXPECT_EQ(acc("parallel loop gang device_type(host) vector dtype(*) seq"),
            "parallel loop seq");
  EXPECT_EQ(acc("parallel device_type(host) copy(a)"),
            "error: clause 'copy' may not follow 'device_type'\n");
}

TEST(Directive, Levels) {
  EXPECT_EQ(acc("parallel loop gang(num:128) worker(2) vector(length:n)"),
            "parallel loop gang(128) worker(2) vector(n)");
  EXPECT_EQ(acc("parallel loop gang(dim:2, static:n) tile(n, *)"),
            "parallel loop gang(dim:2static:n) tile(n) tile(*)");
  auto Nested = [](const std::string &Outer, const std::string &Inner) {
    return inFunction("#pragma acc " + Outer + Loop + "#pragma acc loop " +
                      Inner + Loop + ";");
  };
  EXPECT_EQ(Nested("kernels loop gang(4) vector(8)", "gang(3) vector(32)"),
            "kernels loop gang(4) vector(8); loop gang(3) vector(32)");
  EXPECT_EQ(Nested("parallel loop gang(dim:2)", "gang"),
            "parallel loop gang(dim:2); loop gang");
  EXPECT_EQ(Nested("parallel loop vector", "worker"),
            "error: a 'worker' loop inside a 'vector' loop is allowed only in "
            "'kernels'\n");
}

TEST(Directive, Reductions) {
  EXPECT_EQ(acc("parallel loop reduction(-:s) reduction(*:z, a[n], p[0:n])"),
            "parallel loop reduction(+:s) reduction(*:z) reduction(*:a[n]) "
            "reduction(*:p[0:n])");
  EXPECT_EQ(acc("kernels reduction(max:x.k) private(a)"),
            "kernels private(a) reduction(max:x.k)");
  EXPECT_EQ(acc("parallel reduction(|:d)"),
            "error: this reduction operator does not apply to type 'double'\n");
  EXPECT_EQ(acc("parallel reduction(+:p)"),
            "error: a reduction over a pointer needs bounds, as in 'p[0:n]'\n");
}

TEST(Directive, FormsUnderOtherNames) {
  EXPECT_EQ(acc("host_data use_device(x.p, p) if_present"),
            "host_data use_device(x.p) use_device(p) if_present");
  EXPECT_EQ(acc("data"), "data");
  EXPECT_EQ(inFunction("if (n)\n#pragma acc update host(a) if_present async\n"
                       "else\n#pragma acc update device(p[n])\n"),
            "update self(a) async if_present; update device(p[:n])");
  EXPECT_EQ(inFunction("#pragma acc parallel loop" + std::string(Loop) +
                       "{\n#pragma acc cache(a, p[i], m[0:2])\n}"),
            "parallel loop; cache cache(a) cache(p[i]) cache(m[0:2])");
}

TEST(Directive, LoopHints) {
  EXPECT_EQ(inFunction("#pragma unroll 2\n#pragma acc loop seq" +
                       std::string(Loop) +
                       "#pragma acc loop vector\n#pragma unroll" + Loop + ";"),
            "loop seq; loop vector");
}

TEST(Directive, Strictness) {
  EXPECT_EQ(acc("parallel reduction(-:s)", Strictness::Warn),
            "warning: the reduction operator '-' is not standard OpenACC\n"
            "parallel reduction(+:s)");
  for (const char *Form :
       {"parallel loop gang(4)", "kernels reduction(+:s)", "data",
        "parallel loop tile(n)", "host_data use_device(x.p)",
        "parallel loop\nfor (; s < n; s++)"}) {
    EXPECT_TRUE(acc(Form, Strictness::Warn).starts_with("warning: "))
        << acc(Form, Strictness::Warn);
    EXPECT_TRUE(acc(Form, Strictness::Refuse).starts_with("error: ")) << Form;
  }
  EXPECT_EQ(acc("kernels loop gang(4) pcopy(a)", Strictness::Refuse),
            "kernels loop copy(a) gang(4)");
}

TEST(Directive, NothingIsDroppedInSilence) {
  for (const char *Wrong : {"",
                            "paralel",
                            "parallel copy(a",
                            "parallel cpy(a)",
                            "parallel __x(a)",
                            "parallel copy()",
                            "parallel gang",
                            "loop gang seq",
                            "loop gang()",
                            "loop gang(dim:4)",
                            "loop vector(num:4)",
                            "loop vector(1, 2)",
                            "loop vector(d)",
                            "loop tile(0)",
                            "loop tile(1, 2, 3)",
                            "loop tile()",
                            "loop reduction(/:s)",
                            "loop reduction(+:)",
                            "loop shortloop",
                            "data reduction(+:s)",
                            "host_data use_device(x.p) copy(a)",
                            "routine seq",
                            "routine(nothing)",
                            "routine(f) gang vector",
                            "routine(f) copy(a)",
                            "routine(f",
                            "parallel device_type",
                            "loop tile(1:2)",
                            "declare create(x.p[0:n])"})
    EXPECT_TRUE(acc(Wrong).starts_with("error: ")) << Wrong << acc(Wrong);
}

// With --gtest_repeat the generator goes on to new directives.
TEST(Directive, MangledOnesGiveARecordOrAnError) {
  constexpr std::array Sound{
      "parallel loop gang ( num : n , static : * ) vector ( 32 ) tile ( n , * "
      ")",
      "kernels loop reduction ( - : s , a [ 0 : 4 ] ) firstprivate ( p [ n ] )",
      "serial copy ( zero : m [ : ] [ 8 ] , x . p [ n ? 1 : 2 : 3 ] ) self",
      "loop collapse ( force : 2 ) dtype ( nvidia , * ) worker ( 2 ) seq",
      "kernels private ( A ) async ( n ) wait ( devnum : 0 : queues : 1 , 2 )",
      "host_data use_device ( x . p , p [ 0 : n ] ) if_present if ( n )",
      "update self ( rows [ n ] [ 1 : ] ) device ( z ) if_present",
      "routine ( f ) gang ( dim : 2 ) bind ( \"g\" ) nohost",
      "cache ( readonly : a , p [ n ] )",
      "declare create ( p [ n ] ) deviceptr ( rows )",
      "enter data attach ( x . p ) copyin ( A )",
      "set device_type ( nvidia ) device_num ( 0 ) default_async ( 1 )"};
  static std::mt19937 Random(1);
  auto Pick = [&] {
    llvm::SmallVector<llvm::StringRef> Words;
    llvm::SplitString(Sound[Random() % Sound.size()], Words);
    return Words;
  };
  for (unsigned Round = 0; Round < 250; ++Round) {
    llvm::SmallVector<llvm::StringRef> Words = Pick(), Other = Pick();
    for (unsigned Edits = 1 + Random() % 3; Edits > 0; --Edits) {
      auto *At = Words.begin() + Random() % Words.size();
      const auto *From = Other.begin() + Random() % Other.size();
      if (Random() % 2 == 0)
        At = Words.erase(At);
      if (Random() % 2 == 0)
        Words.insert(At, From,
                     std::min<const llvm::StringRef *>(From + 1 + Random() % 4,
                                                       Other.end()));
    }
    std::string Directive = llvm::join(Words, " ");
    std::string Result = inFunction(
        (Round % 4 == 0 ? "if (n)\n#pragma acc " : "#pragma acc ") + Directive +
            Loop + Loop + ";",
        Strictness::Accept, Round % 2 == 0 ? Language::C : Language::Cxx);
    EXPECT_FALSE(Result.empty()) << Directive;
  }
}

TEST(Directive, EachInstantiationHasItsRecords) {
  EXPECT_EQ(records(R"(
    template <int N> struct V {
      int *p;
      void run() {
        #pragma acc parallel loop vector(N) copy(p[N])
        for (int i = 0; i < N; i++) p[i] = 0;
      }
    };
    template <class T> void unused() {
      #pragma acc wait
    }
    void f() {
      V<2>().run();
      auto generic = [](auto n) {
        #pragma acc wait async(sizeof n)
      };
      generic(1), generic('c');
    })",
                    Language::Cxx),
            "parallel loop copy(this->p[:2]) vector(2); "
            "wait async(sizeof n); wait async(sizeof n)");
}

TEST(Directive, RoutinesFindTheirFunctions) {
  auto Callees = [](const Unit &U) {
    std::string Out;
    for (const clang::Stmt *Call : test::lastFunction(U)->getBody()->children())
      if (const Directive *D = U.Directives.routineOf(
              llvm::cast<clang::CallExpr>(Call)->getDirectCallee()))
        Out += show(U, *D) + "; ";
      else
        Out += "none; ";
    return Out;
  };
  EXPECT_EQ(test::parse(R"(
    void two(int), two(float), fast(float), fast(int);
    namespace other { void two(); }
    #pragma acc routine(two) worker bind(fast)
    #pragma acc routine
    extern "C" { void plain(); }
    #pragma acc routine gang(dim:2)
    template <class T> void any(T);
    template <class T> struct S {
      #pragma acc routine vector
      template <class U> static void member(U) {}
    };
    #pragma acc routine vector
    auto lambda = [](auto) {};
    void f() {
      two(1); two(1.f); other::two(); plain(); any(1); S<int>::member(1);
      lambda(1);
    })",
                        Language::Cxx, Callees),
            "routine worker bind(void (int)); routine worker bind(void "
            "(float)); none; routine seq; routine gang(dim:2); routine vector; "
            "routine vector; ");
}

} // namespace
