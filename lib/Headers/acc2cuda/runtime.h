/* The calls that translated host code makes. Programs include <openacc.h>.
 *
 * This header comes before the user's first line, in any dialect of C or C++,
 * so it includes no system header and defines only names with our prefix.
 *
 * Each directive becomes one region: begin, its clauses, the action, end.
 *
 *   { ACC2CUDA_REGION(r, "saxpy.c", 12);
 *     acc2cuda_elements(r, ACC2CUDA_COPY, "y", y, 0, 0, n, sizeof y[0]);
 *     acc2cuda_enter(r);
 *     acc2cuda_block(r, 128, 1, 1);
 *     acc2cuda_span(r, 0, n, ACC2CUDA_THREADS_X);
 *     acc2cuda_arg_address(r, "y", y, ACC2CUDA_DEREFERENCED);
 *     acc2cuda_launch(r, &saxpy_12_gpu); }
 */
#ifndef ACC2CUDA_RUNTIME_H
#define ACC2CUDA_RUNTIME_H

#include <acc2cuda/module.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef __SIZE_TYPE__ acc2cuda_size;
typedef const volatile void *acc2cuda_address;
typedef struct acc2cuda_region acc2cuda_region;

/* Regions ----------------------------------------------------------------- */

acc2cuda_region *acc2cuda_begin(const char *file, const char *function,
                                int line);
/* Undoes acc2cuda_enter, if it was called, and waits unless the region is
 * asynchronous. Runs when the scope is left, also by an exception. */
void acc2cuda_end(acc2cuda_region **region);

#define ACC2CUDA_REGION(region, file, line)                                    \
  acc2cuda_region *region __attribute__((cleanup(acc2cuda_end))) =             \
      acc2cuda_begin(file, __func__, line)

/* For tools: the directive's acc_construct_t, its last line, and the first and
 * last lines of its function. Returns the region. */
acc2cuda_region *acc2cuda_describe(acc2cuda_region *region, int construct,
                                   int last_line, int function_line,
                                   int function_last_line);

/* A directive's own region. Those that its host code adds are the plain kind.
 */
#define ACC2CUDA_DIRECTIVE(region, file, line, construct, last_line,           \
                           function_line, function_last_line)                  \
  acc2cuda_region *region __attribute__((cleanup(acc2cuda_end))) =             \
      acc2cuda_describe(acc2cuda_begin(file, __func__, line), construct,       \
                        last_line, function_line, function_last_line)

/* Whether this thread's compute regions go to a GPU. If not, they run as host
 * code, and the calls for data and queues below do nothing. */
int acc2cuda_offloads(acc2cuda_region *region);

/* -acc=multicore: how many threads the host version of a region uses. */
int acc2cuda_cores(void);

/* Queues: acc2cuda_async comes first, then the waits, then everything else. */

#define ACC2CUDA_DEFAULT_QUEUE (-1) /* acc_async_noval */
#define ACC2CUDA_CURRENT_DEVICE (-1)
void acc2cuda_async(acc2cuda_region *region, long long queue);
/* The region's queue waits, or the host if the region has no queue. */
void acc2cuda_wait(acc2cuda_region *region, int device, long long queue);
void acc2cuda_wait_all(acc2cuda_region *region, int device);

/* Data clauses ------------------------------------------------------------ */

enum {
  ACC2CUDA_CREATE = 0,
  ACC2CUDA_DELETE = 0,
  ACC2CUDA_COPYIN = 1 << 0,  /* also `update device` */
  ACC2CUDA_COPYOUT = 1 << 1, /* also `update self` */
  ACC2CUDA_COPY = ACC2CUDA_COPYIN | ACC2CUDA_COPYOUT,
  ACC2CUDA_PRESENT = 1 << 2,
  ACC2CUDA_NO_CREATE = 1 << 3,
  ACC2CUDA_ATTACH = 1 << 4, /* the object is a pointer; `detach` on exit data */
  ACC2CUDA_ZERO = 1 << 5,
  ACC2CUDA_ALWAYS_IN = 1 << 6,
  ACC2CUDA_ALWAYS_OUT = 1 << 7,
  ACC2CUDA_FINALIZE = 1 << 8,
  ACC2CUDA_IF_PRESENT = 1 << 9,
  /* The user wrote no clause, so a mapping of part of the data will do. */
  ACC2CUDA_IMPLICIT = 1 << 10,
  /* The section is what a loop touches. It is mapped only if the pointer has
   * no mapping and is no device or managed address. */
  ACC2CUDA_INFERRED = 1 << 11,
  ACC2CUDA_LINK = 1 << 12, /* acc2cuda_declare only */
  /* The region does not write the data by its name. So it is copied out only if
   * another clause or argument reaches its device copy. */
  ACC2CUDA_UNWRITTEN = 1 << 13
};

/* One `[start:length]`, outermost first. */
typedef struct acc2cuda_bound {
  long long start, length;
  acc2cuda_size stride; /* bytes from one element to the next */
  int indirect; /* the elements are pointers, which the next bound follows */
} acc2cuda_bound;

