#include "dispatch/planner.h"

#include "score/runs.h"
#include "score/standings.h"

/* Under the curve `speed`, the most that noise decides of a case's bonus. */
static const double SPEED_SHARE_AT_STAKE = 0.2;

static struct task *add_task(struct tasks *tasks, const struct entrant_facts *entrant,
                             const struct attempt_facts *attempt, const char *token)
{
    const struct student_facts *first = entrant->students[0];
    SCOPED_FREE char *label =
        *entrant->team ? xstrdup(entrant->team) : xasprintf("%s %s", first->id, first->name);
    struct task *task = tasks_add(tasks, token, label, attempt->file_name, attempt->sha256);
    task->submission_id = attempt->submission_id;
    task->student_id = xstrdup(attempt->sender_id);
    return task;
}

static bool is_named(const struct entrant_facts *entrant, const struct list *student_ids)
{
    for (size_t i = 0; i < entrant->student_count; i++)
        if (list_has(student_ids, entrant->students[i]->id))
            return true;
    return !student_ids->count;
}

static void plan_entrant(const struct planner *planner, const struct assignment_facts *assignment,
                         const struct grade *grade, struct tasks *tasks)
{
    SCOPED_LIST struct list planned = {0};
    for (size_t i = 0; i < grade->facts->attempt_count; i++) {
        const struct attempt_facts *attempt = grade->attempts[i].facts;
        if (!grade->attempts[i].is_wanted || !*attempt->sha256 ||
            (!planner->regraded && !runs_lack(assignment, &attempt->runs, &planner->testbed)))
            continue;
        /* Attempts that share their runs need only one. */
        if (list_has(&planned, attempt->run_key))
            continue;
        list_add(&planned, attempt->run_key);
        struct task *task = add_task(tasks, grade->facts, attempt, NULL);
        task->proposed = planner->regraded && attempt->runs.count;
        task->rounds = planner->rounds;
    }
}

int planner_judging(const struct planner *planner, struct tasks *tasks, struct error *err)
{
    SCOPED_SCORED_CLASS struct scored_class class = {0};
    if (gradebook_score(&planner->gradebook, &class, err))
        return -1;
    for (size_t i = 0; i < class.facts.entrant_count; i++)
        if (!planner->regraded || is_named(&class.facts.entrants[i], planner->regraded))
            plan_entrant(planner, &class.facts.assignment, &class.grades.entrants[i], tasks);
    return 0;
}

int planner_replay(const struct gradebook *gradebook, const char *student_id, struct tasks *tasks,
                   struct error *err)
{
    SCOPED_SCORED_CLASS struct scored_class class = {0};
    if (gradebook_score(gradebook, &class, err))
        return -1;
    const struct student *student = people_named(&class.people, student_id);
    const struct grade *grade =
        student ? &class.grades.entrants[student->entrant - class.entrants] : NULL;
    if (!grade || !grade_run(grade))
        return error_set(err, "%s has no judged submission", student_id);
    add_task(tasks, grade->facts, grade->counting->facts, NULL);
    return 0;
}

/* A run that counts, or that would if it were accepted. */
struct candidate {
    int64_t run_id;
    const struct run_facts *run;
    const struct entrant_facts *entrant;
    const struct attempt_facts *attempt;
    bool is_waiting;
    size_t task; /* 1 + the index of its task; 0 if it has none */
};

struct timing_plan {
    const struct planner *planner;
    struct scored_class class;
    struct candidate *candidates;
    size_t count;
    struct tasks *tasks;
};

static void add_candidate(struct timing_plan *plan, const struct grade *grade,
                          const struct attempt_grade *attempt, const struct run_facts *run)
{
    *ARENA_ADD(&plan->class.arena, plan->candidates, plan->count) = (struct candidate){
        run->id, run, grade->facts, attempt->facts, .is_waiting = run != attempt->run};
}

static void find_candidates(struct timing_plan *plan, const struct grade *grade)
{
    if (grade_run(grade))
        add_candidate(plan, grade, grade->counting, grade_run(grade));
    for (size_t i = 0; i < grade->facts->attempt_count; i++) {
        const struct run_list *runs = &grade->attempts[i].facts->runs;
        if (grade->attempts[i].is_wanted && runs->count &&
            run_state(&plan->class.facts.assignment, runs, runs->count - 1) == RUN_WAITING)
            add_candidate(plan, grade, &grade->attempts[i], runs->items[runs->count - 1]);
    }
}

/* One case's candidates that passed it and can be timed here. */
struct field_entry {
    struct candidate *candidate;
    const struct time_facts *time; /* NULL if it has none yet */
    const char *token;
    int next_round;
};

/* More rounds may change a time, so no rank that is held and no grade that is being regraded gets
 * any. */
static bool may_time_further(const struct timing_plan *plan, const struct field_entry *entry)
{
    const struct release_facts *release = &plan->class.facts.assignment.release;
    const struct candidate *candidate = entry->candidate;
    if (candidate->is_waiting || plan->planner->regraded)
        return candidate->is_waiting;
    if (!release->id || !entry->time)
        return true;
    /* Under the curve `speed` a released bonus rests on the time, even without a rank. */
    bool is_released = plan->class.facts.assignment.policy->curve == CURVE_SPEED &&
                       candidate->run_id <= release->last_run_id && entry->time->timing.rounds;
    return !entry->time->held.id && !is_released;
}

