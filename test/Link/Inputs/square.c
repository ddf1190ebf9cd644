#include "table.h"

int offset;

#pragma acc routine seq
int square(int x) { return x * x + offset + tentative[1]; }
