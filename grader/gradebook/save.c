#include "gradebook/save.h"

#include "base/fingerprint.h"
#include "gradebook/pseudonym.h"
#include "score/runs.h"

/* What the tables hold of a student. */
struct saved {
    int64_t revision;
    int rank;
    bool stays;
};

static void read_saved(struct store *store, struct map *saved, struct list *ids)
{
    SCOPED_QUERY struct query *row = store_query(store, "read_revisions");
    while (query_next(row)) {
        struct saved *student = ARENA_NEW(saved->arena, struct saved, 1);
        *student = (struct saved){query_int(row, "revision"), .rank = (int)query_int(row, "rank")};
        map_set(saved, query_text(row, "student_id"), student);
        list_add(ids, query_text(row, "student_id"));
    }
}

static const char *draw_pseudonym(struct store *store, struct arena *arena,
                                  const struct student *student)
{
    const char *pseudonym;
    do
        pseudonym = arena_take(arena, pseudonym_draw());
    while (store_exec(store, "pseudonym_is_taken", BIND("pseudonym", pseudonym)));
    store_exec(store, "add_pseudonym", BIND("pseudonym", pseudonym),
               BIND("student_id", student->facts.id), BIND("platform", student->platform),
               BIND("platform_id", student->platform_id), BIND("on_roster", student->on_roster),
               BIND("own_upload_id", student->own_upload_id));
    return pseudonym;
}

/* A team goes by the oldest that any of its students has. */
static const char *pseudonym_of(struct store *store, struct arena *arena,
                                const struct students *members)
{
    const struct pseudonym_record *oldest = NULL;
    for (size_t i = 0; i < members->count; i++) {
        const struct pseudonym_record *own = members->items[i]->pseudonym;
        oldest = own && (!oldest || own < oldest) ? own : oldest;
    }
    return oldest ? oldest->pseudonym : draw_pseudonym(store, arena, members->items[0]);
}

static void save_student(struct store *store, struct student_rows rows, struct saved *saved)
{
    const char *id = rows.student->facts.id;
    rows.fingerprint = FINGERPRINT_START;
    student_rows_put(&rows);
    bool is_stale = !saved || saved->revision != (int64_t)rows.fingerprint;
    if (saved && is_stale)
        store_exec(store, "forget_student", BIND("student_id", id));
    if (is_stale) {
        rows.store = store;
        student_rows_put(&rows);
    }
    if (rows.own->rank != (is_stale ? 0 : saved->rank))
        store_exec(store, "save_rank", BIND("student_id", id), BIND("rank", rows.own->rank));
    if (saved)
        saved->stays = true;
}

static void hold_ranks(struct store *store, int64_t decision_id, const struct grade *grade)
{
    const struct run_facts *run = grade_run(grade);
    for (size_t i = 0; i < grade->rank_count; i++) {
        const struct case_rank *rank = &grade->ranks[i];
        if (rank->rank && !rank->time->held.id && !rank->is_unsettled)
            store_exec(store, "hold_rank", BIND("decision_id", decision_id),
                       BIND("run_id", run->id), BIND("problem", rank->test->problem),
                       BIND("case_name", rank->test->name), BIND("rank", rank->rank),
                       BIND("field", rank->field));
    }
    if (grade->rank && !grade->rank_is_held)
        store_exec(store, "hold_place", BIND("decision_id", decision_id), BIND("run_id", run->id),
                   BIND("total", grade->total), BIND("rank", grade->rank));
}

void save_class(struct store *store, struct scored_class *class)
{
    struct map saved = {.arena = &class->arena};
    SCOPED_LIST struct list saved_ids = {0};
    read_saved(store, &saved, &saved_ids);
    int64_t holding = store_exec(store, "holding_decision");
    for (size_t i = 0; i < class->facts.entrant_count; i++) {
        const struct students *members = &class->entrants[i].students;
        struct student_rows rows = {.class = class, .grade = &class->grades.entrants[i]};
        rows.pseudonym = pseudonym_of(store, &class->arena, members);
        for (size_t j = 0; j < members->count; j++) {
            rows.student = members->items[j];
            rows.own = &rows.grade->students[j];
            save_student(store, rows, map_get(&saved, rows.student->facts.id));
        }
        const struct run_facts *run = grade_run(rows.grade);
        if (holding && run && !run_awaits_ranking(&class->facts.assignment, run))
            hold_ranks(store, holding, rows.grade);
    }
    if (holding)
        store_exec(store, "note_class_held", BIND("decision_id", holding));
    for (size_t i = 0; i < saved_ids.count; i++)
        if (!((struct saved *)map_get(&saved, saved_ids.items[i]))->stays)
            store_exec(store, "forget_student", BIND("student_id", saved_ids.items[i]));

    store_exec(store, "save_class", BIND("ranking_gpu", class->grades.ranking_gpu),
               BIND("curve", policy_curve_name(&class->policy)),
               BIND("bonus_places", class->policy.bonus_places),
               BIND("board_url", class->policy.board_url));
    for (size_t i = 0; i < class->people.note_count; i++) {
        const struct note *note = &class->people.notes[i];
        store_exec(store, "save_note", BIND("kind", note->kind), BIND("subject", note->subject),
                   BIND("detail", note->detail));
    }
}
