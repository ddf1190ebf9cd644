#include "Parse.h"

#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/Extent.h"

#include <gtest/gtest.h>

using namespace acc2cuda;

namespace {

/// What \p Code touches through `p`.
std::string extent(const std::string &Code) {
  auto Describe = [](const Unit &U) -> std::string {
    const clang::Stmt *Body = test::lastFunction(U)->getBody();
    const clang::Expr *Base = nullptr;
    walk(Body, [&](const clang::Stmt *S) {
      const auto *Name = llvm::dyn_cast<clang::DeclRefExpr>(S);
      if (Name && Name->getDecl()->getName() == "p")
        Base = Name;
      return true;
    });
    std::optional<Extent> Found =
        extentOf(U, Body, Base, [](const clang::Expr *) { return true; });
    if (!Found)
      return "unknown";
    std::string Out =
        test::print(U, Found->First) + ".." + test::print(U, Found->Last);
    for (const Symbolic &Condition : Found->Positive)
      Out += " if " + test::print(U, Condition);
    return Out + (Found->Exact ? "" : " hull") +
           (Found->Written ? " written" : "");
  };
  return test::parse("int a[9]; void hidden(int *);"
                     "int get(int *from, int k) { return from[k]; }"
                     "void f(int *p, int n, int m, int *at) {" +
                         Code + "}",
                     test::Language::C, Describe);
}

std::string overI(const std::string &Body) {
  return extent("for (int i = 0; i < n; i++) {" + Body + "}");
}

TEST(Extent, FollowsTheLoops) {
  EXPECT_EQ(overI("p[i] = 0;"), "0..(n-1) if n written");
  EXPECT_EQ(overI("a[i] = p[i + 1] - p[i];"), "0..n if n");
  EXPECT_EQ(overI("a[i] = p[n - i];"), "1..n if n");
  EXPECT_EQ(overI("a[i] = p[i / 2];"), "0..((n-1)/2) if n");
  EXPECT_EQ(overI("a[i] = get(p + 2, i);"), "2..(n+1) if n");
  EXPECT_EQ(overI("for (int j = 0; j < m; j++) a[j] = p[i * m + j];"),
            "0..((n*m)-1) if n if m");
  EXPECT_EQ(overI("for (int j = 0; j < i; j++) a[j] = p[j];"),
            "0..(n-2) if (n-1)");
  EXPECT_EQ(overI("a[i] = p[i * m];"),
            "(0 min ((n*m)-m))..(0 max ((n*m)-m)) if n");
  EXPECT_EQ(extent("for (int i = 0; i < n; i += 3) a[i] = p[i];"),
            "0..(3*((n-1)/3)) if n");
}

TEST(Extent, KnowsWhatIsCertain) {
  EXPECT_EQ(overI("if (i > 0) a[i] = p[i - 1];"), "0..(n-2) if (n-1)");
  EXPECT_EQ(overI("if (a[i]) p[i] = 0;"), "0..(n-1) if n hull written");
  EXPECT_EQ(overI("if (a[i]) p[i] = 0; else p[i] = 1;"),
            "0..(n-1) if n written");
  EXPECT_EQ(overI("if (p[i] < 0) p[i] = 0;"), "0..(n-1) if n written");
  EXPECT_EQ(overI("if (a[i]) continue; a[i] = p[i];"), "0..(n-1) if n hull");
  EXPECT_EQ(overI("a[i] = p[i] + (i + 1 < n ? p[i + 1] : 0);"),
            "0..(n-1) if n");
}

TEST(Extent, GivesUp) {
  EXPECT_EQ(overI("a[i] = p[at[i]];"), "unknown");
  EXPECT_EQ(overI("p[i] = 0; hidden(p);"), "unknown");
  EXPECT_EQ(overI("*p++ = 0;"), "unknown");
  EXPECT_EQ(overI("p[i] = ((char *)p)[99];"), "unknown");
  EXPECT_EQ(overI("p[i] = (a[i] ? p : at)[99];"), "unknown");
  EXPECT_EQ(overI("int k = i; while (p[k]) k++;"), "unknown");
}

} // namespace
