// A slow loop, which docs/inspecting.md makes fast.

void powers(int n, const float *a, float *twice, float *square, float *tenth) {
#pragma acc parallel loop present(a[:n], twice[:n], square[:n], tenth[:n])
  for (int i = 0; i < n; ++i) {
    twice[i] = 2 * a[i];
    square[i] = a[i] * a[i];
    tenth[i] = 0.1 * a[i];
  }
}
