enum { N = 256 };
static float in[N][N], out[N][N], flat[N * N];

int main(void) {
  in[3][5] = 7;
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      out[j][i] = in[i][j];
#pragma acc parallel loop
  for (long i = 0; i < N * N; i++)
    flat[i] += 2;
  return out[5][3] != 7 || flat[N * N - 1] != 2;
}
