#include "score/findings.h"

#include <string.h>

#include "score/lateness.h"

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
    bool is_outdated = ruling->action == RULING_DISMISS && finding->has_news;
    if (stands_alone(ruling) && seen >= found) {
        finding->standing = ruling->finding;
        finding->ruling = ruling;
    } else if (!is_outdated &&
               (!found || seen == found || (seen > found && seen == finding->standing.severity))) {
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
