// Mutations of what the driver's parsers read.

#include "../Fuzz.h"

#include "acc2cuda/Driver/CommandLine.h"
#include "acc2cuda/Inspect/Views.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace acc2cuda;

namespace {

TEST_F(Fuzz, FlagsAreTakenOrRefusedWithAMessage) {
  const std::string Line =
      "-acc strict -ta=tesla:cc80,cuda10.1:managed -tp zen2-64 -Minfo=all "
      "-gpu=maxregcount:32,mem:managed,sm_90,use:a.cu -x c -o a -c99 "
      "-cudalib=cublas --emit=ptx -keepgpu=d a.c";
  int Taken = 0;
  int Refused = 0;
  for (int Round = 0; Round < 2000; ++Round) {
    const std::string Mutated = mutate(Line);
    const std::vector<std::string> Words(llvm::split(Mutated, ' ').begin(),
                                         llvm::split(Mutated, ' ').end());
    std::vector<const char *> Arguments;
    for (const std::string &Word : Words)
      Arguments.push_back(Word.c_str());
    llvm::Expected<Settings> Options = parseCommandLine("acc2cuda", Arguments);
    ++(Options ? Taken : Refused);
    if (!Options)
      EXPECT_NE(toString(Options.takeError()), "") << Mutated;
  }
  EXPECT_GT(Taken, 0);
  EXPECT_GT(Refused, 0);
}

constexpr const char *Llvm = R"(define void @k(ptr %a) !dbg !1 {
  store float 0.0, ptr %a, align 4, !dbg !2
}
!0 = !DIFile(filename: "\C3\A9.c", directory: "/")
!1 = distinct !DISubprogram(name: "k", scope: !0, file: !0, line: 3)
!2 = !DILocation(line: 4, scope: !1)
)";
constexpr const char *Ptx = R"(.version 8.0
.visible .entry k(
	.param .u64 k_param_0
)
{
	.loc	1 4 0
	ld.param.b64 	%rd1, [k_param_0];
	ld.param.b64 	%rd2, [k_param_1];
	ld.global.v2.b32 	{%r1, %r2}, [%rd1+4];
	@%p1 st.global.b32 	[%rd2], %r1;
	ld.global.b32 	%r3, [%rd1+4];
}
	.file	1 "k.c"
)";
constexpr const char *Sass = R"(.text.k:
	//## File "k.c", line 4
        /*0000*/  LDG.E R0, [R2] ;
.L_x_0:
)";
constexpr const char *Assembler = R"(ptxas info : Function properties for k
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Used 12 registers, 16 bytes smem
)";

SourceMap mapOf(const std::array<std::string, 4> &Texts) {
  SourceMap Map;
  Map.Kernels.push_back(
      {.Name = "k", .Where = {"k.c", 3}, .Parameters = {"a", "b"}});
  readStages(Map, {CudaFile(), "", Texts[0], Texts[1], Texts[2], Texts[3]});
  addAdvice(Map);
  return Map;
}

TEST_F(Fuzz, DamagedLineTablesStillGiveViews) {
  const std::array<std::string, 4> Texts{Llvm, Ptx, Sass, Assembler};
  const SourceMap Whole = mapOf(Texts);
  ASSERT_EQ(Whole.Remarks.size(), 2U) << "a spill and a reload";
  ASSERT_EQ(Whole.Files[Whole.Llvm[1].From.File].Name, "/\xC3\xA9.c");

  for (int Round = 0; Round < 500; ++Round) {
    std::array<std::string, 4> Mutated;
    llvm::transform(Texts, Mutated.begin(),
                    [&](const std::string &Text) { return mutate(Text); });
    const SourceMap Map = mapOf(Mutated);
    EXPECT_NE(writeListing(Map), "");
    EXPECT_FALSE(errorToBool(llvm::json::parse(writeJson(Map)).takeError()));
  }
}

} // namespace
