// Programs time themselves with OpenMP's routines, and never ask for OpenMP.
// RUN: %acc2cuda %s -o %t && %t

#include <omp.h>

int main(void) { return omp_get_wtime() < 0 || omp_get_thread_num() != 0; }
