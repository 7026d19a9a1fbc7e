#include "score/runs.h"

static bool came_after_release(const struct assignment_facts *assignment,
                               const struct run_facts *run)
{
    const struct release_facts *release = &assignment->release;
    return release->id &&
           (run->id > release->last_run_id || run->accepted_by > release->last_decision_id);
}

enum run_state run_state(const struct assignment_facts *assignment, const struct run_list *runs,
                         size_t index)
{
    const struct run_facts *run = runs->items[index];
    if (index == 0 || run->accepted_by)
        return RUN_VALID;
    if (run->is_discarded)
        return RUN_DISCARDED;
    if (!run->is_regrade && !came_after_release(assignment, run))
        return RUN_VALID;
    return run->cases == assignment->cases ? RUN_WAITING : RUN_LAPSED;
}

const char *run_state_name(enum run_state state)
{
    static const char *const names[] = {"valid", "proposed", "lapsed", "discarded"};
    return names[state];
}

bool run_awaits_ranking(const struct assignment_facts *assignment, const struct run_facts *run)
{
    return run->is_open && !run->accepted_by && came_after_release(assignment, run);
}

/* To accept a regrade is to set aside what the same cases gave before, on whatever testbed. */
static bool is_superseded(const struct run_list *runs, size_t index)
{
    const struct run_facts *run = runs->items[index];
    while (++index < runs->count) {
        const struct run_facts *later = runs->items[index];
        if (later->accepted_by && later->cases == run->cases &&
            run_is_emulated(later) == run_is_emulated(run))
            return true;
    }
    return false;
}

static bool replaces(const struct assignment_facts *assignment, const struct run_facts *newer,
                     const struct run_facts *older)
{
    if (run_is_emulated(newer) != run_is_emulated(older))
        return run_is_emulated(older);
    if (came_after_release(assignment, newer) || came_after_release(assignment, older))
        return came_after_release(assignment, newer);
    /* Going back to earlier cases, or to an earlier machine, brings their runs back. */
    const struct case_set *wanted =
        assignment->release.id ? assignment->release.cases : assignment->cases;
    if ((newer->cases == wanted) != (older->cases == wanted))
        return newer->cases == wanted;
    return newer->last_grading >= older->last_grading;
}

const struct run_facts *runs_choose(const struct assignment_facts *assignment,
                                    const struct run_list *runs)
{
    const struct run_facts *chosen = NULL;
    for (size_t i = 0; i < runs->count; i++)
        if (run_state(assignment, runs, i) == RUN_VALID && !is_superseded(runs, i) &&
            (!chosen || replaces(assignment, runs->items[i], chosen)))
            chosen = runs->items[i];
    return chosen;
}

const struct case_set *run_scored_on(const struct assignment_facts *assignment,
                                     const struct run_facts *run)
{
    if (!assignment->release.id)
        return assignment->cases;
    return came_after_release(assignment, run) ? run->cases : assignment->release.cases;
}

bool run_leaves_out(const struct assignment_facts *assignment, const struct run_facts *run,
                    const struct case_facts *test)
{
    if (run_outcome(run, test) != CASE_UNCHECKED)
        return false;
    return (test->gpu_only && run_is_emulated(run)) ||
           (assignment->release.unchecked_left_out && !came_after_release(assignment, run));
}

bool runs_lack(const struct assignment_facts *assignment, const struct run_list *runs,
               const struct testbed *testbed)
{
    const struct run_facts *chosen = runs_choose(assignment, runs);
    if (chosen && testbed_is_emulator(testbed) && !run_is_emulated(chosen))
        return false;
    /* A discarded run is enough too, or every grading would propose it again. */
    for (size_t i = 0; chosen && i < runs->count; i++) {
        const struct run_facts *run = runs->items[i];
        bool is_later_proposal =
            run->id > chosen->id && run_state(assignment, runs, i) != RUN_VALID;
        if ((run == chosen || is_later_proposal) && run->cases == assignment->cases &&
            testbed_equal(&run->testbed, testbed))
            return false;
    }
    return true;
}

/* The last one before the run, so that timing the staff solution again changes no grade. */
const struct time_facts *run_staff_time(const struct assignment_facts *assignment,
                                        const struct run_facts *run, const struct time_facts *time)
{
    const struct time_facts *found = NULL;
    for (size_t i = 0; i < assignment->staff_runs.count; i++) {
        const struct run_facts *staff = assignment->staff_runs.items[i];
        const struct time_facts *staff_time = run_time(staff, time->test);
        if (staff_time && (!found || staff->id < run->id) &&
            testbed_equal(&staff->testbed, &run->testbed) &&
            text_equal(staff_time->test->version, time->test->version))
            found = staff_time;
    }
    return found;
}
