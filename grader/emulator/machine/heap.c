/* Blocks are cut off the end of what is used, and kept in a list for their size once freed. The
 * heap starts afresh whenever it is empty. The bookkeeping lies out of the kernels' reach. */
#include "emulator/machine/heap.h"

#include "emulator/machine/regions.h"
#include "emulator/pool.h"
#include "emulator/report.h"

#include <pthread.h>
#include <stdlib.h>

enum { DEFAULT_LIMIT = 8 << 20, GRAIN = 16 };

struct piece {
    uint64_t offset, bytes;
    size_t next_free; /* its number plus 1 */
    bool in_use;
};

struct size_class {
    uint64_t bytes;
    size_t first_free;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t limit = DEFAULT_LIMIT, start;
static struct contents {
    struct pool pool;
    LIST(struct piece) pieces; /* by offset */
    LIST(struct size_class) classes;
    uint64_t cut_bytes, used_bytes;
} heap;

uint64_t heap_limit(void)
{
    return limit;
}

bool heap_set_limit(uint64_t bytes)
{
    if (start)
        return bytes == limit;
    limit = bytes;
    return true;
}

void heap_prepare(void)
{
    if (!start)
        start = region_allocate(REGION_VARIABLE, limit ? limit : GRAIN)->start;
}

bool is_heap(uint64_t region_start)
{
    return region_start == start;
}

static void forget_pieces(void)
{
    pool_free(&heap.pool);
    heap = (struct contents){0};
}

void heap_reset(void)
{
    if (start)
        region_free(region_at(start));
    start = 0;
    limit = DEFAULT_LIMIT;
    forget_pieces();
}

static struct size_class *class_of(uint64_t bytes)
{
    for (size_t i = 0; i < heap.classes.count; i++)
        if (heap.classes.items[i].bytes == bytes)
            return &heap.classes.items[i];
    struct size_class *added = LIST_ADD(&heap.pool, heap.classes);
    added->bytes = bytes;
    return added;
}

static uint64_t take(uint64_t bytes)
{
    if (bytes > limit - heap.used_bytes)
        return 0;
    struct size_class *class = class_of(bytes);
    struct piece *piece;
    if (class->first_free) {
        piece = &heap.pieces.items[class->first_free - 1];
        class->first_free = piece->next_free;
    } else {
        if (bytes > limit - heap.cut_bytes)
            report_needs_gpu("the device's malloc has fragmented the emulator's heap");
        piece = LIST_ADD(&heap.pool, heap.pieces);
        *piece = (struct piece){.offset = heap.cut_bytes, .bytes = bytes};
        heap.cut_bytes += bytes;
    }
    piece->in_use = true;
    heap.used_bytes += bytes;
    return start + piece->offset;
}

uint64_t heap_allocate(uint64_t bytes)
{
    pthread_mutex_lock(&lock);
    uint64_t address = start && bytes <= limit ? take(round_up(bytes ? bytes : 1, GRAIN)) : 0;
    pthread_mutex_unlock(&lock);
    return address;
}

static int compare_offsets(const void *key, const void *item)
{
    uint64_t wanted = *(const uint64_t *)key, offset = ((const struct piece *)item)->offset;
    return (wanted > offset) - (wanted < offset);
}

static bool give_back(uint64_t offset)
{
    struct piece *piece = heap.pieces.count ? bsearch(&offset, heap.pieces.items, heap.pieces.count,
                                                      sizeof *piece, compare_offsets)
                                            : NULL;
    if (!piece || !piece->in_use)
        return false;
    struct size_class *class = class_of(piece->bytes);
    piece->in_use = false;
    piece->next_free = class->first_free;
    class->first_free = piece - heap.pieces.items + 1;
    heap.used_bytes -= piece->bytes;
    if (!heap.used_bytes)
        forget_pieces();
    return true;
}

bool heap_free(uint64_t address)
{
    pthread_mutex_lock(&lock);
    bool known = give_back(address - start);
    pthread_mutex_unlock(&lock);
    return known;
}
