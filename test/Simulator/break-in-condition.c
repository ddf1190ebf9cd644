// nvcc takes this `break` for the switch's, as docs/languages.md says.
// RUN: %acc2cuda -w %s -o %t && %simulate %t

// The `break` is the loop's, so the function ends without a value.
static int store(int *to) {
  while (1) {
    *to += 4;
    switch (({ if (*to) break; 1; })) {}
  }
}

int main(void) {
  int out[8] = {0};
#pragma acc parallel loop copy(out)
  for (int i = 0; i < 8; i++)
    store(&out[i]);
  return out[7] != 4;
}
