// Above 4 by 4, Eigen inverts by its general LU, which has assembly on the host.
// RUN: %acc2cuda++ -O0 -gpu=emulate -I/usr/include/eigen3 %s -o %t
// RUN: env ACC_DEVICE_TYPE=nvidia %t | grep -x ok
#include <Eigen/LU>
#include <cstdio>

int main() {
  double corner[2];
#pragma acc parallel loop copyout(corner)
  for (int i = 0; i < 2; i++) {
    Eigen::Matrix<double, 5, 5> m = Eigen::Matrix<double, 5, 5>::Identity() * (2 + 2 * i);
    m(0, 1) = 1;
    corner[i] = m.inverse()(0, 1);
  }
  if (corner[0] == -1.0 / 4 && corner[1] == -1.0 / 16)
    std::puts("ok");
}
