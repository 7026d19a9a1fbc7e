#include "score/previews.h"

#include <string.h>

#include "score/findings.h"
#include "score/rescore.h"
#include "score/runs.h"
#include "score/score.h"

static const int64_t NEXT_DECISION = INT64_MAX;

struct previewer {
    struct arena *arena;
    const struct assignment_facts *assignment;
    struct rescorer rescorer;
    struct previews *out;
};

enum severity ruling_severity(bool confirms, enum severity standing, enum severity found)
{
    if (confirms)
        return standing == SEVERITY_REVIEW ? SEVERITY_VIOLATION : standing;
    return found ? found : standing;
}

static bool ranks_other_times(const struct grade *before, const struct grade *after)
{
    bool differ = before->rank_count != after->rank_count, any = false;
    for (size_t i = 0; !differ && i < after->rank_count; i++)
        differ = before->ranks[i].time != after->ranks[i].time;
    for (size_t i = 0; i < before->rank_count; i++)
        any |= before->ranks[i].rank != 0;
    for (size_t i = 0; i < after->rank_count; i++)
        any |= after->ranks[i].rank != 0;
    return differ && any;
}

static struct preview *add(struct previewer *previewer, const char *action,
                           const struct grade *before, const struct grade *after)
{
    const struct assignment_facts *assignment = previewer->assignment;
    bool by_fresh_ranks = !assignment->release.id && assignment->policy->curve != CURVE_SPEED;
    struct preview *preview =
        ARENA_ADD(previewer->arena, previewer->out->items, previewer->out->count);
    *preview = (struct preview){action, "",    "",
                                before, after, by_fresh_ranks && ranks_other_times(before, after)};
    return preview;
}

static void *copy_of(struct arena *arena, const void *items, size_t bytes, size_t more_bytes)
{
    void *copy = arena_alloc(arena, bytes + more_bytes);
    return bytes ? memcpy(copy, items, bytes) : copy;
}

static void try_ruling(struct previewer *previewer, const struct grade *grade,
                       const struct finding_grade *finding, bool confirms)
{
    struct entrant_facts facts = *grade->facts;
    facts.rulings = copy_of(previewer->arena, facts.rulings,
                            facts.ruling_count * sizeof *facts.rulings, sizeof *facts.rulings);
    struct ruling_facts *ruling = &facts.rulings[facts.ruling_count++];
    *ruling = (struct ruling_facts){
        .id = NEXT_DECISION,
        .action = confirms ? RULING_CONFIRM : RULING_DISMISS,
        .upload_sha256 = finding->ruling ? finding->ruling->upload_sha256
                                         : grade->counting->facts->upload_sha256,
        .finding = finding->standing,
        .reason = "",
    };
    ruling->finding.severity =
        ruling_severity(confirms, finding->standing.severity, finding->found.severity);
    struct preview *preview = add(previewer, confirms ? "confirm" : "dismiss", grade,
                                  rescore(&previewer->rescorer, grade, &facts));
    preview->problem = finding->standing.problem;
    preview->rule = finding->standing.rule;
}

/* Lateness is a finding of some of a team's members only. */
static bool is_new(const struct grade *grade, size_t member, const struct evidence_facts *finding)
{
    for (size_t i = 0; i < member; i++)
        for (size_t j = 0; j < grade->students[i].findings.count; j++) {
            const struct evidence_facts *other = &grade->students[i].findings.items[j].standing;
            if (text_equal(other->rule, finding->rule) &&
                text_equal(other->problem, finding->problem))
                return false;
        }
    return true;
}

static void try_rulings(struct previewer *previewer, const struct grade *grade, size_t member)
{
    const struct findings *findings = &grade->students[member].findings;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding_grade *finding = &findings->items[i];
        enum severity severity = finding->standing.severity;
        if (!is_new(grade, member, &finding->standing))
            continue;
        if (finding_is_dismissed(finding) || severity == SEVERITY_REVIEW ||
            (severity == SEVERITY_VIOLATION && !finding->ruling))
            try_ruling(previewer, grade, finding, true);
        if (!finding_is_dismissed(finding))
            try_ruling(previewer, grade, finding, false);
    }
}

/* Returns whether any run was waiting. */
static bool accept_runs(struct previewer *previewer, struct run_list *runs)
{
    const struct run_list stored = *runs;
    for (size_t i = 0; i < stored.count; i++) {
        if (run_state(previewer->assignment, &stored, i) != RUN_WAITING)
            continue;
        if (runs->items == stored.items)
            runs->items = copy_of(previewer->arena, stored.items, stored.count * sizeof(void *), 0);
        struct run_facts *run = copy_of(previewer->arena, stored.items[i], sizeof *run, 0);
        run->accepted_by = NEXT_DECISION;
        runs->items[i] = run;
    }
    return runs->items != stored.items;
}

static bool accept_proposals(struct previewer *previewer, struct entrant_facts *facts)
{
    bool any = false;
    for (size_t i = 0; i < facts->attempt_count; i++) {
        struct attempt_facts attempt = facts->attempts[i];
        bool waited = accept_runs(previewer, &attempt.runs);
        if (!accept_runs(previewer, &attempt.upload_runs) && !waited)
            continue;
        facts->attempts =
            copy_of(previewer->arena, facts->attempts, facts->attempt_count * sizeof attempt, 0);
        facts->attempts[i] = attempt;
        any = true;
    }
    return any;
}

/* Only where another attempt would count, since a fault must not end in a 0. A team is left out:
 * the withdrawn file may be what makes it one. */
static void try_withdrawal(struct previewer *previewer, const struct grade *grade)
{
    struct entrant_facts facts = *grade->facts;
    if (!grade->counting || grade->counting->run || facts.attempt_count < 2 ||
        facts.student_count > 1)
        return;
    facts.attempts =
        copy_of(previewer->arena, facts.attempts, facts.attempt_count * sizeof *facts.attempts, 0);
    facts.attempts[grade->counting - grade->attempts].withdrawal = "";
    const struct grade *after = rescore(&previewer->rescorer, grade, &facts);
    if (grade_run(after))
        add(previewer, "withdraw", grade, after);
}

static void try_missing(struct previewer *previewer, const struct grade *grade)
{
    struct entrant_facts facts = *grade->facts;
    facts.doubt_count = 0;
    if (!grade->counting && text_equal(grade->status, "pending"))
        add(previewer, "missing", grade, rescore(&previewer->rescorer, grade, &facts));
}

void previews_make(struct arena *arena, const struct class_facts *class,
                   const struct class_grades *grades, struct previews *out)
{
    struct previewer previewer = {
        arena, &class->assignment, {.arena = arena, .class = class, .grades = grades}, out};
    struct class_facts accepted = *class;
    accepted.entrants =
        copy_of(arena, class->entrants, class->entrant_count * sizeof *class->entrants, 0);
    bool any_waits = false;
    for (size_t i = 0; i < class->entrant_count; i++) {
        const struct grade *grade = &grades->entrants[i];
        for (size_t member = 0; member < grade->facts->student_count; member++)
            try_rulings(&previewer, grade, member);
        try_withdrawal(&previewer, grade);
        try_missing(&previewer, grade);
        if (!accept_proposals(&previewer, &accepted.entrants[i]))
            continue;
        add(&previewer, "accept", grade,
            rescore(&previewer.rescorer, grade, &accepted.entrants[i]));
        any_waits = true;
    }
    if (!any_waits)
        return;
    struct class_grades after;
    score_class(arena, &accepted, &after);
    for (size_t i = 0; i < class->entrant_count; i++)
        add(&previewer, "accept_all", &grades->entrants[i], &after.entrants[i]);
}
