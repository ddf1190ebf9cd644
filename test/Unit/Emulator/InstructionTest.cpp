// Instructions give what the PTX manual says, above all in the corners that
// compiled programs seldom reach.

#include "Simulator/PtxModule.h"
#include "acc2cuda/Runtime/Image.h"

#include <cstring>
#include <gtest/gtest.h>

using namespace acc2cuda;
using namespace acc2cuda::emulator;

namespace {

/// What the last lane of a warp leaves in d, or in r, h or p if it sets that.
std::uint64_t evaluate(const std::string &Code) {
  static Memory Space(1, 1 << 20);
  const std::string Ptx = R"(.version 9.0
.target sm_90
.address_size 64
.global .align 16 .b8 cell[16];
.entry k(.param .u64 out) {
  .reg .b64 d, e, at; .reg .b32 r, s, lane; .reg .b16 h; .reg .pred p, q, last;
  mov.b64 d, 0; mov.b32 r, 0; mov.b16 h, 0; mov.pred p, 0; mov.u32 lane, %laneid;
  )" + Code + R"(;
  cvt.u64.u32 e, r; or.b64 d, d, e; cvt.u64.u16 e, h; or.b64 d, d, e;
  @p or.b64 d, d, 1;
  setp.eq.u32 last, lane, 31; ld.param.u64 at, [out];
  @last st.global.u64 [at], d;
})";
  std::unique_ptr<Module> Loaded;
  const Runnable *Kernel = nullptr;
  const std::uintptr_t Out = Space.allocate(RegionKind::Allocation, 0, 8);
  std::uint64_t Value = 0;
  if (simulator::loadModule(image::write({{image::PartKind::Ptx, Ptx}}).data(),
                            Space, 0, Loaded) != Result::Success ||
      Loaded->findKernel("k", Kernel) != Result::Success ||
      Kernel->run({{1, 1, 1},
                   {32, 1, 1},
                   0,
                   reinterpret_cast<const char *>(&Out),
                   0,
                   1024,
                   &Space}) != Result::Success)
    ADD_FAILURE() << "it does not run";
  std::memcpy(&Value, Space.find(Out)->data(Out), sizeof Value);
  return Value;
}

void expect(
    std::initializer_list<std::pair<const char *, std::uint64_t>> Cases) {
  for (const auto &[Code, Wanted] : Cases)
    EXPECT_EQ(evaluate(Code), Wanted) << Code;
}

// clang-format off
TEST(Instructions, Integers) {
  expect({
      {"add.sat.s32 r, 0x7fffffff, 1", 0x7fffffff},
      {"sub.sat.s32 r, -2147483648, 1", 0x80000000},
      {"add.cc.u32 s, -1, 1; addc.u32 r, 5, 6", 12},
      {"sub.cc.u64 e, 0, 1; subc.cc.u64 e, 0, 0; subc.u64 d, 9, 1", 7},
      {"sub.cc.u32 s, 5, 3; addc.u32 r, 0, 0", 1},
      {"mad.lo.cc.u32 s, -1, 1, 1; madc.hi.u32 r, -1, -1, 0", 0xffffffff},
      {"mul.hi.s64 d, -2, 3", ~0ULL},
      {"mul.hi.u64 d, -2, 3", 2},
      {"mul.wide.s16 r, -2, 3", 0xfffffffa},
      {"mad.wide.u32 d, -1, 2, 2", 0x200000000},
      {"mul24.lo.s32 r, 0xffffff, 2", 0xfffffffe},
      {"mad24.hi.u32 r, 0xff800000, 4, 1", 0x201},
      {"div.s32 r, -2147483648, -1", 0x80000000},
      {"rem.s32 r, -7, 2", 0xffffffff},
      {"div.u16 h, 1, 0", 0xffff},
      {"min.s16 h, -1, 1", 0xffff},
      {"max.relu.s32 r, -3, -2", 0},
      {"sad.s32 r, -3, 4, 10", 17},
      {"dp4a.s32.u32 r, 0x01ff0203, 0xff010101, 1", 260},
      {"dp2a.hi.u32.s32 r, 0x00020003, 0xff040000, 0", 10},
  });
}

TEST(Instructions, Bits) {
  expect({
      {"shl.b32 r, 1, 32", 0},
      {"shr.s32 r, -8, 99", 0xffffffff},
      {"shr.u16 h, 0x8000, 15", 1},
      {"shf.l.wrap.b32 r, 0x80000000, 1, 33", 3},
      {"shf.r.clamp.b32 r, 1, 7, 40", 7},
      {"lop3.b32 r, 0xf0, 0xcc, 0xaa, 0x96", 0x96},
      {"clz.b64 r, 0", 64},
      {"brev.b32 r, 6", 0x60000000},
      {"bfind.s32 r, -9", 3},
      {"bfind.shiftamt.u64 r, 1", 63},
      {"bfind.u32 r, 0", 0xffffffff},
      {"bfe.s32 r, 0xf0, 4, 4", 0xffffffff},
      {"bfe.s32 r, 0x80000000, 28, 9", 0xfffffff8},
      {"bfe.u64 d, -1, 60, 9", 15},
      {"bfi.b32 r, 0xff, 0x10001, 4, 4", 0x100f1},
      {"bmsk.wrap.b32 r, 1, 2", 6},
      {"szext.clamp.s32 r, 0x1ff, 8", 0xffffffff},
      {"fns.b32 r, 0xaaaaaaaa, 3, 2", 5},
      {"fns.b32 r, 0xaaaaaaaa, 2, -1", 1},
      {"prmt.b32 r, 0x33221180, 0x77665544, 0x8704", 0xff778044},
      {"prmt.b32.b4e r, 0x33221100, 0x77665544, 1", 0x66770011},
      {"mov.b64 {s, r}, 0x500000007", 5},
      {"mov.b32 r, {0xffff, 2}", 0x2ffff},
  });
}

