// `grid.size` and `Grid::size` are one variable in a kernel.
#include <cstdio>

struct Grid {
  static int size, steps[3];
  static const int border = 4;
  int own;
  int twice() {
    int result;
#pragma acc serial copyout(result)
    result = this->size + size;
    return result;
  }
};
int Grid::size = 3, Grid::steps[3] = {1, 2, 3};

static Grid &counted(Grid &grid) { return grid.own++, grid; }
static int size_of(Grid &grid) { return counted(grid).size; }

int main() {
  Grid grid{1}, *pointer = &grid;
  int a[8], size = 100;
  Grid::size = 5;
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 8; i++)
    a[i] = grid.size + grid.border + pointer->steps[1] + sizeof grid.steps + size;
  bool right = a[7] == 123;

#pragma acc serial copy(Grid::size, grid) copyout(a[0:2])
  {
    counted(grid).size = 7;
    a[0] = Grid::size;
    a[1] = size_of(grid);
  }
  right &= a[0] == 7 && a[1] == 7 && grid.own == 3 && grid.twice() == 14;

#pragma acc kernels
  for (int i = 0; i < 8; i++) {
    a[i] = grid.size;
    grid.size += i;
  }
  if (right && a[7] == 28 && Grid::size == 35)
    std::puts("ok");
}
