// A verdict has a letter for each `for` loop of the last function, in order:
// Parallel, parallel after a Run-time test of overlap, or Sequential.

#include "Parse.h"

#include "acc2cuda/Analysis/Dependence.h"
#include "acc2cuda/Analysis/Effects.h"

#include <gtest/gtest.h>

using namespace acc2cuda;
using test::Language;

namespace {

LoopSetting inKernels(const clang::Stmt *Kernel, bool HostKnows) {
  return {.Kernel = Kernel,
          .Region = Kernel,
          .IsSheltered = [](const clang::VarDecl *) { return true; },
          .HostKnows = [=](const clang::Expr *) { return HostKnows; }};
}

std::string describeLoops(const std::string &Source, Language In,
                          std::string (*Describe)(const Dependence &),
                          const TranslateOptions &Options = {}) {
  auto Each = [&](const Unit &U) {
    std::string Out;
    const clang::Stmt *Kernel = nullptr;
    walk(test::lastFunction(U)->getBody(), [&](const clang::Stmt *S) {
      if (!isForLoop(S))
        return true;
      Kernel = Kernel ? Kernel : S;
      auto Form = llvm::expectedToOptional(analyzeLoop(U, S));
      Out += Form ? Describe(findDependence(U, *Form, inKernels(Kernel, false)))
                  : "-";
      return true;
    });
    return Out;
  };
  return test::parse(Source, In, Each, Options);
}

std::string verdicts(const std::string &Source, Language In = Language::C,
                     const TranslateOptions &Options = {}) {
  auto Letter = [](const Dependence &D) -> std::string {
    if (!D.Independent)
      return "S";
    return D.MustBeDisjoint.empty() ? "P" : "R";
  };
  return describeLoops(Source, In, Letter, Options);
}

std::string inC(const std::string &Body, const std::string &Before = "") {
  return "int a[4096], b[4096], at[4096], g[64][64]; double x[4096];"
         "typedef unsigned long size_t;" +
         Before +
         "void f(int n, int m, int l, int *p, int *q, int *restrict r,"
         "       unsigned u, size_t z) {\n" +
         Body + "\n}";
}

/// The body of `for (int i = 0; i < n; i++)`.
std::string overI(const std::string &Body, const std::string &Before = "") {
  return verdicts(
      inC("for (int i = 0; i < n; i++) {\n" + Body + "\n}", Before));
}

std::string loop(const std::string &Code) { return verdicts(inC(Code)); }

std::string cxx(const std::string &Source) {
  return verdicts(Source, Language::Cxx);
}

struct Case {
  const char *Verdict;
  const char *Code;
};

void expectAll(std::string (*Judge)(const std::string &),
               std::initializer_list<Case> Cases) {
  for (const Case &Next : Cases)
    EXPECT_EQ(Judge(Next.Code), Next.Verdict) << Next.Code;
}

void expectOverI(std::initializer_list<Case> Cases,
                 const std::string &Before = "") {
  for (const Case &Next : Cases)
    EXPECT_EQ(overI(Next.Code, Before), Next.Verdict) << Next.Code;
}

TEST(Dependence, AffineSubscripts) {
  expectOverI({{"P", "a[i] += b[i - 1] + b[i + 1];"},
               {"S", "a[i] = a[i - 1];"},
               {"S", "a[i] = a[i + 1];"},
               {"S", "a[0] += b[i];"},
               {"P", "a[2 * i] = a[2 * i + 1];"},
               {"S", "a[2 * i] = a[i];"},
               {"P", "a[i] = a[i + n];"},
               {"S", "a[i] = a[i + n - 1];"},
               {"S", "a[i] = a[i + m];"},
               {"P", "a[n - 1 - i] = b[i];"},
               {"S", "a[i] = a[n - 1 - i];"},
               {"P", "a[i + 1] = a[0];"},
               {"S", "a[i] = a[0];"},
               {"S", "a[i / 2] = i;"},
               {"S", "a[i % 7] = i;"},
               {"S", "a[i * m] = i;"},
               {"P", "if (m > 0) a[i * m] = i;"},
               {"P", "if (i == 3) a[0] = 1;"},
               {"S", "if (i >= 3) a[0] = i;"},
               {"P", "g[i / m][i % m] = i;"},
               {"P", "a[i / m * m + i % m] = i;"},
               {"P", "a[i] = b[at[i]];"},
               {"S", "a[at[i]] = i;"},
               {"S", "a[i] = a[at[i]];"},
               {"S", "a[i + at[i]] = i;"},
               {"P", "a[i + at[0]] = i;"}});
}

TEST(Dependence, Headers) {
  expectAll(loop,
            {{"P", "for (int i = 0; i < n; i += 2) a[i] = a[i + 1];"},
             {"S", "for (int i = 0; i < n; i += 2) a[i] = a[i + 2];"},
             {"P", "for (int i = n; i > 0; i -= m) a[i]++;"},
             {"S", "for (int i = n; i > 0; i -= m) a[i] = a[i - m];"},
             {"P", "for (int i = 0; i < n / 2; i++) a[i] = a[n - 1 - i];"},
             {"P", "for (int i = 0, j = n; i < n; i++, j--) a[j] = i;"},
             {"S", "for (int i = 0, j = n; i < n; i++, j--) a[j] = a[i];"},
             {"P", "for (int *e = p; e < p + n; e++) *e += 1;"},
             {"S", "for (int *e = p; e < p + n; e++) *e += e[1];"},
             {"S", "for (int i = 0; i < a[5]; i++) a[i] = 0;"},
             {"P", "for (int i = 0; i < n; i += 3) {"
                   "  int k = (i + 2) / 3 * 4; a[k] = a[k + 3] = i; }"}});
}

TEST(Dependence, Nests) {
  expectOverI(
      {{"PP", "for (int j = 0; j < m; j++) g[i][j] += 1;"},
       {"SP", "for (int j = 0; j < m; j++) g[i][j] = g[i - 1][j + 1];"},
       {"PS", "for (int j = 1; j < m; j++) g[i][j] = g[i][j - 1];"},
       {"PP", "for (int j = 0; j < i; j++) g[i][j] = g[j][i];"},
       {"PP", "for (int j = 0; j < m; j++) a[i * m + j] += 1;"},
       {"SP", "for (int j = 0; j <= m; j++) a[i * m + j] += 1;"},
       {"SP", "for (int j = 0; j < l; j++) a[i * m + j] += 1;"},
       {"PP", "for (int j = 0; j < m; j++) a[j * n + i] += 1;"},
       {"PP", "for (int j = 0; j < 9; j++) a[i * 9 + j] += 1;"},
       {"SP", "for (int j = 0; j < 9; j++) a[i * 8 + j] += 1;"},
       {"PP", "for (int j = 1; j <= m; j++) a[i * (m + 2) + j] += 1;"},
       {"SP", "for (int j = 0; j < m; j++) a[i * m + j] = a[(i - 1) * m + j];"},
       {"PS", "for (int j = 1; j < m; j++) a[i * m + j] = a[i * m + j - 1];"},
       {"SS", "for (int j = 0; j < m; j++) a[i * m + j] = a[i * m + j - 1];"},
       {"PPP", "for (int j = 0; j < m; j++) for (int k = 0; k < l; k++)"
               "  a[(i * m + j) * l + k]++;"},
       {"PPP", "for (int j = 0; j < m; j++) for (int k = 0; k < l; k++)"
               "  a[i + n * j + n * m * k]++;"},
       {"SP", "for (int j = 0; j < m; j++) a[j] += g[i][j];"},
       {"PS", "for (int j = at[i]; j < at[i + 1]; j++) a[i] += b[at[j]];"},
       {"SP", "for (int j = at[i]; j < at[i + 1]; j++) a[j] = i;"}});
  EXPECT_EQ(loop("for (int t = 0; t < n; t += m)"
                 "  for (int i = t; i < (t + m < n ? t + m : n); i++) a[i]++;"),
            "PP");
}

TEST(Dependence, Temporaries) {
  expectOverI(
      {{"PP", "for (int j = 0; j < m; j++) { int k = i * m + j; a[k]++; }"},
       {"PP", "int *row = p + i * m; for (int j = 0; j < m; j++) row[j]++;"},
       {"SP", "int *row = p + i; for (int j = 0; j < m; j++) row[j]++;"},
       {"S", "int k = i; if (b[i]) k = 0; a[k] = i;"},
       {"S", "int k = i; while (b[k]) k++; a[k] = i;"},
       {"S", "int k = i; switch (b[i]) { case 1: k = 0; } a[k] = i;"},
       {"S", "int k = 0; switch (b[i]) { case 1: k = i; case 2: a[k] = i; }"},
       {"S", "int k = i, *to = &k; *to = 0; a[k] = i;"},
       {"S", "int k = i; (void)(b[i] && (k = 0)); a[k] = i;"},
       {"S", "int k = 0; if (b[i]) goto out; k = i; out: a[k] = i;"},
       {"P", "int t[2] = {i, 1}; t[1] = b[i]; a[i] = t[0] + t[1];"},
       {"S", "int t[1]; t[0] = -i; a[i + t[0]] = i;"},
       {"S", "static int t[1]; t[0] = i; a[i] = t[0];"},
       {"S", "int *to = b[i] ? p : q; to[i] = i;"},
       {"S", "int *flat = &g[0][0]; flat[i + 64] = g[1][0];"},
       {"PP", "\n#pragma acc loop private(b)\n"
              "for (int j = 0; j < m; j++) g[i][j] = b[0] = j;"},
       {"SP", "\n#pragma acc loop reduction(+:b)\n"
              "for (int j = 0; j < m; j++) b[0] += j;"},
       {"P", "\n#pragma acc atomic\na[at[i]] += 2;"},
       {"P", "\n#pragma acc atomic\na[at[i]] = 2 + a[at[i]];"},
       {"S", "\n#pragma acc atomic\na[at[i]] = i - a[at[i]];"},
       {"S", "\n#pragma acc atomic write\na[at[i]] = i;"}});
}

TEST(Dependence, WrappingAndNarrowing) {
  expectOverI({{"S", "a[(unsigned char)i] = i;"},
               {"S", "short k = i; a[k] = i;"},
               {"S", "a[i * 0x80000000u] = i;"},
               {"S", "a[i * 0x8000000000000000ul] = i;"},
               {"S", "a[i * 65536u * 65536u] = i;"},
               {"S", "a[i] = a[i + 0xffffffffu];"},
               {"S", "a[i] = a[i + n + u];"},
               {"S", "a[i] = a[i + n + z];"},
               {"S", "a[i & 255] = i;"},
               {"S", "a[(_Bool)i] = i;"},
               {"S", "a[(int)(float)i] = i;"},
               {"P", "a[i + u] += 1;"},
               {"P", "a[(size_t)i * 3] += 1;"}});
  expectAll(loop,
            {{"P", "for (int i = 0; i < 256; i++) a[(unsigned char)i] = i;"},
             {"S", "for (int i = 0; i < 257; i++) a[(unsigned char)i] = i;"},
             {"P", "for (unsigned i = 1; i < u; i++) a[i - 1] = b[i + 1];"},
             {"PP", "for (size_t i = 0; i < z; i++)"
                    "  for (size_t j = 0; j < z; j++) a[i * z + j]++;"}});
}

TEST(Dependence, ConditionsForTheHost) {
  auto Conditions = [](const std::string &Code) {
    return test::parse(inC(Code), Language::C, [](const Unit &U) {
      const clang::Stmt *Loop = soleStatement(test::lastFunction(U)->getBody());
      Dependence Proof = findDependence(U, llvm::cantFail(analyzeLoop(U, Loop)),
                                        inKernels(Loop, true));
      std::string Out = Proof.Independent ? "if" : "never";
      for (const Symbolic &Condition : Proof.MustBePositive)
        Out += " " + test::print(U, Condition);
      return Out;
    });
  };
  std::string OverI = "for (int i = 0; i < n; i++) ";
  std::string OverIJ = OverI + "for (int j = 0; j < m; j++) ";
  EXPECT_EQ(Conditions(OverI + "a[i * m]++;"), "if m");
  EXPECT_EQ(Conditions(OverIJ + "a[i * l + j]++;"), "if ((l+1)-m)");
  EXPECT_EQ(Conditions(OverIJ + "a[i * 64 + j]++;"), "if (65-m)");
  EXPECT_EQ(Conditions(OverIJ + "a[i * m + j] = a[i * m + j + 1];"), "never");
  EXPECT_EQ(Conditions(OverIJ + "a[i * l + j] = a[(i - 1) * l + j];"), "never");
  EXPECT_EQ(Conditions(OverIJ + "a[i * at[i] + j]++;"), "never");
  EXPECT_EQ(Conditions(OverI + "a[(unsigned char)i]++;"), "if (257-n)");
  EXPECT_EQ(Conditions("for (unsigned i = 0; i < u; i++) for (unsigned j = 0; "
                       "j < u; j++) a[i * u + j]++;"),
            "if (4294967297-(u*u))");
}

TEST(Dependence, Pointers) {
  expectOverI({{"P", "p[i] += 1;"},
               {"R", "p[i] = q[i];"},
               {"R", "p[i] = a[i];"},
               {"P", "r[i] = q[i] + a[i];"},
               {"P", "q[i] = r[i + 1];"},
               {"P", "p[i] = x[i];"},
               {"S", "((char *)p)[i] = p[i];"}});
  EXPECT_EQ(loop("int *s = r + 1; for (int i = 0; i < n; i++) s[i] = r[i];"),
            "R");
  EXPECT_EQ(loop("p = r + 1; for (int i = 0; i < n; i++) p[i] = r[i];"), "R");
  EXPECT_EQ(verdicts(inC("for (int i = 0; i < n; i++) p[i] = q[i];"),
                     Language::C, {.SafePointers = true}),
            "P");
}

TEST(Dependence, MembersAndRows) {
  expectOverI(
      {{"P", "s[i].x = s[i + 1].y;"},
       {"S", "s[i].x = s[i + 1].x;"},
       {"S", "s[i] = s[i + 1];"},
       {"P", "t[i].x = s[i + 1].y;"},
       {"S", "bits[i].x = bits[i + 1].y;"},
       {"S", "both[i].x = both[i + 1].y;"},
       {"P", "v->data[i] *= v->n;"},
       {"R", "v->data[i] = v->other[i];"},
       {"P", "v->own[i] = w->own[i];"},
       {"R", "v->own[i] = w->own[i + 1];"},
       {"PP", "for (int j = 0; j < v->n; j++) v->data[i * v->n + j]++;"},
       {"S", "v->data[i] = 0; v->data--;"},
       {"SP", "for (int j = 0; j < m; j++) rows[i][j]++;"},
       {"PP", "for (int j = 0; j < m; j++) own[i][j]++;"},
       {"SP", "for (int j = 0; j < m; j++) own[i][j] = own[i - 1][j + 1];"},
       {"SS", "for (int j = 0; j < m; j++) own[i][j] = own[l][j + 1];"}},
      "struct { int x, y; } *s, *t; struct { int x : 3, y : 3; } bits[9];"
      "union { int x, y; } both[9]; int **rows, *restrict *own;"
      "struct { int n, *data, *other, *restrict own; } *v, *w;");
}

TEST(Dependence, Calls) {
  expectOverI(
      {{"P", "x[i] = sqrt(x[i]);"},
       {"P", "double whole; x[i] = modf(x[i], &whole) + whole;"},
       {"S", "modf(x[i], &x[0]);"},
       {"S", "a[i] = hidden(i);"},
       {"P", "put(a, i);"},
       {"S", "put(a, 0);"},
       {"P", "put(&a[i], 0);"},
       {"P", "b[i] = before(i);"},
       {"S", "a[i] = before(i);"},
       {"S", "a[i] = next();"},
       {"S", "count = i; a[i] = peek();"},
       {"S", "a[clamp(i)] = i;"},
       {"S", "a[i] = depth(i);"},
       {"PP", "for (int j = 0; j < width; j++) a[cell(i, j)]++;"},
       {"P", "fill(a + i * m, m);"},
       {"S", "fill(a + i * m, m + 1);"}},
      "double sqrt(double), modf(double, double *); int hidden(int);"
      "int count, width; void put(int *to, int k) { to[k] = k; }"
      "int before(int k) { return a[k - 1]; } int next() { return count++; }"
      "int peek() { return count; }"
      "int clamp(int k) { if (k > 9) return 9; return k; }"
      "int depth(int k) { return k ? depth(k - 1) : a[0]; }"
      "int cell(int i, int j) { return i * width + j; }"
      "void fill(int *to, int n) { for (int k = 0; k < n; k++) to[k] = 0; }");
}

TEST(Dependence, CxxObjects) {
  expectAll(
      cxx,
      {{"P", "void f(int (&a)[9]) { for (int &e : a) e++; }"},
       {"S", "void f(int (&a)[9]) { for (int &e : a) e += a[0]; }"},
       {"S", "void f(int *a) { for (int i = 0; i < 9; i++) {"
             "  int k = i, &same = k; same = 0; a[k] = i; } }"},
       {"P", "void f(int *a, int &n) { for (int i = 0; i < n; i++)"
             "  a[i] = a[i] > n ? a[i] : n; }"},
       {"PP", "struct M { int n, m; int *d;"
              "  int &operator()(int i, int j) { return d[i * m + j]; } };"
              "void f(M &a) { for (int i = 0; i < a.n; i++)"
              "  for (int j = 0; j < a.m; j++) a(i, j) += 1; }"},
       {"R", "struct V { int n; double s, *a, *b; void f(); }; void V::f() {"
             "  for (int i = 0; i < n; i++) a[i] = s * b[i]; }"},
       {"P", "void f(int *a) { auto put = [=](int k) { a[k] = k; };"
             "  for (int i = 0; i < 9; i++) put(i); }"},
       {"S", "void f(int *a) { auto get = [&](int k) { return a[k - 1]; };"
             "  for (int i = 1; i < 9; i++) a[i] = get(i); }"},
       {"S", "void f(int *a) { auto next = [k = 0]() mutable { return k++; };"
             "  for (int i = 0; i < 9; i++) a[i] = next(); }"},
       {"S", "int live; struct T { ~T() { live--; } };"
             "void f() { for (int i = 0; i < 9; i++) { T t; } }"}});
}

TEST(Dependence, CxxLibrary) {
  auto With = [](const std::string &Body) {
    return cxx("#include <algorithm>\n#include <array>\n#include <cmath>\n"
               "#include <complex>\n#include <span>\n#include <vector>\n"
               "void f(std::vector<float> &v, std::vector<float> &w,"
               "  std::span<float> s, std::array<float, 9> &a,"
               "  std::complex<double> *c) {" +
               Body + "}");
  };
  EXPECT_EQ(With("for (int once = 0; once < 1; once++) {"
                 "for (size_t i = 0; i < v.size(); i++)"
                 "  v[i] = std::max(std::sqrt(w[i]), 0.f);"
                 "for (size_t i = 0; i < v.size(); i++) v[i] = w[i + 1];"
                 "for (size_t i = 0; i < s.size(); i++) s[i] *= 2;"
                 "for (size_t i = 1; i < s.size(); i++) s[i] = s[i - 1];"
                 "for (size_t i = 0; i < a.size(); i++) a[i] *= 2;"
                 "for (float &e : v) e *= 2;"
                 "for (int i = 0; i < 9; i++) c[i] = c[i] * c[i] + 1.0;"
                 "for (int i = 0; i < 9; i++) c[i] += c[i + 1]; }")
                .substr(1),
            "PSPSPPPS");
}

TEST(Dependence, Explanations) {
  auto Why = [](const std::string &Body) {
    return describeLoops(
        inC("for (int i = 0; i < n; i++) {\n" + Body + "}", "int hidden();"),
        Language::C,
        [](const Dependence &D) { return D.Reason + " / " + D.Advice; });
  };
  EXPECT_EQ(Why("p[i] =\nq[i];"),
            "'p[i]', written at line 3, may be 'q[i]', read at line 4 in "
            "another iteration / declare the pointers 'restrict' if they never "
            "overlap");
  EXPECT_EQ(Why("b[0] = i;"),
            "'b[0]' at line 3 may be written by more than one iteration / add "
            "'private(b)' if it is a temporary, or a 'reduction' clause if it "
            "is a sum");
  EXPECT_EQ(Why("hidden();"),
            "at line 3, 'hidden' is called, and its effects are not known here "
            "/ if the order of iterations does not matter, add '#pragma acc "
            "loop independent'");
}

} // namespace
