#include "gradebook/entrants.h"

#include <string.h>

#include "gradebook/carried_times.h"
#include "gradebook/doubts.h"
#include "gradebook/time_senders.h"

static struct student *leader_of(struct student *student)
{
    while (student->leader != student)
        student = student->leader = student->leader->leader;
    return student;
}

/* A member of a roster's team leads, so the leader knows the team. A file's name never joins two
 * of the roster's teams. */
static bool unite(struct student *a, struct student *b)
{
    a = leader_of(a);
    b = leader_of(b);
    if (*a->roster_team && *b->roster_team && !text_equal(a->roster_team, b->roster_team))
        return false;
    if (*b->roster_team)
        a->leader = b;
    else
        b->leader = a;
    return true;
}

static void unite_by_file(struct people *people, const char *origin, struct student *first,
                          struct student *other)
{
    bool is_news = people->has_teams && leader_of(first) != leader_of(other);
    if (!unite(first, other))
        people_note(people, "team", origin,
                    "names %s, whom the roster has in another team; it counts for %s's",
                    other->facts.id, first->facts.id);
    else if (is_news)
        people_note(people, "team", origin,
                    "makes one team of %s and %s, which the roster does not", first->facts.id,
                    other->facts.id);
}

static void unite_teams(struct people *people)
{
    for (size_t i = 0; i < people->students.count; i++) {
        struct student *student = people->students.items[i];
        if (*student->roster_team)
            unite(student, people_team(people, student->roster_team)->items[0]);
    }
    for (size_t i = 0; i < people->records->upload_count; i++) {
        const struct upload_record *upload = &people->records->uploads[i];
        const struct students *owners = &people->owners[i];
        for (size_t j = 1; !upload->withdrawal && j < owners->count; j++)
            unite_by_file(people, upload->upload.name.origin, owners->items[0], owners->items[j]);
    }
}

static int by_id(const void *a, const void *b)
{
    return strcmp((*(struct student *const *)a)->facts.id, (*(struct student *const *)b)->facts.id);
}

static struct entrant *group_students(struct people *people, struct class_facts *class)
{
    struct arena *arena = people->arena;
    struct students *students = &people->students;
    struct entrant *entrants = ARENA_NEW(arena, struct entrant, students->count);
    class->entrants = ARENA_NEW(arena, struct entrant_facts, students->count);
    if (students->count)
        qsort(students->items, students->count, sizeof(struct student *), by_id);
    for (size_t i = 0; i < students->count; i++) {
        struct student *student = students->items[i], *leader = leader_of(student);
        if (!leader->entrant) {
            leader->entrant = &entrants[class->entrant_count];
            leader->entrant->facts = &class->entrants[class->entrant_count++];
        }
        struct entrant *entrant = student->entrant = leader->entrant;
        *ARENA_ADD(arena, entrant->students.items, entrant->students.count) = student;
        *ARENA_ADD(arena, entrant->facts->students, entrant->facts->student_count) =
            &student->facts;
    }
    return entrants;
}

static const char *team_name(struct arena *arena, const struct students *members)
{
    const char *name = leader_of(members->items[0])->roster_team;
    if (*name || members->count == 1)
        return name;
    SCOPED_LIST struct list ids = {0};
    for (size_t i = 0; i < members->count; i++)
        list_add(&ids, members->items[i]->facts.id);
    return arena_take(arena, list_join(&ids, "+"));
}

/* NULL if there is no such upload, or it is void. */
static struct entrant *entrant_of_upload(const struct people *people, int64_t id)
{
    const struct upload_record *upload = records_upload(people->records, id);
    if (upload && upload->patch_of)
        upload = records_upload(people->records, upload->patch_of);
    const struct students *owners =
        upload ? &people->owners[upload - people->records->uploads] : NULL;
    return owners && owners->count ? owners->items[0]->entrant : NULL;
}

static void hand_out_uploads(struct people *people)
{
    for (size_t i = 0; i < people->records->upload_count; i++) {
        const struct upload_record *upload = &people->records->uploads[i];
        struct entrant *entrant = entrant_of_upload(people, upload->id);
        if (entrant && upload->patch_of)
            *ARENA_ADD(people->arena, entrant->patches, entrant->patch_count) = upload;
        else if (entrant)
            *ARENA_ADD(people->arena, entrant->uploads, entrant->upload_count) = upload;
    }
}

