#include "gradebook/gradebook.h"

#include <stdio.h>
#include <strings.h>

#include "base/files.h"
#include "gradebook/copies.h"
#include "gradebook/late_budget.h"
#include "gradebook/save.h"
#include "gradebook/versions.h"
#include "score/score.h"

int gradebook_check_policy(const struct assignment *assignment, struct error *err)
{
    SCOPED_POLICY struct policy policy = {0};
    return policy_read(&policy, &assignment->config, err);
}

static bool was_raised(const struct records *records, const char *rule)
{
    for (size_t i = 0; i < records->decision_count; i++) {
        const struct decision *decision = &records->decisions[i].decision;
        if (decision->action == DECISION_RAISE && strcasecmp(decision->subject, rule) == 0)
            return true;
    }
    return false;
}

static void warn_of_unknown_rules(struct scored_class *class, const char *path)
{
    for (size_t i = 0; i < class->policy.deduction_count; i++) {
        const struct deduction *deduction = &class->policy.deductions[i];
        if (!policy_knows_rule(deduction->rule) && !was_raised(&class->records, deduction->rule))
            people_note(&class->people, NOTE_WARNING, "",
                        "%s:%d: [deductions] prices '%s', which is no rule of cugrade's and which "
                        "staff have not raised",
                        path, deduction->line, deduction->rule);
    }
}

/* Outside the course's folder, an assignment's name finds the one that comes with cugrade. That
 * must not take the place of the course's own, whose cases and policy the class was graded by. */
static int check_course(const struct gradebook *gradebook, struct error *err)
{
    const struct course *course = gradebook->course;
    const char *name = gradebook->assignment->name;
    SCOPED_FREE char *own = xasprintf("%s/cases/%s", course->root, name);
    if (folder_exists(own)) {
        store_exec(gradebook->results->store, "set_setting", BIND("key", "course"),
                   BIND("value", course->root));
        return 0;
    }
    SCOPED_FREE char *earlier = results_setting(gradebook->results, "course");
    if (!*earlier || text_equal(earlier, course->share))
        return 0;
    return error_set(err,
                     "these results go by the %s of the course in '%s', and '%s' has no cases/%s; "
                     "run this in the course's folder, or name it with --course",
                     name, earlier, course->root, name);
}

/* Within a transaction, so that all facts are of one moment. */
static int score(const struct gradebook *gradebook, struct scored_class *class, struct error *err)
{
    struct store *store = gradebook->results->store;
    if (check_course(gradebook, err) ||
        policy_read(&class->policy, &gradebook->assignment->config, err))
        return -1;
    versions_record(store, gradebook->assignment);
    class->facts.assignment.policy = &class->policy;
    records_read(store, &class->arena, &class->records);
    records_read_runs(store, &class->arena, &class->records, &class->facts.assignment);
    if (store_check(store, err))
        return -1;
    people_enrol(&class->people, &class->arena, &class->records);
    people_find_owners(&class->people);
    class->entrants = entrants_form(&class->people, &class->facts);
    warn_of_unknown_rules(class, gradebook->assignment->config.path);
    if (late_budget_apply(gradebook, &class->people, err))
        return -1;
    copies_read(store, class);
    score_class(&class->arena, &class->facts, &class->grades);
    return 0;
}

/* Scoring says which attempts to compare. The pairs cost no point, so they cannot change that. */
static int compare(const struct gradebook *gradebook, struct scored_class *class, struct error *err)
{
    int replaced = copies_update(gradebook, class, err);
    if (replaced <= 0)
        return replaced;
    copies_read(gradebook->results->store, class);
    score_class(&class->arena, &class->facts, &class->grades);
    return 0;
}

int gradebook_score(const struct gradebook *gradebook, struct scored_class *class,
                    struct error *err)
{
    struct store *store = gradebook->results->store;
    store_begin(store);
    int status = score(gradebook, class, err);
    store_rollback(store);
    return status;
}

void scored_class_free(struct scored_class *class)
{
    policy_free(&class->policy);
    arena_free(&class->arena);
    *class = (struct scored_class){0};
}

int gradebook_update(const struct gradebook *gradebook, struct error *err)
{
    struct store *store = gradebook->results->store;
    SCOPED_SCORED_CLASS struct scored_class class = {0};
    store_begin(store);
    int status = score(gradebook, &class, err) ? -1 : compare(gradebook, &class, err);
    if (!status) {
        save_class(store, &class);
        save_for_staff(gradebook, &class);
        store_exec(store, "note_uploads_scored");
    }
    return store_finish(store, status, err);
}

int gradebook_update_afresh(const struct gradebook *gradebook, struct error *err)
{
    SCOPED(assignment_free) struct assignment assignment = {0};
    if (assignment_load(&assignment, gradebook->course, gradebook->assignment->name, true, err))
        return -1;
    return gradebook_update(&(struct gradebook){gradebook->results, gradebook->course, &assignment},
                            err);
}

void gradebook_note_grading(const struct gradebook *gradebook, const struct testbed *testbed)
{
    store_exec(gradebook->results->store, "note_grading", BIND_TESTBED(testbed),
               BIND("cases_version", gradebook->assignment->version));
}

void gradebook_end_grading(const struct gradebook *gradebook)
{
    store_exec(gradebook->results->store, "close_runs");
}

int gradebook_print_warnings(struct store *store, struct error *err)
{
    SCOPED_QUERY struct query *warning = store_query(store, "list_warnings");
    while (query_next(warning))
        printf("Warning: %s.\n", query_text(warning, "text"));
    return store_check(store, err);
}
