/* -gpu=boundscheck: what the runtime and a kernel tell each other. */
#ifndef ACC2CUDA_SECTIONS_H
#define ACC2CUDA_SECTIONS_H

/* Device addresses. `base` is that of element 0, which may lie outside. */
struct acc2cuda_extent {
  unsigned long long begin, end, base;
};

/* The first subscript that was out of bounds, in elements. */
struct acc2cuda_overrun {
  unsigned found;
  int line;
  long long index, start, length;
  char array[128], file[512];
};

struct acc2cuda_sections {
  struct acc2cuda_overrun overrun;
  /* In order of address. */
  const struct acc2cuda_extent *extents;
  long long count;
};

#endif
