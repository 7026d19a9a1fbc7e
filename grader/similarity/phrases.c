#include "similarity/phrases.h"

#include "base/fingerprint.h"

/* Any two programs have short phrases in common. */
enum { FEWEST_TOKENS = 16, LONGEST_STEP = 3, BUCKET_BITS = 18, FILTER_BITS = 23 };

struct name_use {
    uint64_t turn; /* the last phrase that had the name */
    uint32_t order;
};

/* 0 for a phrase that is too short, or runs past the end. */
static uint64_t hash_phrase(struct phrase_index *index, const struct code *code,
                            const uint32_t at[PHRASE_LENGTH])
{
    if (at[PHRASE_LENGTH - 1] >= code->count)
        return 0;
    if (!index->names)
        index->names = xcalloc(UINT16_MAX + 1, sizeof *index->names);
    uint64_t hash = FINGERPRINT_START, turn = ++index->turn;
    uint32_t tokens = 0, names = CODE_FIRST_NAME;
    for (int i = 0; i < PHRASE_LENGTH; i++) {
        const struct statement *statement = &code->statements[at[i]];
        tokens += statement->length;
        for (uint32_t j = 0; j < statement->length; j++) {
            uint32_t token = code->tokens[statement->start + j];
            struct name_use *use = &index->names[token];
            if (use->turn != turn)
                *use = (struct name_use){turn, token < CODE_FIRST_NAME ? token : names++};
            hash = (hash ^ use->order) * UINT64_C(0x9e3779b97f4a7c15);
        }
    }
    return tokens < FEWEST_TOKENS ? 0 : hash;
}

void phrases_add(struct phrase_index *index, const struct code *code, uint32_t work)
{
    for (uint32_t i = 0; i < code->count; i++) {
        uint64_t hash = hash_phrase(index, code, (uint32_t[]){i, i + 1, i + 2});
        if (hash)
            *ARRAY_ADD(index->entries, index->count) = (struct phrase_entry){hash, work, i};
    }
}

static int compare_entries(const void *first, const void *second)
{
    const struct phrase_entry *a = first, *b = second;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    if (a->work != b->work)
        return a->work < b->work ? -1 : 1;
    return (a->statement > b->statement) - (a->statement < b->statement);
}

static size_t bucket_of(uint64_t hash)
{
    return hash >> (64 - BUCKET_BITS);
}

static size_t filter_bit(uint64_t hash)
{
    return hash >> (64 - FILTER_BITS);
}

void phrases_sort(struct phrase_index *index)
{
    struct phrase_entry *entries = index->entries;
    if (!index->count)
        return;
    qsort(entries, index->count, sizeof *entries, compare_entries);
    size_t kept = 1;
    for (size_t i = 1; i < index->count; i++)
        if (entries[i].hash != entries[kept - 1].hash || entries[i].work != entries[kept - 1].work)
            entries[kept++] = entries[i];
    index->count = kept;
    index->filter = xcalloc(1 << FILTER_BITS >> 3, 1);
    for (size_t i = 0; i < kept; i++)
        index->filter[filter_bit(entries[i].hash) / 8] |= 1 << filter_bit(entries[i].hash) % 8;
    index->buckets = xcalloc((1 << BUCKET_BITS) + 1, sizeof *index->buckets);
    for (size_t bucket = 0, i = 0; bucket <= 1 << BUCKET_BITS; bucket++) {
        while (i < kept && bucket_of(entries[i].hash) < bucket)
            i++;
        index->buckets[bucket] = i;
    }
}

const struct phrase_entry *phrases_seek(const struct phrase_index *index, uint64_t hash,
                                        uint32_t work)
{
    const struct phrase_entry wanted = {.hash = hash, .work = work};
    size_t low = index->buckets[bucket_of(hash)], high = index->buckets[bucket_of(hash) + 1];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_entries(&index->entries[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return &index->entries[low];
}

bool phrases_next(struct phrase_walk *walk)
{
    enum { SHAPES = LONGEST_STEP * LONGEST_STEP };
    while (walk->index->count && walk->step < walk->code->count * SHAPES) {
        uint32_t *at = walk->statements, shape = walk->step % SHAPES;
        at[0] = walk->step++ / SHAPES;
        at[1] = at[0] + 1 + shape / LONGEST_STEP;
        at[2] = at[1] + 1 + shape % LONGEST_STEP;
        walk->hash = hash_phrase(walk->index, walk->code, at);
        size_t bit = filter_bit(walk->hash);
        if (walk->hash && walk->index->filter[bit / 8] & 1 << bit % 8)
            return true;
    }
    return false;
}

void phrases_free(struct phrase_index *index)
{
    free(index->entries);
    free(index->buckets);
    free(index->filter);
    free(index->names);
}
