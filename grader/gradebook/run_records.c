/* records_read_runs: the versions of the cases, the runs, and what a release holds. */
#include "gradebook/records.h"

#include "base/map.h"

struct reader {
    struct store *store;
    struct arena *arena;
    struct map case_sets; /* by version */
    struct run_facts *runs;
    size_t run_count;
};

static const struct case_set *case_set_of(struct reader *reader, const char *version)
{
    struct arena *arena = reader->arena;
    struct case_set *set = map_get(&reader->case_sets, version);
    if (set)
        return set;
    set = ARENA_NEW(arena, struct case_set, 1);
    set->version = arena_text(arena, version);
    map_set(&reader->case_sets, version, set);
    SCOPED_QUERY struct query *row =
        store_query(reader->store, "read_cases", BIND("cases_version", version));
    while (query_next(row))
        *ARENA_ADD(arena, set->cases, set->count) = (struct case_facts){
            .problem = records_text(arena, row, "problem"),
            .name = records_text(arena, row, "name"),
            .version = records_text(arena, row, "version"),
            .weight = query_real(row, "weight"),
            .ranked = query_int(row, "ranked"),
            .trivial = query_int(row, "trivial"),
            .gpu_only = query_int(row, "gpu_only"),
        };
    return set;
}

static void read_assignment(struct reader *reader, struct assignment_facts *assignment)
{
    SCOPED_QUERY struct query *problem = store_query(reader->store, "read_problems");
    while (query_next(problem))
        *ARENA_ADD(reader->arena, assignment->problems, assignment->problem_count) =
            (struct problem_facts){records_text(reader->arena, problem, "name"),
                                   query_real(problem, "points"), query_real(problem, "bonus")};
    SCOPED_QUERY struct query *today =
        store_query(reader->store, "get_setting", BIND("key", "cases_version"));
    assignment->cases = case_set_of(reader, query_next(today) ? query_text(today, "value") : "");
    SCOPED_QUERY struct query *release = store_query(reader->store, "read_release");
    if (query_next(release))
        assignment->release = (struct release_facts){
            .id = query_int(release, "decision_id"),
            .last_run_id = query_int(release, "last_run_id"),
            .last_decision_id = query_int(release, "last_decision_id"),
            .cases = case_set_of(reader, query_text(release, "cases_version")),
            .unchecked_left_out = query_int(release, "unchecked_left_out"),
        };
}

static void read_run(struct reader *reader, struct query *row)
{
    struct arena *arena = reader->arena;
    const struct case_set *cases = case_set_of(reader, query_text(row, "cases_version"));
    *ARENA_ADD(arena, reader->runs, reader->run_count) = (struct run_facts){
        .id = query_int(row, "id"),
        .submission_id = query_int(row, "submission_id"),
        .status = records_text(arena, row, "status"),
        .detail = records_text(arena, row, "detail"),
        .source_digest = records_text(arena, row, "source_digest"),
        .judged_for = records_text(arena, row, "judged_for"),
        .testbed = {records_text(arena, row, "gpu"), records_text(arena, row, "toolkit"),
                    records_text(arena, row, "flags")},
        .last_grading = query_int(row, "last_grading"),
        .is_open = query_int(row, "is_open"),
        .is_regrade = query_int(row, "is_regrade"),
        .is_discarded = query_int(row, "is_discarded"),
        .accepted_by = query_int(row, "accepted_by"),
        .cases = cases,
        .outcomes = arena_alloc(arena, cases->count),
        .untimeable = ARENA_NEW(arena, bool, cases->count),
    };
}

static const struct case_facts *case_of(const struct run_facts *run, struct query *row)
{
    return case_set_find(run->cases, query_text(row, "problem"), query_text(row, "case_name"));
}

static void add_outcome(struct arena *arena, struct run_facts *run, struct query *row)
{
    (void)arena;
    const struct case_facts *test = case_of(run, row);
    if (test)
        run->outcomes[test - run->cases->cases] =
            query_int(row, "unchecked") ? CASE_UNCHECKED : CASE_FAILED;
}

static void add_untimeable(struct arena *arena, struct run_facts *run, struct query *row)
{
    (void)arena;
    const struct case_facts *test = case_of(run, row);
    if (test)
        run->untimeable[test - run->cases->cases] = true;
}

static void add_time(struct arena *arena, struct run_facts *run, struct query *row)
{
    const struct case_facts *test = case_of(run, row);
    if (test && run_outcome(run, test) == CASE_PASSED)
        *ARENA_ADD(arena, run->times, run->time_count) = (struct time_facts){
            .test = test,
            .timing = {query_real(row, "median_ms"), query_real(row, "low_ms"),
                       query_real(row, "high_ms"), (int)query_int(row, "rounds"),
                       query_real(row, "second_slowest_ms")}};
}

static void add_evidence(struct arena *arena, struct run_facts *run, struct query *row)
{
    *ARENA_ADD(arena, run->evidence, run->evidence_count) = (struct evidence_facts){
        records_text(arena, row, "problem"), records_text(arena, row, "rule"),
        records_text(arena, row, "detail"), severity_named(query_text(row, "severity"))};
}

static void add_held_rank(struct arena *arena, struct run_facts *run, struct query *row)
{
    (void)arena;
    const struct case_facts *test = case_of(run, row);
    for (size_t i = 0; i < run->time_count; i++)
        if (run->times[i].test == test)
            run->times[i].held =
                (struct held_rank){query_int(row, "id"), (int)query_int(row, "rank"),
                                   (int)query_int(row, "field"), query_int(row, "is_later")};
}

static void add_held_place(struct arena *arena, struct run_facts *run, struct query *row)
{
    *ARENA_ADD(arena, run->places, run->place_count) =
        (struct held_place){query_real(row, "total"), (int)query_int(row, "rank")};
}

/* Each query has the column run_id, and may rest on those before it. */
static const struct {
    const char *query;
    void (*add)(struct arena *arena, struct run_facts *run, struct query *row);
} DETAILS[] = {
    {"read_unpassed", add_outcome},     {"read_untimeable", add_untimeable},
    {"read_timings", add_time},         {"read_evidence", add_evidence},
    {"read_held_ranks", add_held_rank}, {"read_held_places", add_held_place},
};

static void read_details(const struct reader *reader)
{
    for (size_t i = 0; reader->run_count && i < COUNT(DETAILS); i++) {
        SCOPED_QUERY struct query *row = store_query(reader->store, DETAILS[i].query);
        while (query_next(row)) {
            int64_t id = query_int(row, "run_id");
            struct run_facts *run = bsearch(&id, reader->runs, reader->run_count,
                                            sizeof *reader->runs, records_compare_id);
            if (run)
                DETAILS[i].add(reader->arena, run, row);
        }
    }
}

void records_read_runs(struct store *store, struct arena *arena, struct records *records,
                       struct assignment_facts *assignment)
{
    struct reader reader = {store, arena, .case_sets.arena = arena};
    read_assignment(&reader, assignment);
    SCOPED_QUERY struct query *row = store_query(store, "read_runs");
    while (query_next(row))
        read_run(&reader, row);
    read_details(&reader);
    for (size_t i = 0; i < reader.run_count; i++) {
        const struct run_facts *run = &reader.runs[i];
        struct upload_record *upload = records_upload(records, run->submission_id);
        struct run_list *runs = upload ? &upload->runs : &assignment->staff_runs;
        if (upload || !run->submission_id)
            *ARENA_ADD(arena, runs->items, runs->count) = run;
    }
}
