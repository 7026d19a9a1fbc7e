#include "score/lateness.h"

#include "base/moment.h"

struct lateness lateness_of(const struct policy *policy, const struct student_facts *student,
                            const struct attempt_facts *attempt)
{
    struct lateness lateness = {.due_at =
                                    student->has_extension ? student->due_at : policy->due_at};
    if (!policy->has_deadline || !attempt->has_time) {
        lateness.on_time = !attempt->marked_late || student->has_extension;
        return lateness;
    }
    lateness.days = moment_days_after(attempt->submitted_at - policy->grace_minutes * 60,
                                      lateness.due_at, policy->zone);
    lateness.too_late = lateness.days > policy->max_late_days;
    if (!lateness.too_late)
        lateness.free_days =
            lateness.days < student->free_late_days ? lateness.days : student->free_late_days;
    lateness.on_time = lateness.days == lateness.free_days;
    return lateness;
}

struct evidence_facts lateness_evidence(struct arena *arena, const struct policy *policy,
                                        const struct attempt_facts *attempt,
                                        const struct lateness *lateness)
{
    if (!lateness->days)
        return (struct evidence_facts){"", RULE_MARKED_LATE,
                                       "the platform marked it late, without saying by how much",
                                       lateness->on_time ? SEVERITY_NONE : SEVERITY_DEDUCTION};
    SCOPED_FREE char *submitted = moment_text(attempt->submitted_at, policy->zone);
    SCOPED_FREE char *due = moment_text(lateness->due_at, policy->zone);
    const char *remark = lateness->too_late ? ", which is too late to count" : "";
    if (lateness->free_days)
        remark =
            arena_printf(arena, ", %d of them free from the term's budget", lateness->free_days);
    const char *detail =
        arena_printf(arena, "%d day%s late%s: due %s, handed in %s", lateness->days,
                     text_plural(lateness->days), remark, due, submitted);
    return (struct evidence_facts){"", RULE_LATE, detail, SEVERITY_DEDUCTION};
}

struct amount lateness_cost(const struct policy *policy, const struct lateness *lateness)
{
    if (lateness->too_late)
        return (struct amount){100, UNIT_PERCENT};
    int days = lateness->days - lateness->free_days;
    return (struct amount){policy->late_day.value * days, policy->late_day.unit};
}
