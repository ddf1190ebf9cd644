// Damaged PTX and machine code give an error or a kernel, and never a crash.

#include "../Fuzz.h"
#include "Simulator/Cubin.h"
#include "Simulator/Run.h"

#include <elf.h>

using namespace acc2cuda;

namespace {

const std::string Sound = R"(.version 9.0
.target sm_90a, texmode_independent
.address_size 64
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.weak .func (.param .align 8 .b8 r[16]) twice(.param .b32 x);
.visible .global .attribute(.managed) .align 4 .u32 count;
.const .f32 weights[3] = {0f3F800000, 2.5e-1};
.global .u64 table[] = {generic(count)+4, twice};
.global .u8 packed[3] = {1, 0xFF(generic(count)), 0xFF00(generic(count))};
.extern .shared .align 16 .b8 dynamic[];
.weak .func (.param .align 8 .b8 r[16]) twice(.param .b32 x) {
  .reg .b32 %r<3>;
  ld.param.u32 %r1, [x]; /* a comment */
  st.param.v2.b32 [r+8], {%r1, %r1};
  ret;
}
.visible .entry k(.param .u64 .ptr .global .align 1 p, .param .align 8 .b8 s[24])
.maxntid 128, 1, 1 .minnctapersm 2 {
  .local .align 8 .b8 depot[32];
  .shared .f64 tile[4][8];
  .reg .pred %p<3>; .reg .b32 %r<9>, t; .reg .b64 %rd<9>; .reg .f32 %f<3>;
  .loc 1 12 3
  ld.param.u64 %rd1, [p];
  mov.u64 %rd2, depot; cvta.local.u64 %rd3, %rd2; mov.u32 %r1, %tid.x;
  .loc 2 7 1, function_name $L__info_string0+3, inlined_at 1 12 3
$L__BB0_1:
  .pragma "nounroll";
  ld.global.nc.v2.f32 {%f1, %f2}, [%rd1+-8];
  fma.rm.ftz.sat.f32 %f1, %f1, 0fBF000000, %f2;
  setp.ltu.and.f32 %p1|%p2, %f1, %f2, !%p1;
  @!%p1 bra $L__BB0_1;
  { // call
  .param .b32 a; .param .align 8 .b8 b[16];
  st.param.b32 [a], %r1;
  proto: .callprototype (.param .align 8 .b8 _[16]) _ (.param .b32 _);
  ld.global.u64 %rd4, [table+8];
  call (b), %rd4, (a), proto;
  call.uni (b), twice, (a);
  }
  list: .branchtargets $L__BB0_1, end;
  @%p2 brx.idx %r1, list;
  mov.b64 {%r2, t}, %rd1; shfl.sync.bfly.b32 %r3|%p1, t, 1, 31, -1;
  atom.shared::cta.cas.b32 %r4, [dynamic+4], %r3, 0x10U;
  cvt.rn.f32.s32 %f1, %r4; madc.hi.cc.u32 %r5, %r4, 010, 0b11;
  st.shared.f32 [tile+8], %f1; bar.red.or.pred %p1, 1, 64, %p2;
end:
  ret;
}
.file 1 "a.c"
.file 2 "b.h", 0, 0
.section .debug_str { $L__info_string0: .b8 95,0 }
)";

/// What is wrong with it, or nothing.
std::string mistakeIn(const std::string &Ptx) {
  static emulator::Memory Space(1, 1 << 20);
  simulator::Program Code(Space, 0);
  try {
    if (!Code.link({Ptx}))
      return "out of memory";
    const simulator::Symbol *Entry = Code.find("k");
    if (!Entry || !Entry->Code)
      return "no kernel";
    const simulator::Kernel Decoded(Code, *Entry->Code);
    return "";
  } catch (const ptx::Error &Why) {
    EXPECT_FALSE(Why.Message.empty());
    return Why.Where + " " + Why.Message;
  }
}

std::string mistakeWith(const std::string &Old, const std::string &New) {
  return mistakeIn(
      std::string(Sound).replace(Sound.find(Old), Old.size(), New));
}

TEST(Ptx, SaysWhatIsWrong) {
  EXPECT_EQ(mistakeIn(Sound), "");
  EXPECT_EQ(mistakeIn(""), " expected '.version', but found the end");
  EXPECT_EQ(mistakeWith("fma.rm", "fma.rx"),
            "a.c:12 the simulator does not know the PTX instruction "
            "'fma.rx.ftz.sat.f32'");
  const std::pair<const char *, const char *> Damage[] = {
      {"%rd4, [table", "%rd9, [table"},
      {"bra $L__BB0_1", "bra $L__BB0_2"},
      {"t, 1, 31, -1", "t, 1, 31"},
      {"ld.param.u64 %rd1", "ld.param.u64 %r1"},
      {"@!%p1", "@!%r1"},
      {"{%f1, %f2}", "{%f1}"},
      {"st.shared.f32", "st.global.f32"},
      {"0fBF000000", "0fBF0000"},
      {"weights[3]", "weights[1]"},
      {"+4, twice", "+4, thrice"},
      {"call.uni (b), twice", "call.uni (b), k"},
      {"%tid.x", "%tid.w"}};
  for (const auto &[Old, New] : Damage)
    EXPECT_NE(mistakeWith(Old, New), "") << New;
}

TEST(Ptx, IsNeverTakenCutShort) {
  for (std::size_t Length = 0; Length < Sound.find("}\n.file"); ++Length)
    EXPECT_NE(mistakeIn(Sound.substr(0, Length)), "") << Length;
}

TEST_F(Fuzz, Ptx) {
  unsigned Refused = 0;
  constexpr unsigned Inputs = 3000;
  for (unsigned I = 0; I < Inputs; ++I)
    Refused += !mistakeIn(mutate(Sound)).empty();
  // Some changes fall on comments and numbers.
  EXPECT_GT(Refused, Inputs * 9 / 10);
  EXPECT_LT(Refused, Inputs);
}

TEST_F(Fuzz, Cubin) {
  struct {
    Elf64_Ehdr Head{.e_shoff = sizeof Head, .e_shnum = 3};
    Elf64_Shdr Sections[3];
    Elf64_Sym Symbol{.st_name = 10};
    std::uint32_t Info[3]{0x82f04, 0, 72};
    char Names[12] = "\0.nv.info\0k";
  } File;
  const auto Offset = [&](const void *Member) {
    return Elf64_Off(static_cast<const char *>(Member) -
                     reinterpret_cast<const char *>(&File));
  };
  File.Sections[0] = {.sh_offset = Offset(File.Names),
                      .sh_size = sizeof File.Names};
  File.Sections[1] = {.sh_offset = Offset(&File.Symbol),
                      .sh_size = sizeof File.Symbol};
  File.Sections[2] = {.sh_name = 1,
                      .sh_offset = Offset(File.Info),
                      .sh_size = sizeof File.Info,
                      .sh_link = 1};
  const std::string Bytes(reinterpret_cast<const char *>(&File), sizeof File);
  EXPECT_EQ(simulator::readResources(Bytes).value().at("k").Registers, 72U);
  unsigned Refused = 0;
  for (unsigned I = 0; I < 1000; ++I)
    Refused += !simulator::readResources(mutate(Bytes));
  EXPECT_GT(Refused, 100U);
}

} // namespace