/* These only record a clause: its directive acts on all of them at once. */
void acc2cuda_object(acc2cuda_region *region, unsigned action, const char *name,
                     acc2cuda_address object, acc2cuda_size bytes);
/* `base` is element 0. `holder` is null, or the address of the pointer that
 * holds `base`: if that pointer is itself present, it is attached. */
void acc2cuda_section(acc2cuda_region *region, unsigned action,
                      const char *name, acc2cuda_address base,
                      acc2cuda_address holder, int rank,
                      const acc2cuda_bound *bounds);
/* A section of one dimension. With no array to fill, it compiles sooner. */
void acc2cuda_elements(acc2cuda_region *region, unsigned action,
                       const char *name, acc2cuda_address base,
                       acc2cuda_address holder, long long start,
                       long long length, acc2cuda_size stride);

#define ACC2CUDA_SECTION(region, action, name, base, holder, ...)              \
  do {                                                                         \
    const acc2cuda_bound acc2cuda_bounds[] = {__VA_ARGS__};                    \
    acc2cuda_section(region, action, name, base, holder,                       \
                     sizeof acc2cuda_bounds / sizeof *acc2cuda_bounds,         \
                     acc2cuda_bounds);                                         \
  } while (0)

/* After its clause: kernels touch the variable only to add the result of a
 * reduction, so its device copy may be in pinned host memory. */
void acc2cuda_result(acc2cuda_region *region, acc2cuda_address variable);

/* Kernels work on their own copy of this global. The clauses that follow are
 * for routines in other files: it is an error if one of those changes the
 * variable, or uses it although the kernels have `changed` it. */
void acc2cuda_own_copy(acc2cuda_region *region, acc2cuda_address variable,
                       int changed);

void acc2cuda_enter(acc2cuda_region *region); /* until acc2cuda_end */
void acc2cuda_enter_data(acc2cuda_region *region);
void acc2cuda_exit_data(acc2cuda_region *region);
void acc2cuda_update(acc2cuda_region *region);

/* `use_device`. `action` is 0 or ACC2CUDA_IF_PRESENT. */
void *acc2cuda_use_device(acc2cuda_region *region, unsigned action,
                          const char *name, acc2cuda_address host);

/* Whether what kernels reach through `a` and through `b` is known to lie in
 * different allocations. Comes after acc2cuda_enter. */
int acc2cuda_separate(acc2cuda_region *region, acc2cuda_address a,
                      acc2cuda_address b);

/* Whether one mapping, or one block of managed memory, holds all these bytes.
 * Comes after acc2cuda_enter. */
int acc2cuda_is_mapped(acc2cuda_region *region, acc2cuda_address host,
                       acc2cuda_size bytes);

/* Read and write a scalar where it lives: on the device if it is present, else
 * on the host. Both come after all that the region's queue does to it. */
void acc2cuda_load(acc2cuda_region *region, acc2cuda_address scalar,
                   void *value, acc2cuda_size bytes);
void acc2cuda_store(acc2cuda_region *region, acc2cuda_address scalar,
                    const void *value, acc2cuda_size bytes);

/* `declare` at file scope, called from a constructor: on every device, `host`
 * is mapped for good to the module's variable `symbol`. Under ACC2CUDA_LINK
 * that variable is a pointer, which follows the mapping of `host`. With a null
 * `symbol` the device memory is allocated. */
void acc2cuda_declare(acc2cuda_module *module, unsigned action,
                      const char *name, const char *symbol,
                      acc2cuda_address host, acc2cuda_size bytes);

/* init, shutdown and set. `type` is an acc_device_t. */
#define ACC2CUDA_CURRENT_TYPE (-1)
#define ACC2CUDA_NO_DEVICE_NUM (-0x7fffffff)
void acc2cuda_init(acc2cuda_region *region, int type, int device);
void acc2cuda_shutdown(acc2cuda_region *region, int type, int device);
void acc2cuda_set_device(acc2cuda_region *region, int type, int device);
void acc2cuda_set_default_async(acc2cuda_region *region, long long queue);

/* Launches: the block, the grid, the arguments in order, acc2cuda_launch.
 * A region may launch many times; each starts from one block of one thread. */

/* Clamped to what a GPU gives; x is rounded up to whole warps. */
void acc2cuda_block(acc2cuda_region *region, long long x, long long y,
                    long long z);
/* A block of `threads`, a power of two, shaped after a nest's trip counts. */
void acc2cuda_fit_block(acc2cuda_region *region, int threads, long long x_trips,
                        long long y_trips, long long z_trips);
/* The user's own count of blocks on a grid axis (0 to 2), clamped. */
void acc2cuda_gangs(acc2cuda_region *region, int axis, long long gangs);