static void add_ruling(struct people *people, struct entrant_facts *facts,
                       const struct decision_record *record)
{
    const struct decision *decision = &record->decision;
    const struct upload_record *upload =
        decision->action == DECISION_RAISE
            ? NULL
            : records_upload(people->records, decision->submission_id);
    *ARENA_ADD(people->arena, facts->rulings, facts->ruling_count) = (struct ruling_facts){
        .id = record->id,
        .action = decision->action == DECISION_RAISE     ? RULING_RAISE
                  : decision->action == DECISION_CONFIRM ? RULING_CONFIRM
                                                         : RULING_DISMISS,
        .upload_sha256 = upload ? upload->upload.sha256 : NULL,
        .finding = {decision->problem, decision->subject, decision->detail, decision->severity},
        .reason = decision->comment,
    };
}

static bool is_handover(const struct decision *decision)
{
    return decision->action == DECISION_MOVE || decision->action == DECISION_RENAME;
}

static void hand_out_times(struct people *people)
{
    time_senders_hand_out(people);
    for (size_t i = 0; i < people->records->decision_count; i++) {
        const struct decision_record *record = &people->records->decisions[i];
        struct entrant *receiver = entrant_of_upload(people, record->decision.submission_id);
        if (receiver && is_handover(&record->decision) && record->decision.moment)
            carried_times_pass_on(people, record, receiver);
    }
}

static struct students students_of(const struct people *people,
                                   const struct decision_record *record)
{
    return *record->student.id ? people_find_all(people, &record->student) : (struct students){0};
}

/* One about an upload goes with the upload, unless it only records whom that has left. A ruling on
 * a raised finding goes where that does. */
static struct entrant *entrant_of_decision(const struct people *people,
                                           const struct decision_record *record)
{
    const struct records *records = people->records;
    const struct decision_record *raise =
        bsearch(&record->decision.raise_id, records->decisions, records->decision_count,
                sizeof *records->decisions, records_compare_id);
    record = raise ? raise : record;
    const struct decision *decision = &record->decision;
    if (decision->submission_id && !is_handover(decision)) {
        struct entrant *owner = entrant_of_upload(people, decision->submission_id);
        if (owner || decision->action != DECISION_RAISE)
            return owner;
    }
    struct students named = students_of(people, record);
    return named.count ? named.items[0]->entrant : NULL;
}

static void hand_out_decision(struct people *people, const struct decision_record *record)
{
    const struct decision *decision = &record->decision;
    if (decision->action < DECISION_RAISE) {
        struct students named = students_of(people, record);
        for (size_t i = 0; i < named.count; i++) {
            struct student *student = named.items[i];
            *ARENA_ADD(people->arena, student->decisions, student->decision_count) = record;
        }
        return;
    }
    struct entrant *entrant = entrant_of_decision(people, record);
    if (!entrant)
        return;
    *ARENA_ADD(people->arena, entrant->decisions, entrant->decision_count) = record;
    if (decision->action <= DECISION_DISMISS)
        add_ruling(people, entrant->facts, record);
}

/* Whoever has a decision that can change a grade stays in the results, even with nothing else. */
static void meet_decided(struct people *people)
{
    for (size_t i = 0; i < people->records->decision_count; i++) {
        const struct decision_record *record = &people->records->decisions[i];
        enum decision_action action = record->decision.action;
        if (action == DECISION_ADJUST || action == DECISION_MARK || action == DECISION_EXCUSE ||
            action == DECISION_RAISE)
            people_meet(people, &record->student);
    }
}

struct entrant *entrants_form(struct people *people, struct class_facts *class)
{
    meet_decided(people);
    unite_teams(people);
    struct entrant *entrants = group_students(people, class);
    hand_out_uploads(people);
    hand_out_times(people);
    for (size_t i = 0; i < people->records->decision_count; i++)
        hand_out_decision(people, &people->records->decisions[i]);
    for (struct entrant *entrant = entrants; entrant < entrants + class->entrant_count; entrant++) {
        entrant->facts->team = team_name(people->arena, &entrant->students);
        attempts_list(people, entrant);
        if (!entrant->upload_count && entrant->students.count == 1 && *entrant->facts->team)
            people_note(people, "team", entrant->facts->team,
                        "has only %s, and no upload; is its name mistyped?",
                        entrant->students.items[0]->facts.id);
    }
    doubts_raise(people, entrants, class->entrant_count);
    personal_apply(people, class->assignment.policy);
    return entrants;
}
