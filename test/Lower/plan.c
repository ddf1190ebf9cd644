// RUN: %acc2cuda --emit=plan %s | FileCheck %s --strict-whitespace --match-full-lines

#pragma acc routine vector
static void clear(int *row) {
#pragma acc loop vector
  for (int i = 0; i < 64; i++)
    row[i] = 0;
}

void rotate(int n, int (*rows)[64], int *turns) {
#pragma acc parallel loop gang present(rows, turns)
  for (int g = 0; g < n; g++) {
    int line[64], by;
    by = turns[g]++;
#pragma acc loop vector
    for (int i = 0; i < 64; i++)
      line[i] = rows[g][(i + by) % 64];
    if (line[0] < 0)
      clear(rows[g]);
  }
}

//      CHECK:kernel rotate_11_gpu: grid(g) block(128)
// CHECK-NEXT:  nest  [line 12, reads, writes]
// CHECK-NEXT:    count g
// CHECK-NEXT:    parallel g: gang
// CHECK-NEXT:      sequence
// CHECK-NEXT:        indices g
// CHECK-NEXT:        declaration  [line 13]
// CHECK-NEXT:          storage line  [shared memory of the block]
// CHECK-NEXT:          define by
// CHECK-NEXT:        guard block
// CHECK-NEXT:          statement by = turns[g]++  [reads, writes, sets by]
// CHECK-NEXT:        broadcast by
// CHECK-NEXT:        nest  [line 15, reads, writes]
// CHECK-NEXT:          count i
// CHECK-NEXT:          parallel i: vector(128)
// CHECK-NEXT:            sequence
// CHECK-NEXT:              indices i
// CHECK-NEXT:              statement line[i] = rows[g][(i + by) % 64]
// CHECK-NEXT:        barrier block
// CHECK-NEXT:        branch  [line 18]
// CHECK-NEXT:          value line[0] < 0  [reads]
// CHECK-NEXT:          sequence
// CHECK-NEXT:            barrier block
// CHECK-NEXT:            statement clear(rows[g])
// CHECK-NEXT:              call clear(rows[g])  [reads, writes]
//      CHECK:routine clear
// CHECK-NEXT:  sequence
// CHECK-NEXT:    nest  [line 5, reads, writes]
// CHECK-NEXT:      count i
// CHECK-NEXT:      parallel i: vector
// CHECK-NEXT:        sequence
// CHECK-NEXT:          indices i
// CHECK-NEXT:          statement row[i] = 0
