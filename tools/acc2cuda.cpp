#include "acc2cuda/Driver/Driver.h"

int main(int Count, const char **Arguments) {
  return acc2cuda::runCommand(Count, Arguments);
}
