#include "score/facts.h"

static const char *const SEVERITIES[] = {"", "deduction", "review", "violation"};

static bool is_named(const struct case_facts *test, const char *problem, const char *name)
{
    return text_equal(test->name, name) && text_equal(test->problem, problem);
}

const struct case_facts *case_set_find(const struct case_set *set, const char *problem,
                                       const char *name)
{
    for (size_t i = 0; i < set->count; i++)
        if (is_named(&set->cases[i], problem, name))
            return &set->cases[i];
    return NULL;
}

enum case_outcome run_outcome(const struct run_facts *run, const struct case_facts *test)
{
    const struct case_set *own = run->cases;
    /* Nearly always the case is one of the run's own, and needs no search. */
    if ((uintptr_t)test - (uintptr_t)own->cases >= own->count * sizeof *test)
        test = case_set_find(own, test->problem, test->name);
    return test ? run->outcomes[test - own->cases] : CASE_UNCHECKED;
}

const struct time_facts *run_time(const struct run_facts *run, const struct case_facts *test)
{
    for (size_t i = 0; i < run->time_count; i++)
        if (is_named(run->times[i].test, test->problem, test->name))
            return &run->times[i];
    return NULL;
}

bool run_awaits_time(const struct run_facts *run, const struct case_facts *test)
{
    if (run_time(run, test) || run_outcome(run, test) != CASE_PASSED)
        return false;
    return !run->untimeable[case_set_find(run->cases, test->problem, test->name) -
                            run->cases->cases];
}

bool run_is_emulated(const struct run_facts *run)
{
    return testbed_is_emulator(&run->testbed);
}

const char *ruling_name(const struct ruling_facts *ruling)
{
    static const char *const names[] = {"raised", "confirmed", "dismissed"};
    return names[ruling->action];
}

const char *severity_name(enum severity severity)
{
    return SEVERITIES[severity];
}

enum severity severity_named(const char *name)
{
    for (size_t i = 0; i < COUNT(SEVERITIES); i++)
        if (text_equal(SEVERITIES[i], name))
            return (enum severity)i;
    return SEVERITY_NONE;
}
