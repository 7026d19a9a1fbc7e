#include "scoreboard/failures.h"

#include <ctype.h>
#include <math.h>

#include "base/text.h"
#include "score/points.h"
#include "scoreboard/traits.h"

/* More than this is not left over by rounding. */
static const double ROUNDING_POINTS = 0.05;

struct group {
    char *verdict, *cause;
    size_t *slots, count;
    bool is_failure;
    double weight, lost;
};

struct groups {
    const struct case_list *cases;
    struct group *items;
    size_t count;
};

void case_list_load(struct store *store, struct case_list *cases)
{
    SCOPED_QUERY struct query *row = store_query(store, "failures_cases");
    while (query_next(row)) {
        struct listed_case *test = ARRAY_ADD(cases->items, cases->count);
        *test = (struct listed_case){
            xstrdup(query_text(row, "case_name")), .weight = query_real(row, "weight"),
            .hidden = query_int(row, "hidden"), .gpu_only = query_int(row, "gpu_only")};
        list_split(&test->shape, query_text(row, "shape"), " ");
    }
}

void case_list_free(struct case_list *cases)
{
    for (size_t i = 0; i < cases->count; i++) {
        free(cases->items[i].name);
        list_free(&cases->items[i].shape);
    }
    free(cases->items);
}

static void groups_free(struct groups *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        free(groups->items[i].verdict);
        free(groups->items[i].cause);
        free(groups->items[i].slots);
    }
    free(groups->items);
}

/* The message without its numbers, but for that of a line, as in kernels.cu:88. To free. */
static char *cause_of(const char *message)
{
    char *cause = xstrdup(message), *kept = cause;
    for (const char *c = message; *c;) {
        bool is_number = isdigit((unsigned char)*c) &&
                         (c == message || !(isalnum((unsigned char)c[-1]) || c[-1] == ':'));
        if (!is_number)
            *kept++ = *c++;
        while (is_number && isalnum((unsigned char)*c))
            c++;
    }
    *kept = '\0';
    return cause;
}

/* A NULL cause is a hidden case's. The public cases have all been added by then. */
static struct group *group_for(struct groups *groups, const char *verdict, const char *cause)
{
    struct group *last = NULL;
    size_t alike = 0;
    for (size_t i = 0; i < groups->count; i++) {
        struct group *group = &groups->items[i];
        if (!text_equal(group->verdict, verdict))
            continue;
        if (cause && group->cause ? text_equal(group->cause, cause) : !cause && !group->cause)
            return group;
        last = group;
        alike++;
    }
    if (!cause && alike == 1)
        return last;
    struct group *group = ARRAY_ADD(groups->items, groups->count);
    *group = (struct group){.verdict = xstrdup(verdict), .cause = cause ? xstrdup(cause) : NULL};
    return group;
}

static void gather(struct store *store, struct query *problem, struct groups *groups)
{
    bool is_emulated = query_int(problem, "emulated");
    SCOPED_QUERY struct query *row =
        store_query(store, "failures_troubles", BIND("student", query_int(problem, "student")),
                    BIND("run_id", query_int(problem, "run_id")),
                    BIND("first_slot", query_int(problem, "first_slot")),
                    BIND("last_slot", query_int(problem, "last_slot")));
    while (query_next(row)) {
        size_t slot = query_int(row, "slot");
        const struct listed_case *test = &groups->cases->items[slot - 1];
        const char *verdict = query_text(row, "verdict");
        SCOPED_FREE char *cause = test->hidden ? NULL : cause_of(query_text(row, "message"));
        struct group *group = group_for(groups, verdict, cause);
        *ARRAY_ADD(group->slots, group->count) = slot;
        group->is_failure = query_int(row, "is_failure");
        if (group->is_failure ||
            !(text_equal(verdict, "passed") || (test->gpu_only && is_emulated)))
            group->weight += test->weight;
    }
}

static int by_cost(const void *first, const void *second)
{
    const struct group *a = first, *b = second;
    if (a->is_failure != b->is_failure)
        return b->is_failure - a->is_failure;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return a->slots[0] < b->slots[0] ? -1 : 1;
}

