#include "similarity/similarity.h"

#include "similarity/passages.h"

/* When one work is like another: so many of its own tokens are in it, and either so large a
 * percentage of them, or so many that no padding of both can excuse it. */
enum { FEWEST_TOKENS = 120, LEAST_SHARE = 33, TOKENS_AT_ANY_SHARE = 600 };

/* When two are so alike as a whole that they count as one in telling what is common. */
enum { RELATIVE_SHARE = 80, RELATIVE_SHARE_OF_OTHER = 40 };

/* What is common: a phrase of over half of the authors if those are more than LARGEST_RING; or of
 * over half of the families, from FEWEST_FAMILIES on; or of a tenth, from MANY_FAMILIES on. */
enum { LARGEST_RING = 10, FEWEST_FAMILIES = 4, MANY_FAMILIES = 25 };

/* Of classmates, and again of known solutions. A ring of n would otherwise have n^2 pairs. */
enum { MOST_PARTNERS = 4 };

/* So many tokens of `part` are in `whole`. */
struct match {
    size_t part, whole;
    int tokens;
};

struct partners {
    struct match best[MOST_PARTNERS];
};

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Sets of numbers: each has a parent, and the least of a set is its own. */
static size_t *sets_new(struct arena *arena, size_t count)
{
    size_t *parents = ARENA_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

static size_t sets_least(size_t *parents, size_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static void sets_join(size_t *parents, size_t one, size_t other)
{
    size_t a = sets_least(parents, one), b = sets_least(parents, other);
    parents[larger(a, b)] = smaller(a, b);
}

static bool reaches(int tokens, int percent, const struct corpus_work *work)
{
    return tokens >= FEWEST_TOKENS && 100LL * tokens >= (long long)percent * work->own;
}

static void leave_out_common(struct corpus *corpus, struct arena *arena)
{
    const struct work *works = corpus->works;
    const struct corpus_work *measures = corpus->measures;
    corpus_leave_out_common(corpus, NULL, larger(LARGEST_RING, corpus->author_count / 2) + 1);

    size_t *families = sets_new(arena, corpus->author_count), count = 0;
    for (size_t whole = 0; whole < corpus->count; whole++) {
        if (works[whole].author == NO_AUTHOR)
            continue;
        corpus_search(corpus, whole);
        for (size_t part = 0; part < corpus->count; part++)
            if (reaches(measures[part].found, RELATIVE_SHARE, &measures[part]) &&
                reaches(measures[part].found, RELATIVE_SHARE_OF_OTHER, &measures[whole]) &&
                works[part].author != NO_AUTHOR)
                sets_join(families, works[part].author, works[whole].author);
    }
    for (size_t author = 0; author < corpus->author_count; author++)
        count += (families[author] = sets_least(families, author)) == author;
    corpus_leave_out_common(
        corpus, families,
        smaller(larger(FEWEST_FAMILIES, count / 2 + 1), larger(MANY_FAMILIES, count / 10)));
}

/* A pair is met in both directions, and the better one is kept. */
static void offer(struct partners *partners, struct match match)
{
    struct match *place = partners->best;
    for (struct match *kept = place; kept < partners->best + MOST_PARTNERS; kept++) {
        if (kept->tokens && kept->part == match.whole && kept->whole == match.part) {
            place = kept;
            break;
        }
        place = kept->tokens < place->tokens ? kept : place;
    }
    if (match.tokens > place->tokens)
        *place = match;
}

/* Each work has its classmates at an even place, and the known solutions after them. */
static void offer_to(const struct corpus *corpus, struct partners *partners, size_t work,
                     struct match match)
{
    size_t other = match.part + match.whole - work;
    if (corpus->works[work].author != NO_AUTHOR)
        offer(&partners[2 * work + (corpus->works[other].author == NO_AUTHOR)], match);
}

static int by_works(const void *first, const void *second)
{
    const struct match *a = first, *b = second;
    size_t keys[2][3] = {{smaller(a->part, a->whole), larger(a->part, a->whole), b->tokens},
                         {smaller(b->part, b->whole), larger(b->part, b->whole), a->tokens}};
    for (size_t i = 0; i < COUNT(*keys); i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

/* Also joins the works of every match in `groups`, whether or not it is kept. */
static struct match *find_matches(struct corpus *corpus, struct arena *arena, size_t *groups,
                                  size_t *count)
{
    struct partners *partners = ARENA_NEW(arena, struct partners, 2 * corpus->count);
    for (size_t whole = 0; whole < corpus->count; whole++) {
        corpus_search(corpus, whole);
        for (size_t part = 0; part < corpus->count; part++) {
            struct match match = {part, whole, corpus->measures[part].found};
            if ((match.tokens < TOKENS_AT_ANY_SHARE &&
                 !reaches(match.tokens, LEAST_SHARE, &corpus->measures[part])) ||
                corpus->works[part].author == corpus->works[whole].author)
                continue;
            offer_to(corpus, partners, part, match);
            offer_to(corpus, partners, whole, match);
            sets_join(groups, part, whole);
        }
    }
    struct match *matches = NULL;
    for (size_t i = 0; i < 2 * corpus->count; i++)
        for (size_t j = 0; j < MOST_PARTNERS; j++)
            if (partners[i].best[j].tokens)
                *ARENA_ADD(arena, matches, *count) = partners[i].best[j];
    if (matches)
        qsort(matches, *count, sizeof *matches, by_works);
    return matches;
}

struct similar_pairs similarity_find(struct arena *arena, const struct work *works, size_t count,
                                     const struct code *given)
{
    SCOPED(corpus_close) struct corpus corpus = {0};
    corpus_open(&corpus, arena, works, count, given);
    leave_out_common(&corpus, arena);
    size_t *groups = sets_new(arena, count), match_count = 0;
    const struct match *matches = find_matches(&corpus, arena, groups, &match_count);

    struct similar_pairs pairs = {0};
    const struct similar_pair *last = NULL;
    for (size_t i = 0; i < match_count; i++) {
        size_t part = matches[i].part, whole = matches[i].whole;
        size_t first = smaller(part, whole), second = larger(part, whole);
        if (last && last->sides[0].work == first && last->sides[1].work == second)
            continue;
        struct similar_pair *pair = ARENA_ADD(arena, pairs.items, pairs.count);
        *pair = (struct similar_pair){
            {{.work = first}, {.work = second}}, matches[i].tokens, sets_least(groups, first)};
        passages_mark(&corpus, arena, &pair->sides[part > whole], &pair->sides[part < whole]);
        last = pair;
    }
    return pairs;
}
