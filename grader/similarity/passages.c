#include "similarity/passages.h"

/* A passage goes on over this many statements that do not match. */
enum { LONGEST_GAP = 6 };

/* One side while it is being filled in. */
struct marker {
    struct pair_side *side;
    const struct code *code;
    size_t last; /* the statement that was marked last */
};

/* For each of the part's statements, the whole's that matches it, plus one; or 0. Free it. */
static uint32_t *find_partners(struct corpus *corpus, size_t part, size_t whole)
{
    struct phrase_index *index = &corpus->index;
    uint32_t *partners = xcalloc(corpus->works[part].code.count, sizeof *partners);
    struct phrase_walk walk = {.index = index, .code = &corpus->works[whole].code};
    while (phrases_next(&walk)) {
        const struct phrase_entry *entry = phrases_seek(index, walk.hash, part);
        if (entry == index->entries + index->count || entry->hash != walk.hash ||
            entry->work != part)
            continue;
        /* A phrase that carries a match on is surer than one that stands alone. */
        uint32_t *partner = &partners[entry->statement];
        bool carries_on = *partner == walk.statements[0] + 1;
        for (size_t i = 0; i < PHRASE_LENGTH; i++)
            if (!partner[i] || (carries_on && partner[i] <= walk.statements[0]))
                partner[i] = walk.statements[i] + 1;
    }
    return partners;
}

static bool goes_on(const struct marker *marker, size_t next)
{
    const struct statement *statements = marker->code->statements;
    return marker->side->count && next > marker->last && next - marker->last <= LONGEST_GAP + 1 &&
           statements[next].file == statements[marker->last].file;
}

/* Whether no statement lies between the two, not even one that was left out. */
static bool follows(const struct statement *first, const struct statement *second)
{
    return first->start + first->length == second->start;
}

static void mark(struct arena *arena, struct marker *marker, int passage, size_t next)
{
    struct pair_side *side = marker->side;
    const struct statement *statement = &marker->code->statements[next];
    struct matched_lines *lines = side->count ? &side->lines[side->count - 1] : NULL;
    if (!lines || lines->passage != passage ||
        (!follows(&marker->code->statements[marker->last], statement) &&
         statement->line > lines->last)) {
        lines = ARENA_ADD(arena, side->lines, side->count);
        *lines = (struct matched_lines){passage, marker->code->paths.items[statement->file],
                                        .first = statement->line};
    }
    lines->last = statement->last_line;
    marker->last = next;
}

static int share_of(int tokens, int own)
{
    return tokens < own ? (int)(100LL * tokens / own) : 100;
}

void passages_mark(struct corpus *corpus, struct arena *arena, struct pair_side *part,
                   struct pair_side *whole)
{
    struct marker one = {.side = part, .code = &corpus->works[part->work].code};
    struct marker other = {.side = whole, .code = &corpus->works[whole->work].code};
    const struct corpus_work *measure = &corpus->measures[part->work];
    SCOPED_FREE uint32_t *partners = find_partners(corpus, part->work, whole->work);
    int passage = 0, tokens = 0;
    for (size_t i = 0; i < one.code->count; i++) {
        if (!partners[i] || !measure->weights[i])
            continue;
        passage += !goes_on(&one, i) || !goes_on(&other, partners[i] - 1);
        mark(arena, &one, passage, i);
        mark(arena, &other, passage, partners[i] - 1);
        tokens += measure->weights[i];
    }
    part->share = share_of(tokens, measure->own);
    whole->share = share_of(tokens, corpus->measures[whole->work].own);
}
