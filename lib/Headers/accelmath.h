/* PGI's compilers needed this header for math in compute regions. Here the
 * standard one is enough. */
#ifndef ACC2CUDA_ACCELMATH_H
#define ACC2CUDA_ACCELMATH_H

#include <math.h>

#endif
