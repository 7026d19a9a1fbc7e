#include "score/findings.h"

#include <string.h>

#include "base/map.h"
#include "score/lateness.h"

enum { MOST_NAMED = 8 };

static struct finding_grade *find(const struct findings *findings, const char *problem,
                                  const char *rule)
{
    for (size_t i = 0; i < findings->count; i++)
        if (text_equal(findings->items[i].found.rule, rule) &&
            text_equal(findings->items[i].found.problem, problem))
            return &findings->items[i];
    return NULL;
}

struct finding_grade *findings_add(struct arena *arena, struct findings *findings,
                                   struct evidence_facts found)
{
    struct finding_grade *finding = find(findings, found.problem, found.rule);
    if (!finding)
        finding = ARENA_ADD(arena, findings->items, findings->count);
    *finding = (struct finding_grade){.found = found, .standing = found, .staff_detail = ""};
    return finding;
}

bool finding_is_dismissed(const struct finding_grade *finding)
{
    return finding->ruling && finding->ruling->action == RULING_DISMISS;
}

/* What staff raised, or confirmed as a violation, stands whether or not a run finds it. */
static bool stands_alone(const struct ruling_facts *ruling)
{
    return ruling->action == RULING_RAISE ||
           (ruling->action == RULING_CONFIRM && ruling->finding.severity == SEVERITY_VIOLATION);
}

static void apply(struct finding_grade *finding, const struct ruling_facts *ruling)
{
    enum severity seen = ruling->finding.severity, found = finding->found.severity;
    if (stands_alone(ruling) && seen >= found) {
        finding->standing = ruling->finding;
        finding->ruling = ruling;
    } else if (!found || seen == found || (seen > found && seen == finding->standing.severity)) {
        finding->ruling = ruling;
    } else if (ruling->action == RULING_DISMISS && !finding_is_dismissed(finding)) {
        /* Staff took back what they had upheld, and have not seen what was found since. */
        finding->standing = finding->found;
        finding->ruling = NULL;
    }
}

/* Lateness comes first, since nothing is taken from a total that has reached zero. */
static int compare_findings(const void *first, const void *second)
{
    const struct evidence_facts *a = &((const struct finding_grade *)first)->found;
    const struct evidence_facts *b = &((const struct finding_grade *)second)->found;
    int order = text_equal(b->rule, RULE_LATE) - text_equal(a->rule, RULE_LATE);
    order = order ? order : strcmp(a->rule, b->rule);
    return order ? order : strcmp(a->problem, b->problem);
}

void findings_apply_rulings(struct arena *arena, struct findings *findings,
                            const struct entrant_facts *entrant,
                            const struct attempt_facts *attempt)
{
    for (size_t i = 0; i < findings->count; i++) {
        findings->items[i].standing = findings->items[i].found;
        findings->items[i].ruling = NULL;
    }
    for (size_t i = 0; i < entrant->ruling_count; i++) {
        const struct ruling_facts *ruling = &entrant->rulings[i];
        const char *problem = ruling->finding.problem, *rule = ruling->finding.rule;
        if (ruling->upload_sha256 &&
            !(attempt && text_equal(ruling->upload_sha256, attempt->upload_sha256)))
            continue;
        struct finding_grade *finding = find(findings, problem, rule);
        if (!finding && stands_alone(ruling))
            finding = findings_add(arena, findings,
                                   (struct evidence_facts){problem, rule, "", SEVERITY_NONE});
        if (finding)
            apply(finding, ruling);
    }
    if (findings->count > 1)
        qsort(findings->items, findings->count, sizeof *findings->items, compare_findings);
}

bool findings_withhold(const struct findings *findings, const char *problem)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct evidence_facts *standing = &findings->items[i].standing;
        if (standing->severity == SEVERITY_VIOLATION &&
            !finding_is_dismissed(&findings->items[i]) &&
            (!*standing->problem || text_equal(standing->problem, problem)))
            return true;
    }
    return false;
}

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

void findings_add_identical(struct arena *arena, struct grade *grades, size_t count,
                            size_t problem_count)
{
    static const struct evidence_facts IDENTICAL = {
        "", "identical", "the source is identical to that of another submission", SEVERITY_REVIEW};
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