enum { ACC2CUDA_THREADS_X = 1, ACC2CUDA_THREADS_Y = 2, ACC2CUDA_THREADS_Z = 4 };
#define ACC2CUDA_UNKNOWN_TRIPS (-1)
/* Grows a grid axis to cover a loop that is also spread over the given axes of
 * the block. Loops stride over the grid, so any size is correct: a launch with
 * scratch memory or a reduction gets no more blocks than fill the device. */
void acc2cuda_cover(acc2cuda_region *region, int axis, long long trips,
                    unsigned threads);

/* Likewise for a kernel that does not stride: each iteration gets a place of
 * its own. Nothing is launched if there is none. If one grid is too small, the
 * kernel is launched again until the loops are done. */
void acc2cuda_span(acc2cuda_region *region, int axis, long long trips,
                   unsigned threads);
/* The iterations on this axis that earlier grids of the launch have run, as an
 * unsigned or a long long. */
void acc2cuda_arg_offset(acc2cuda_region *region, int axis);

void acc2cuda_arg_value(acc2cuda_region *region, acc2cuda_address value,
                        acc2cuda_size bytes);
#define ACC2CUDA_ARG(region, type, value)                                      \
  do {                                                                         \
    type acc2cuda_value = (value);                                             \
    acc2cuda_arg_value(region, &acc2cuda_value, sizeof acc2cuda_value);        \
  } while (0)

/* The device address for `host`, by the first of these that applies: a clause
 * with that base on this region, or on one that this thread is inside; a
 * mapping that holds it, was made with that base, or ends at it. Otherwise it
 * is passed as it is, which under ACC2CUDA_DEREFERENCED is an error unless it
 * is null, device or managed memory, or named by `no_create`. */
enum { ACC2CUDA_DEREFERENCED = 1 };
void acc2cuda_arg_address(acc2cuda_region *region, const char *name,
                          acc2cuda_address host, unsigned flags);
/* The same for a pointer `offset` bytes into the last acc2cuda_arg_value. */
void acc2cuda_arg_translate(acc2cuda_region *region, const char *name,
                            acc2cuda_size offset, unsigned flags);
/* A pointer to a copy of these bytes as they are now, for this launch only. */
void acc2cuda_arg_copy(acc2cuda_region *region, acc2cuda_address host,
                       acc2cuda_size bytes);
/* A pointer to `bytes` of zeros, for this launch only. */
void acc2cuda_arg_zeros(acc2cuda_region *region, acc2cuda_size bytes);
/* A pointer to uninitialised memory: `bytes` for each gang, worker (row of a
 * block) or thread of the launch. */
enum { ACC2CUDA_PER_GANG, ACC2CUDA_PER_WORKER, ACC2CUDA_PER_THREAD };
void acc2cuda_arg_scratch(acc2cuda_region *region, int owner,
                          acc2cuda_size bytes);
/* An acc::reduction, which is three pointers: the device copy of `host`,
 * `bytes` of scratch for each gang, and an unsigned counter of its own that
 * the kernel finds zero and leaves zero. */
void acc2cuda_arg_reduction(acc2cuda_region *region, const char *name,
                            acc2cuda_address host, acc2cuda_size bytes);

void acc2cuda_launch(acc2cuda_region *region, acc2cuda_kernel *kernel);

/* Checks ------------------------------------------------------------------ */

/* -gpu=boundscheck, from a constructor: the module's kernels use
 * <acc2cuda/device/bounds.cuh>. */
void acc2cuda_check_bounds(acc2cuda_module *module);

/* From a constructor: device code has variable-length arrays, which may come
 * from the heap. Devices that start later get one with room for all threads. */
void acc2cuda_enlarge_heap(void);

/* -gpu=autocompare. After acc2cuda_enter: acc2cuda_record, any keeps and
 * comparisons, the launches, acc2cuda_replay. If that returns true, the host's
 * data is what the device's was, and the host version must run. acc2cuda_end
 * then compares the results and undoes what the host version did. */
void acc2cuda_record(acc2cuda_region *region);
int acc2cuda_replay(acc2cuda_region *region);
/* A host variable that either version may change. */
void acc2cuda_keep(acc2cuda_region *region, acc2cuda_address variable,
                   acc2cuda_size bytes);

enum { ACC2CUDA_SIGNED, ACC2CUDA_UNSIGNED, ACC2CUDA_FLOATING };
/* `base` reaches elements of `stride` bytes, through `depth` arrays of
 * pointers. In the first `elements` of them, or with 0 in all that are mapped,
 * compares `member` (".x" or ""): `count` numbers of `bytes` each, at `offset`.
 */
void acc2cuda_compare(acc2cuda_region *region, const char *name,
                      acc2cuda_address base, int depth, acc2cuda_size stride,
                      acc2cuda_size elements, const char *member,
                      acc2cuda_size offset, acc2cuda_size count,
                      acc2cuda_size bytes, int kind);

/* Stops the program with a message at the region's line. */
__attribute__((noreturn)) void acc2cuda_fail(acc2cuda_region *region,
                                             const char *message);

#ifdef __cplusplus
}
#endif

#endif
