// Programs time themselves with OpenMP's routines, and never ask for OpenMP.
// The library that has those must not bring OpenACC routines of its own.
// RUN: %acc2cuda -gpu=emulate %s -o %t && %t
// RUN: %acc2cuda -gpu=emulate %s -lgomp -o %t && %t

#include <omp.h>
#include <openacc.h>

int main(void) {
  return omp_get_wtime() < 0 || acc_get_device_type() != acc_device_nvidia;
}
