#include "score/score.h"

#include <stdio.h>

#include "score/scorer.h"

int score_check_policy(const struct assignment *assignment, struct error *err)
{
    SCOPED_POLICY struct policy policy = {0};
    return policy_read(&policy, &assignment->config, err);
}

static void store_assignment(struct store *store, const struct assignment *assignment)
{
    store_exec(store, "set_setting", BIND("key", "title"), BIND("value", assignment->title));
    store_exec(store, "set_setting", BIND("key", "timing"), BIND("value", assignment->timing));
    store_exec(store, "set_setting", BIND("key", "cases_version"),
               BIND("value", assignment->version));
    int position = 0;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        const struct exercise *exercise = &assignment->exercises[i];
        store_exec_positional(store, "score_add_problem", "tidd", exercise->name, (int)i,
                              exercise->points, exercise->bonus);
        for (size_t j = 0; j < exercise->case_count; j++) {
            const struct testcase *test = &exercise->cases[j];
            store_exec_positional(store, "score_add_case", "ttiiiiidt", exercise->name, test->name,
                                  position++, test->hidden, test->timed, test->ranked,
                                  test->trivial, test->weight, test->shape_text);
        }
    }
}

static void store_policy(struct store *store, const struct policy *policy, const char *path)
{
    store_exec_positional(store, "score_set_policy", "ttill", policy_attempt_word(policy),
                          policy->zone, policy->has_deadline, policy->due_at,
                          policy->grace_minutes * 60);
    for (size_t i = 0; i < policy->extension_count; i++)
        store_exec_positional(store, "score_add_extension", "tl", policy->extensions[i].student_id,
                              policy->extensions[i].due_at);
    for (size_t i = 0; i < policy->deduction_count; i++)
        if (!policy_knows_rule(policy->deductions[i].rule))
            store_exec_positional(store, "score_add_own_rule", "tti", policy->deductions[i].rule,
                                  path, policy->deductions[i].line);
}

int score_update(struct results *results, const struct assignment *assignment, struct error *err)
{
    SCOPED_POLICY struct policy policy = {0};
    if (policy_read(&policy, &assignment->config, err))
        return -1;
    const struct scorer scorer = {results->store, assignment, &policy};
    store_begin(scorer.store);
    store_exec(scorer.store, "score_clear");
    store_assignment(scorer.store, assignment);
    store_policy(scorer.store, &policy, assignment->config.path);
    store_exec(scorer.store, "score_add_entries");
    scorer_find(&scorer);
    scorer_weigh(&scorer);
    scorer_rank(&scorer);
    scorer_total(&scorer);
    return store_commit(scorer.store, err);
}

int score_print_warnings(struct results *results, struct error *err)
{
    SCOPED_QUERY struct query *warning = store_query(results->store, "score_warnings");
    while (query_next(warning))
        printf("Warning: %s.\n", query_text(warning, "text"));
    return store_check(results->store, err);
}
