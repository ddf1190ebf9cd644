/* What a compute region knows of static objects that point to one another, as
 * in `int *p = &x;`. The runtime maps the targets, and translates the pointers
 * for as long as the region runs. */
#ifndef ACC2CUDA_STATICS_H
#define ACC2CUDA_STATICS_H

#include <acc2cuda/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct acc2cuda_static_object {
  const char *name;
  acc2cuda_address address;
  acc2cuda_size bytes;
  /* How to map it, if a pointer leads to it. */
  unsigned action;
  /* Device code names it, so the search starts here. */
  int is_named;
} acc2cuda_static_object;

#define ACC2CUDA_NO_TARGET (-1)

/* Pointers at even distances. `holder` and `target` are positions among the
 * objects; `target` is what the initialiser aims a single pointer at. */
typedef struct acc2cuda_static_pointers {
  int holder;
  acc2cuda_size offset, count, stride;
  int target;
  /* Device code may read or write through them. */
  int are_followed;
  /* The initialiser aims it just past its target. */
  int is_end;
} acc2cuda_static_pointers;

/* Before acc2cuda_enter. */
void acc2cuda_statics(acc2cuda_region *region,
                      const acc2cuda_static_object *objects, int object_count,
                      const acc2cuda_static_pointers *pointers,
                      int pointer_count);

/* Before acc2cuda_enter. Device code may store a pointer of the static `from`
 * in what `to` leads to, for which the runtime warns. A null stands for a
 * routine's callee or caller in another file, which tells its own end. */
void acc2cuda_static_escape(acc2cuda_region *region, const char *from,
                            const char *to);

#ifdef __cplusplus
}
#endif

#endif
