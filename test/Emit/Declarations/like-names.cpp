// A symbol that other files share keeps its name, whatever else wants it.
// RUN: %acc2cuda++ --emit=cuda %s -o - | FileCheck %s
// RUN: not %acc2cuda++ --emit=cuda -DBOTH %s -o %t.cu 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BOTH

namespace a {
int x, y, z;
#ifdef BOTH
#pragma acc declare link(y)
#endif
} // namespace a
int a_x, a_y, a_z;
#pragma acc declare link(a_y)

// CHECK: first = (*a_x_link) + (*a_y_link_2) + (*a_z_link);
// CHECK: return first + (*a_x_link_2) + (*a_y_link);
// BOTH: error: '{{a::y|a_y}}' and '{{a::y|a_y}}' would both be 'a_y_link' on the device
#pragma acc routine seq
int sum() {
  const int first = a::x + a::y + a_z;
  return first + a_x + a_y;
}
