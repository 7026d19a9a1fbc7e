#include "course/cases.h"

#include <fnmatch.h>
#include <string.h>

#include "base/list.h"
#include "base/text.h"
#include "course/crossing.h"
#include "course/shape.h"
#include "declared/declared.h"

static const struct field case_fields[] = {
    FIELD_BOOL(struct testcase, timed, "no"),
    FIELD_BOOL(struct testcase, ranked, "yes"),
    FIELD_BOOL(struct testcase, gpu_only, "no"),
    FIELD_BOOL(struct testcase, audit, "no"),
    FIELD_BOOL(struct testcase, trivial, "no"),
    FIELD_REAL(struct testcase, weight, "1", 0, 1e6),
    {0},
};

static struct exercise *owner_of(struct assignment *assignment, const char *section_name)
{
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        SCOPED_FREE char *prefix = xasprintf("%s/", assignment->exercises[i].name);
        if (text_starts(section_name, prefix) && !text_equal(section_name, prefix))
            return &assignment->exercises[i];
    }
    return NULL;
}

static int read_case(struct testcase *test, const struct section *section, struct error *err)
{
    if (shape_read(test, section, case_fields, err) ||
        section_bind(section, case_fields, test, test->exercise->problem->fields, err))
        return -1;
    /* A public case's inputs are known beforehand, so its answers could be too. */
    test->ranked &= test->timed && test->hidden;
    if (!section_setting(section, "gpu_only"))
        test->gpu_only = test->timed;
    if (test->ranked && test->exercise->declared && !declared_is_fresh(test->shape))
        return section_error(section, section->line, err,
                             "[%s] has the same input in every call, so a remembered answer would "
                             "win; draw one of its inputs at random, or say ranked = no",
                             section->name);
    return 0;
}

static int add_case(struct assignment *assignment, struct exercise *exercise,
                    const struct section *section, bool hidden, struct error *err)
{
    const char *name = section->name + strlen(exercise->name) + 1;
    if (assignment_case(assignment, exercise->name, name))
        return section_error(section, section->line, err, "[%s] is a public case too",
                             section->name);
    struct testcase *test = ARRAY_ADD(exercise->cases, exercise->case_count);
    *test = (struct testcase){.exercise = exercise, .name = name, .hidden = hidden};
    return read_case(test, section, err);
}

int cases_add(struct assignment *assignment, const struct config *file, bool hidden,
              struct error *err)
{
    struct config *crossed = &assignment->crossed_cases[hidden];
    crossed->path = xstrdup(file->path);
    for (size_t i = 0; i < file->count; i++) {
        const struct section *section = &file->sections[i];
        struct exercise *exercise = owner_of(assignment, section->name);
        if (!exercise)
            return section_error(section, section->line, err,
                                 "[%s] must be [PROBLEM/NAME], with a problem of assignment.ini",
                                 section->name);
        size_t next = crossed->count;
        if (crossing_expand(section, exercise, hidden, crossed, err))
            return -1;
        while (next < crossed->count)
            if (add_case(assignment, exercise, &crossed->sections[next++], hidden, err))
                return -1;
    }
    return 0;
}

int cases_draw(const struct assignment *assignment,
               uint64_t (*derive)(const void *secret, const char *label), const void *secret,
               struct error *err)
{
    for (size_t i = 0; i < assignment->exercise_count; i++)
        for (size_t j = 0; j < assignment->exercises[i].case_count; j++) {
            struct testcase *test = &assignment->exercises[i].cases[j];
            SCOPED_FREE char *label = xasprintf("%s/%s/shape", test->exercise->name, test->name);
            if (shape_draw(test, derive(secret, label), err))
                return -1;
        }
    return 0;
}

int cases_select(struct assignment *assignment, const char *pattern, struct error *err)
{
    SCOPED_LIST struct list dropped = {0};
    bool any = false;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        struct exercise *exercise = &assignment->exercises[i];
        size_t kept = 0;
        for (size_t j = 0; j < exercise->case_count; j++) {
            struct testcase *test = &exercise->cases[j];
            SCOPED_FREE char *name = xasprintf("%s/%s", exercise->name, test->name);
            if (text_equal(pattern, name) || !fnmatch(pattern, name, 0)) {
                exercise->cases[kept++] = *test;
                continue;
            }
            list_add(&dropped, name);
            shape_free(test);
        }
        exercise->case_count = kept;
        any |= kept > 0;
    }
    if (any)
        return 0;
    return error_set(
        err, "no public case fits '%s'; give a name such as %s, or a pattern such as '%s/*'",
        pattern, dropped.count ? dropped.items[0] : "PROBLEM/NAME", assignment->exercises[0].name);
}

bool testcase_is_twin(const struct testcase *a, const struct testcase *b)
{
    /* Two ranges that read the same are drawn apart. */
    return a != b && a->exercise == b->exercise && !a->range_count &&
           text_equal(a->shape_text, b->shape_text);
}

size_t testcase_input_bytes(const struct testcase *test)
{
    size_t bytes = 0;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        bytes += test->plan.input_bytes[i];
    return bytes;
}