TEST(Instructions, Reals) {
  expect({
      {"add.rp.f32 r, 0f3f800000, 0f00800000", 0x3f800001},
      {"fma.rm.f64 d, 1.0, 1.0, -1e-300", 0x3fefffffffffffff},
      {"div.rz.f32 r, 1.0, 3.0", 0x3eaaaaaa},
      {"mul.ftz.f32 r, 0f80800000, 0.5", 0x80000000},
      {"add.sat.f32 r, 0.75, 0.75", 0x3f800000},
      {"sqrt.rn.f32 r, -1.0", 0x7fffffff},
      {"min.f32 r, 0.0, -0.0", 0x80000000},
      {"max.f32 r, 0f7fc00000, 2.0", 0x40000000},
      {"max.NaN.f32 r, 0f7fc00000, 2.0", 0x7fffffff},
      {"min.f32 r, 3.0, 0f7fc00000, 2.0", 0x40000000},
      {"mov.b64 e, {1.0, 2.0}; mul.rn.f32x2 d, e, e", 0x408000003f800000},
      {"copysign.f32 r, -1.0, 2.0", 0xc0000000},
      {"div.approx.f32 r, 1.0, 0f7f000000", 0},
      {"rcp.approx.ftz.f64 d, 3.0", 0x3fd5555500000000},
      {"testp.normal.f32 p, 0.0", 1},
      {"setp.neu.f32 p, 0f7fc00000, 0f7fc00000", 1},
      {"setp.ne.f32 p, 0f7fc00000, 1.0", 0},
      {"setp.lt.and.s32 q|p, 2, 1, !p", 1},
      {"set.hi.f32.u32 r, -1, 1", 0x3f800000},
      {"slct.u32.f32 r, 5, 6, -0.0", 5},
  });
}

TEST(Instructions, Conversions) {
  expect({
      {"cvt.s32.s8 r, 0x180", 0xffffff80},
      {"cvt.s8.s32 r, 0x180", 0xffffff80},
      {"cvt.sat.u8.s32 r, -5", 0},
      {"cvt.rzi.s32.f32 r, 3e9", 0x7fffffff},
      {"cvt.rzi.u32.f64 r, -1.5", 0},
      {"cvt.rni.s32.f64 r, 2.5", 2},
      {"cvt.rmi.s64.f32 d, -0.5", ~0ULL},
      {"cvt.rzi.s32.f32 r, 0f7fc00000", 0},
      {"cvt.rzi.s64.f32 d, 0f7fc00000", 1ULL << 63},
      {"cvt.rpi.f32.f32 r, -0.5", 0x80000000},
      {"cvt.rm.f64.u64 d, 0", 0},
      {"cvt.rz.f32.u64 r, -1", 0x5f7fffff},
      {"cvt.rp.f32.f64 r, 1e-300", 1},
  });
}

TEST(Instructions, WarpsAndAtomics) {
  expect({
      {"shfl.sync.down.b32 r|q, lane, 1, 31, -1; selp.b32 r, 0, r, q", 31},
      {"shfl.sync.up.b32 r, lane, 3, 0, -1", 28},
      {"setp.lt.u32 q, lane, 3; vote.sync.ballot.b32 r, !q, -1", 0xfffffff8},
      {"and.b32 s, lane, 3; match.any.sync.b32 r, s, -1", 0x88888888},
      {"sub.s32 s, lane, 4; redux.sync.min.s32 r, s, -1", 0xfffffffc},
      {"sub.s32 s, lane, 4; redux.sync.min.u32 r, s, -1", 0},
      {"setp.lt.u32 q, lane, 30; @q bra skip; activemask.b32 r; skip:", 0xc0000000},
      {"setp.lt.u32 q, lane, 9; bar.red.popc.u32 r, 0, q", 9},
      {"atom.global.inc.u32 r, [cell], 9", 1},
      {"atom.dec.u32 r, [cell], 9", 9},
      {"red.global.add.f32 [cell], 0.5; ld.global.b32 r, [cell]", 0x41800000},
      {"{ .reg .b128 x, y; mov.b128 x, {1, 2}; atom.exch.b128 y, [cell], x; mov.b128 {e, d}, y; }", 2},
      {"st.global.v2.b16 [cell+4], {1, 0x8000}; ld.global.s8 d, [cell+7]", ~0ULL << 7},
      {"and.b32 s, lane, 1; t: .branchtargets a, b; brx.idx s, t; b: add.s32 r, r, 2; a: add.s32 r, r, 1", 3},
      {"stacksave.u64 e; alloca.u64 at, 9, 16; st.local.u8 [at+8], 7; ld.local.u8 h, [at+8]; stackrestore.u64 e", 7},
      // Two entries into one loop.
      {"setp.lt.u32 q, lane, 9; @q bra b; a: add.s32 r, r, 1; b: add.s32 r, r, 2; setp.lt.u32 q, r, 7; @q bra a", 9},
  });
}
// clang-format on

} // namespace
