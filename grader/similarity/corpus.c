#include "similarity/corpus.h"

#include "base/fingerprint.h"

/* A table of numbers is one statement, and must not outweigh a program. */
enum { MOST_WEIGHT = 40 };

/* As the last search of a phrase, this keeps any from meeting it. */
static const uint32_t LEFT_OUT = UINT32_MAX;

/* The entry after the last one of that phrase. */
static size_t phrase_end(const struct phrase_index *index, size_t first)
{
    size_t end = first;
    while (end < index->count && index->entries[end].hash == index->entries[first].hash)
        end++;
    return end;
}

/* The first entry of the walk's phrase, unless that is absent or this search is done with it. */
static bool meet_phrase(struct corpus *corpus, const struct phrase_walk *walk, size_t *first)
{
    const struct phrase_index *index = &corpus->index;
    *first = phrases_seek(index, walk->hash, 0) - index->entries;
    if (*first == index->count || index->entries[*first].hash != walk->hash ||
        corpus->searched_in[*first] >= corpus->search)
        return false;
    corpus->searched_in[*first] = corpus->search;
    return true;
}

static void set_weight(struct corpus_work *work, size_t statement, int weight)
{
    work->own += weight - work->weights[statement];
    work->weights[statement] = weight;
}

static void leave_out(struct corpus *corpus, size_t first)
{
    corpus->searched_in[first] = LEFT_OUT;
    for (size_t i = first, end = phrase_end(&corpus->index, first); i < end; i++) {
        const struct phrase_entry *entry = &corpus->index.entries[i];
        for (size_t j = 0; j < PHRASE_LENGTH; j++)
            set_weight(&corpus->measures[entry->work], entry->statement + j, 0);
    }
}

static void weigh_statements(struct corpus *corpus)
{
    for (size_t i = 0; i < corpus->index.count; i++) {
        const struct phrase_entry *entry = &corpus->index.entries[i];
        for (size_t j = entry->statement; j < entry->statement + PHRASE_LENGTH; j++) {
            int length = (int)corpus->works[entry->work].code.statements[j].length;
            set_weight(&corpus->measures[entry->work], j,
                       length < MOST_WEIGHT ? length : MOST_WEIGHT);
        }
    }
}

static uint64_t hash_verbatim(const struct code *code, size_t statement)
{
    const struct statement *place = &code->statements[statement];
    return fingerprint_bytes(FINGERPRINT_START, code->tokens + place->start,
                             place->length * sizeof *code->tokens);
}

static int compare_hashes(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* A starter with gaps to fill in leaves no phrase whole, so its single statements go too. */
static void leave_out_given(struct corpus *corpus, const struct code *given)
{
    if (!given->count)
        return;
    SCOPED_FREE uint64_t *hashes = xcalloc(given->count, sizeof *hashes);
    for (size_t i = 0; i < given->count; i++)
        hashes[i] = hash_verbatim(given, i);
    qsort(hashes, given->count, sizeof *hashes, compare_hashes);
    for (size_t i = 0; i < corpus->count; i++)
        for (size_t j = 0; j < corpus->works[i].code.count; j++) {
            uint64_t hash = hash_verbatim(&corpus->works[i].code, j);
            if (bsearch(&hash, hashes, given->count, sizeof *hashes, compare_hashes))
                set_weight(&corpus->measures[i], j, 0);
        }
    corpus->search++;
    size_t first;
    for (struct phrase_walk walk = {.index = &corpus->index, .code = given}; phrases_next(&walk);)
        if (meet_phrase(corpus, &walk, &first))
            leave_out(corpus, first);
}

void corpus_open(struct corpus *corpus, struct arena *arena, const struct work *works, size_t count,
                 const struct code *given)
{
    *corpus = (struct corpus){works, ARENA_NEW(arena, struct corpus_work, count), .count = count};
    for (size_t i = 0; i < count; i++) {
        phrases_add(&corpus->index, &works[i].code, i);
        corpus->measures[i].weights = arena_alloc(arena, works[i].code.count);
        corpus->measures[i].matched_in = ARENA_NEW(arena, uint32_t, works[i].code.count);
        if (works[i].author != NO_AUTHOR)
            corpus->author_count = works[i].author + 1;
    }
    phrases_sort(&corpus->index);
    corpus->searched_in = ARENA_NEW(arena, uint32_t, corpus->index.count);
    weigh_statements(corpus);
    leave_out_given(corpus, given);
}

void corpus_leave_out_common(struct corpus *corpus, const size_t *families, size_t fewest)
{
    SCOPED_FREE size_t *counted_for = xcalloc(corpus->author_count + 1, sizeof *counted_for);
    for (size_t first = 0, end; first < corpus->index.count; first = end) {
        end = phrase_end(&corpus->index, first);
        size_t holders = 0;
        for (size_t i = first; i < end; i++) {
            int author = corpus->works[corpus->index.entries[i].work].author;
            if (author == NO_AUTHOR)
                continue;
            size_t family = families ? families[author] : (size_t)author;
            holders += counted_for[family] != end;
            counted_for[family] = end;
        }
        if (holders >= fewest)
            leave_out(corpus, first);
    }
}

static void count_match(struct corpus *corpus, const struct phrase_entry *entry)
{
    struct corpus_work *work = &corpus->measures[entry->work];
    for (size_t i = entry->statement; i < entry->statement + PHRASE_LENGTH; i++) {
        work->found += work->matched_in[i] == corpus->search ? 0 : work->weights[i];
        work->matched_in[i] = corpus->search;
    }
}

void corpus_search(struct corpus *corpus, size_t work)
{
    for (size_t i = 0; i < corpus->count; i++)
        corpus->measures[i].found = 0;
    corpus->search++;
    struct phrase_walk walk = {.index = &corpus->index, .code = &corpus->works[work].code};
    for (size_t first; phrases_next(&walk);)
        if (meet_phrase(corpus, &walk, &first))
            for (size_t i = first, end = phrase_end(&corpus->index, first); i < end; i++)
                count_match(corpus, &corpus->index.entries[i]);
}

void corpus_close(struct corpus *corpus)
{
    phrases_free(&corpus->index);
}
