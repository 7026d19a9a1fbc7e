#include "score/copying.h"

#include "base/map.h"
#include "score/findings.h"

enum { MOST_NAMED = 8, MOST_LIKENESSES = 3 };

static const char RULE_IDENTICAL[] = "identical";

/* The entrants who have handed in one source. */
struct authors {
    const struct entrant_facts **items;
    size_t count;
};

/* An untouched starter passes no ordinary case, so handing it in is never taken for copying. */
static const char *comparable_source(const struct attempt_grade *attempt, size_t problem_count)
{
    for (size_t i = 0; attempt->problems && i < problem_count; i++)
        if (attempt->problems[i].tally.passed_ordinary && *attempt->run->source_digest)
            return attempt->run->source_digest;
    return NULL;
}

static const char *name_others(struct arena *arena, const struct authors *authors,
                               const struct entrant_facts *own)
{
    SCOPED_BUFFER struct buffer text = {0};
    size_t named = 0;
    for (size_t i = 0; i < authors->count && named < MOST_NAMED; i++) {
        const struct entrant_facts *other = authors->items[i];
        if (other != own)
            buffer_printf(&text, "%s%s", named++ ? ", " : "the same as ",
                          *other->team ? other->team : other->students[0]->id);
    }
    if (authors->count - 1 > named)
        buffer_printf(&text, " and %zu more", authors->count - 1 - named);
    return arena_text(arena, buffer_text(&text));
}

static void add_author(struct map *sources, const char *source, const struct entrant_facts *entrant)
{
    struct authors *authors = map_get(sources, source);
    if (!authors)
        map_set(sources, source, authors = ARENA_NEW(sources->arena, struct authors, 1));
    if (!authors->count || authors->items[authors->count - 1] != entrant)
        *ARENA_ADD(sources->arena, authors->items, authors->count) = entrant;
}

static void add_identical(struct arena *arena, struct grade *grades, size_t count,
                          size_t problem_count)
{
    static const struct evidence_facts IDENTICAL = {
        "", RULE_IDENTICAL, "the source is identical to that of another submission",
        SEVERITY_REVIEW};
    struct map sources = {.arena = arena};
    for (struct grade *grade = grades; grade < grades + count; grade++)
        for (size_t i = 0; i < grade->facts->attempt_count; i++) {
            const char *source = comparable_source(&grade->attempts[i], problem_count);
            if (source)
                add_author(&sources, source, grade->facts);
        }
    for (struct grade *grade = grades; grade < grades + count; grade++)
        for (size_t i = 0; i < grade->facts->attempt_count; i++) {
            struct attempt_grade *attempt = &grade->attempts[i];
            const char *source = comparable_source(attempt, problem_count);
            const struct authors *authors = source ? map_get(&sources, source) : NULL;
            if (!authors || authors->count < 2)
                continue;
            findings_add(arena, &attempt->findings, IDENTICAL)->staff_detail =
                name_others(arena, authors, grade->facts);
            findings_apply_rulings(arena, &attempt->findings, grade->facts, attempt->facts);
        }
}

static void add_similar(struct arena *arena, const struct entrant_facts *entrant,
                        struct attempt_grade *attempt, size_t problem_count)
{
    static const struct evidence_facts SIMILAR = {
        "", RULE_SIMILAR, "much of the source matches other work", SEVERITY_REVIEW};
    SCOPED_BUFFER struct buffer text = {0};
    size_t count = 0;
    bool has_news = false;
    for (size_t i = 0; attempt->problems && i < attempt->facts->likeness_count; i++) {
        const struct likeness_facts *likeness = &attempt->facts->likenesses[i];
        /* The finding `identical` says that. */
        if (likeness->is_identical && comparable_source(attempt, problem_count))
            continue;
        has_news |= !likeness->was_dismissed;
        if (count++ < MOST_LIKENESSES)
            buffer_printf(&text, "%s%d%% of it matches %d%% of %s", text.length ? "; " : "",
                          likeness->share, likeness->other_share, likeness->other);
    }
    if (!count)
        return;
    if (count > MOST_LIKENESSES)
        buffer_printf(&text, "; and %zu more", count - MOST_LIKENESSES);
    struct finding_grade *finding = findings_add(arena, &attempt->findings, SIMILAR);
    finding->staff_detail = arena_text(arena, buffer_text(&text));
    finding->has_news = has_news;
    findings_apply_rulings(arena, &attempt->findings, entrant, attempt->facts);
}

void copying_add_findings(struct arena *arena, struct grade *grades, size_t count,
                          size_t problem_count)
{
    add_identical(arena, grades, count, problem_count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < grades[i].facts->attempt_count; j++)
            add_similar(arena, grades[i].facts, &grades[i].attempts[j], problem_count);
}

bool copying_is_unconfirmed(const struct finding_grade *finding)
{
    const struct evidence_facts *standing = &finding->standing;
    return (text_equal(standing->rule, RULE_IDENTICAL) ||
            text_equal(standing->rule, RULE_SIMILAR)) &&
           (standing->severity == SEVERITY_REVIEW || finding_is_dismissed(finding));
}
