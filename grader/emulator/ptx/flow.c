/* Ranks a function's blocks so that diverged lanes come together again.
 *
 * The scheduler always runs the lanes at the lowest rank. That joins them at the earliest place if
 * every block ranks after those that lead to it, and a loop's exits after its whole body. nvcc's
 * own order is not like that: it moves rare blocks to the end. This is Bourdoncle's weak
 * topological order: Tarjan's search for cycles, repeated inside each cycle without its head. */
#include "emulator/ptx/decoder.h"

#define RANKED UINT32_MAX

/* The search recurses once a block. Larger functions keep nvcc's order, which only costs speed. */
enum { MAX_SEARCHED_BLOCKS = 20000 };

struct search {
    struct basic_block *blocks;
    uint32_t *visit_numbers; /* 0 before the visit */
    uint32_t *stack;
    uint32_t depth, visits, unranked;
};

static uint32_t visit(struct search *search, uint32_t index);

/* Returns the lowest visit number that the block's successors lead back to. */
static uint32_t visit_successors(struct search *search, uint32_t index)
{
    const struct basic_block *block = &search->blocks[index];
    const struct basic_block *successors[] = {block->taken, block->next};
    uint32_t lowest = RANKED;
    for (size_t i = 0; i < 2; i++) {
        if (!successors[i])
            continue;
        uint32_t successor = successors[i] - search->blocks;
        uint32_t number = search->visit_numbers[successor];
        number = number ? number : visit(search, successor);
        lowest = number < lowest ? number : lowest;
    }
    return lowest;
}

static uint32_t visit(struct search *search, uint32_t index)
{
    uint32_t own = search->visit_numbers[index] = ++search->visits;
    search->stack[search->depth++] = index;
    uint32_t lowest = visit_successors(search, index);
    if (lowest < own)
        return lowest;
    search->visit_numbers[index] = RANKED;
    while (search->stack[--search->depth] != index)
        search->visit_numbers[search->stack[search->depth]] = 0;
    search->blocks[index].heads_loop = lowest == own;
    if (lowest == own)
        visit_successors(search, index);
    search->blocks[index].rank = --search->unranked;
    return RANKED;
}

void rank_blocks(struct function *function, struct pool *scratch)
{
    size_t count = function->blocks.count;
    struct search search = {.blocks = function->blocks.items,
                            .visit_numbers = pool_take(scratch, count * sizeof(uint32_t)),
                            .stack = pool_take(scratch, count * sizeof(uint32_t)),
                            .unranked = count};
    if (count <= MAX_SEARCHED_BLOCKS) {
        visit(&search, 0);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        search.blocks[i].rank = i;
        search.blocks[i].heads_loop = true;
    }
}