static int rounds_by_rank(const struct policy *policy, double bonus, const struct timing *field,
                          size_t count, size_t index)
{
    struct neighbours others = timing_neighbours(field, count, index);
    int best = others.faster + 1, worst = best + others.close;
    double share = points_bonus_share(policy, best, (int)count) -
                   points_bonus_share(policy, worst, (int)count);
    return others.close ? timing_rounds_wanted(&field[index], bonus * share) : 0;
}

/* Under this curve no classmate may have a say, not even in how often a call is timed. */
static int rounds_by_speed(const struct assignment_facts *assignment, double bonus,
                           const struct field_entry *entry)
{
    const struct time_facts *staff = run_staff_time(assignment, entry->candidate->run, entry->time);
    const struct timing *own = &entry->time->timing;
    return staff && timing_neighbours((struct timing[]){*own, staff->timing}, 2, 0).close
               ? timing_rounds_wanted(own, bonus * SPEED_SHARE_AT_STAKE)
               : 0;
}

static int rounds_wanted(const struct timing_plan *plan, const struct field_entry *entry,
                         double bonus, const struct timing *field, size_t count, size_t index)
{
    const struct assignment_facts *assignment = &plan->class.facts.assignment;
    const struct timing *own = &field[index];
    if (!own->rounds)
        return plan->planner->rounds;
    int rounds = assignment->policy->curve == CURVE_SPEED
                     ? rounds_by_speed(assignment, bonus, entry)
                     : rounds_by_rank(assignment->policy, bonus, field, count, index);
    int fewest = plan->planner->rounds;
    return rounds || timing_will_do(own, fewest) ? rounds : fewest - own->rounds;
}

static void want_more(struct timing_plan *plan, const struct field_entry *entry,
                      const struct case_facts *test, int rounds)
{
    struct candidate *candidate = entry->candidate;
    if (!candidate->task) {
        add_task(plan->tasks, candidate->entrant, candidate->attempt, entry->token);
        candidate->task = plan->tasks->count;
    }
    struct task *task = &plan->tasks->items[candidate->task - 1];
    task->first_round = entry->next_round;
    task->rounds = rounds > task->rounds ? rounds : task->rounds;
    list_addf(&task->cases, "%s/%s", test->problem, test->name);
}

static size_t read_field(struct timing_plan *plan, const struct case_facts *test,
                         struct field_entry *entries)
{
    const struct gradebook *gradebook = &plan->planner->gradebook;
    size_t count = 0;
    SCOPED_QUERY struct query *row = store_query(
        gradebook->results->store, "runs_to_time", BIND_TESTBED(&plan->planner->testbed),
        BIND("cases_version", gradebook->assignment->version), BIND("problem", test->problem),
        BIND("case_name", test->name));
    while (query_next(row)) {
        int64_t id = query_int(row, "id");
        struct candidate *candidate =
            bsearch(&id, plan->candidates, plan->count, sizeof *candidate, records_compare_id);
        if (candidate)
            entries[count++] = (struct field_entry){candidate, run_time(candidate->run, test),
                                                    records_text(&plan->class.arena, row, "token"),
                                                    (int)query_int(row, "next_round")};
    }
    return count;
}

static void settle_case(struct timing_plan *plan, const struct case_facts *test)
{
    SCOPED_FREE struct field_entry *entries = xcalloc(plan->count, sizeof *entries);
    SCOPED_FREE struct timing *field = xcalloc(plan->count, sizeof *field);
    size_t count = read_field(plan, test, entries);
    const struct assignment_facts *assignment = &plan->class.facts.assignment;
    double bonus = 0;
    for (size_t i = 0; i < assignment->problem_count; i++)
        if (text_equal(assignment->problems[i].name, test->problem))
            bonus = standings_case_bonus(assignment->cases, &assignment->problems[i], test);
    for (size_t i = 0; i < count; i++)
        field[i] = entries[i].time ? entries[i].time->timing : (struct timing){0};
    for (size_t i = 0; i < count; i++) {
        int rounds = may_time_further(plan, &entries[i])
                         ? rounds_wanted(plan, &entries[i], bonus, field, count, i)
                         : 0;
        if (rounds > 0)
            want_more(plan, &entries[i], test, rounds);
    }
}

int planner_timing(const struct planner *planner, struct tasks *tasks, struct error *err)
{
    if (testbed_is_emulator(&planner->testbed) || !planner->rounds)
        return 0;
    struct timing_plan plan = {planner, .tasks = tasks};
    int status = gradebook_score(&planner->gradebook, &plan.class, err);
    for (size_t i = 0; !status && i < plan.class.facts.entrant_count; i++)
        find_candidates(&plan, &plan.class.grades.entrants[i]);
    if (plan.count)
        qsort(plan.candidates, plan.count, sizeof *plan.candidates, records_compare_id);
    const struct case_set *cases = plan.class.facts.assignment.cases;
    for (size_t i = 0; plan.count && i < cases->count; i++)
        if (cases->cases[i].ranked)
            settle_case(&plan, &cases->cases[i]);
    scored_class_free(&plan.class);
    return status ? -1 : store_check(planner->gradebook.results->store, err);
}