/* The groups lose what scoring took, and no more. What their weights do not account for is from
 * rounding, or from trivial cases that earn nothing while all others fail. In a run of older cases
 * it may also be from one that is gone. */
static void share_out_loss(struct groups *groups, struct query *problem)
{
    double left = query_real(problem, "lost");
    for (size_t i = 0; i < groups->count; i++) {
        struct group *group = &groups->items[i];
        group->lost = fmin(points_round(group->weight * query_real(problem, "per_weight")), left);
        left = points_round(left - group->lost);
    }
    if (groups->items[0].lost > 0 && (left < ROUNDING_POINTS || !query_int(problem, "outdated")))
        groups->items[0].lost += left;
}

static bool is_troubled(const struct groups *groups, size_t slot)
{
    for (size_t i = 0; i < groups->count; i++)
        for (size_t j = 0; j < groups->items[i].count; j++)
            if (groups->items[i].slots[j] == slot)
                return !text_equal(groups->items[i].verdict, "passed");
    return false;
}

static void add_name(struct buffer *names, const struct listed_case *test)
{
    buffer_add_text(names, names->length ? ", " : "");
    buffer_add_text(names, test->name);
}

static void save_group(struct store *store, struct query *problem, const struct case_list *cases,
                       const struct group *group, const struct shapes *passed)
{
    SCOPED_BUFFER struct buffer slots = {0}, hidden_names = {0}, traits = {0};
    SCOPED_FREE const struct list **shapes = xcalloc(group->count, sizeof(struct list *));
    struct shapes failed = {shapes, 0};
    size_t example = 0;
    for (size_t i = 0; i < group->count; i++) {
        const struct listed_case *test = &cases->items[group->slots[i] - 1];
        if (test->hidden) {
            add_name(&hidden_names, test);
            continue;
        }
        buffer_printf(&slots, "%c%zu", failed.count ? ',' : '[', group->slots[i]);
        shapes[failed.count++] = &test->shape;
        if (!example || (cases->items[example - 1].gpu_only && !test->gpu_only))
            example = group->slots[i];
    }
    buffer_add_text(&slots, failed.count ? "]" : "[]");
    if (group->is_failure)
        traits_describe(&failed, passed, &traits);
    store_exec(store, "failures_add", BIND("problem", query_text(problem, "problem")),
               BIND("verdict", group->verdict), BIND("is_failure", group->is_failure),
               BIND("lost", group->lost), BIND("public_count", failed.count),
               BIND("hidden_count", group->count - failed.count), BIND("example", example),
               BIND("slots", buffer_text(&slots)), BIND("hidden_names", buffer_text(&hidden_names)),
               BIND("traits", buffer_text(&traits)));
}

static void group_problem(struct store *store, const struct case_list *cases, struct query *problem)
{
    SCOPED(groups_free) struct groups groups = {cases, NULL, 0};
    gather(store, problem, &groups);
    if (groups.count) {
        qsort(groups.items, groups.count, sizeof *groups.items, by_cost);
        share_out_loss(&groups, problem);
    }

    SCOPED_FREE const struct list **shapes = xcalloc(cases->count, sizeof(struct list *));
    struct shapes passed = {shapes, 0};
    size_t last_slot = query_int(problem, "last_slot");
    SCOPED_BUFFER struct buffer names = {0};
    for (size_t slot = query_int(problem, "first_slot"); slot <= last_slot; slot++) {
        const struct listed_case *test = &cases->items[slot - 1];
        if (is_troubled(&groups, slot))
            continue;
        add_name(&names, test);
        if (!test->hidden)
            shapes[passed.count++] = &test->shape;
    }
    store_exec(store, "failures_add_passed", BIND("problem", query_text(problem, "problem")),
               BIND("names", buffer_text(&names)));
    for (size_t i = 0; i < groups.count; i++)
        save_group(store, problem, cases, &groups.items[i], &passed);
}

void failures_group(struct store *store, const struct case_list *cases, size_t student)
{
    SCOPED_QUERY struct query *problem =
        store_query(store, "failures_problems", BIND("student", student));
    while (query_next(problem))
        group_problem(store, cases, problem);
}
