/* What the emulator has counted in one run of a program, by kernel and source line.
 *
 * The program leaves a folder with the PTX of its kernels, and a file whose rows have tabs between
 * their fields. A kernel's rows follow it, a source line may have many, and `copies` ends the file.
 *
 *     kernel    PTX-FILE SYMBOL NAME
 *     launches  HOW-MANY BLOCKS THREADS SHARED-BYTES INSTRUCTIONS
 *     line      PATH NUMBER COUNT=VALUE...
 *     copies    UP UP-BYTES DOWN DOWN-BYTES ALLOCATED-BYTES
 */
#ifndef CUGRADE_COUNTS_H
#define CUGRADE_COUNTS_H

#include <stdint.h>

#include "base/arena.h"
#include "base/list.h"

enum { WARP_THREADS = 32 };

enum count {
    COUNT_INSTRUCTIONS,      /* of PTX, once for a warp */
    COUNT_BUSY_LANES,        /* the lanes that took part in them */
    COUNT_SPLITS,            /* branches at which a warp's lanes parted */
    COUNT_IDLED_LANES,       /* the instructions that lanes missed for that, wherever those are */
    COUNT_SECTORS_USED,      /* of global memory, had each warp's bytes lain side by side */
    COUNT_SECTORS_FETCHED,   /* those that its loads and stores did touch */
    COUNT_SECTORS_REREAD,    /* of these, the ones that the block had lately read */
    COUNT_SECTORS_REWRITTEN, /* and written */
    COUNT_BANK_TURNS,        /* of shared memory */
    COUNT_BANK_CONFLICTS,    /* of these, the ones that a better layout would spare */
    COUNT_LOCAL_WORDS,       /* moved to or from local memory, once for a warp */
    COUNT_ATOMIC_TURNS,      /* one for each sector or turn of the banks, and for each wait */
    COUNT_ATOMIC_WAITS,      /* turns that lanes of one warp took at one address, after the first */
    COUNT_ATOMIC_QUEUE,      /* in each launch, the updates of its busiest global address */
    COUNT_KINDS,
};

struct line_counts {
    const char *path;
    unsigned number; /* 0 if the code has no line */
    uint64_t of[COUNT_KINDS];
};

/* Launches of one shape. Blocks, threads and bytes are those of each. */
struct launch_counts {
    uint64_t launches, blocks, threads, shared_bytes, instructions;
};

struct kernel_counts {
    const char *name, *symbol, *ptx_path;
    struct launch_counts *shapes;
    size_t shape_count;
    struct line_counts *lines; /* by path and number */
    size_t line_count;
    struct line_counts total;
    uint64_t launches;
    unsigned registers, spilled_bytes; /* of each thread; 0 until registers_ask */
};

struct counts {
    struct arena arena;
    struct kernel_counts *kernels; /* in the order of their first launches */
    size_t kernel_count;
    uint64_t launches;
    struct {
        uint64_t copies, bytes;
    } up, down;
    uint64_t allocated_bytes;
};

#define SCOPED_COUNTS SCOPED(counts_free)

/* Adds the variables that make an emulated program count, and leave its counts in the folder. */
void counts_ask(const char *folder, struct list *environment);

/* Whether it has, which it does only if it comes to its end. */
bool counts_exist(const char *folder);

int counts_read(struct counts *counts, const char *folder, struct error *err);
void counts_free(struct counts *counts);

/* The shape in which the kernel ran most of its instructions. */
const struct launch_counts *counts_main_shape(const struct kernel_counts *kernel);

#endif
