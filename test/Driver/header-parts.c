// Only the parts of device.cuh that a file uses are parsed.
// DEFINE: %{cc} = %acc2cuda -v -gpu=emulate -c %s -o %t.o
// DEFINE: %{without} = 2>&1 | grep -o 'WITHOUT_[A-Z]*' | cut -d_ -f2 | xargs | FileCheck %s --match-full-lines --check-prefix
// RUN: %{cc} %{without} PLAIN
// RUN: %{cc} -DINDEX=long %{without} PLAIN
// RUN: %{cc} '-DVALUE=fabs(-M_PI)' %{without} MATH
// RUN: %{cc} '-DVALUE=sinf(a[i])' %{without} LIBDEVICE
// RUN: %{cc} '-DVALUE=INT_MAX' %{without} LIMITS
// RUN: %{cc} '-DCLAUSE=reduction(max:most)' %{without} MAX
// RUN: %{cc} '-DVALUE=PASTE(sq, rt)(a[i])'
// RUN: %{cc} '-DVALUE=isnan(a[i]) ? INFINITY : 0'

// PLAIN: HELPERS INTRINSICS LIBDEVICE LIMITS LOOPS MATH REDUCTIONS
// MATH: HELPERS INTRINSICS LIBDEVICE LIMITS LOOPS REDUCTIONS
// LIBDEVICE: HELPERS INTRINSICS LIMITS LOOPS MATH REDUCTIONS
// LIMITS: HELPERS INTRINSICS LIBDEVICE LOOPS MATH REDUCTIONS
// MAX: HELPERS INTRINSICS LIBDEVICE LIMITS LOOPS

#include <limits.h>
#include <math.h>

#define PASTE(a, b) a##b
#ifndef VALUE
#define VALUE 1
#endif
#ifndef INDEX
#define INDEX int
#endif

double fill(INDEX n, double *a) {
  double most = 0;
#ifdef CLAUSE
#pragma acc parallel loop copy(a[0:n]) CLAUSE
  for (INDEX i = 0; i < n; i++)
    most = a[i] > most ? a[i] : most;
#else
#pragma acc parallel loop copy(a[0:n])
  for (INDEX i = 0; i < n; i++)
    a[i] = VALUE;
#endif
  return most;
}
