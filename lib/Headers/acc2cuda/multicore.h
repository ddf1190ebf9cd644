/* What the host code of -acc=multicore needs besides <acc2cuda/host.h>. */
#ifndef ACC2CUDA_MULTICORE_H
#define ACC2CUDA_MULTICORE_H
#pragma GCC system_header

/* OpenMP's own max and min start from a finite value, and so lose an infinity.
 * Starting from the original also keeps a NaN there as the loop itself would:
 * `fmax` replaces it, and a comparison does not. */
/* clang-format off */
#pragma omp declare reduction(acc2cuda_maximum : float, double, long double : \
    omp_out = omp_in > omp_out || omp_out != omp_out ? omp_in : omp_out)     \
    initializer(omp_priv = omp_orig)
#pragma omp declare reduction(acc2cuda_minimum : float, double, long double : \
    omp_out = omp_out > omp_in || omp_out != omp_out ? omp_in : omp_out)     \
    initializer(omp_priv = omp_orig)
/* clang-format on */

#endif
