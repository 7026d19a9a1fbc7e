/* personal_apply: what belongs to one student, and not to their team. */
#include "gradebook/entrants.h"

#include <math.h>
#include <strings.h>

/* Items are worth what the rubric says today. If it has lost one, the mark stays as it was given.
 */
static void apply_rubric(struct people *people, const struct rubric *rubric,
                         const struct decision *decision, struct mark_facts *mark)
{
    SCOPED_RUBRIC_SUM struct rubric_sum sum = {0};
    struct error err;
    bool is_known = !rubric_add_up(rubric, mark->label, decision->items, &sum, &err);
    if (!is_known)
        people_note(people, NOTE_WARNING, "",
                    "%s, so the marks that use it stay as they were given", err.text);
    else if (decision->by_items)
        mark->amount.value = sum.points;
    const char *text = is_known ? buffer_text(&sum.text) : decision->detail;
    mark->comment = arena_printf(people->arena, "%s%s%s", text,
                                 *text && *decision->comment ? "\n" : "", decision->comment);
    mark->has_items = true;
}

/* A mark replaces the earlier one of its label. One with neither points nor words just ends that.
 */
static void add_mark(struct arena *arena, struct student_facts *facts,
                     const struct decision_record *record)
{
    const struct decision *decision = &record->decision;
    bool is_adjustment = decision->action == DECISION_ADJUST;
    size_t kept = 0;
    for (size_t i = 0; i < facts->mark_count; i++)
        if (is_adjustment || facts->marks[i].is_adjustment ||
            strcasecmp(facts->marks[i].label, decision->subject) != 0)
            facts->marks[kept++] = facts->marks[i];
    facts->mark_count = kept;
    if (!isnan(decision->amount.value) || *decision->comment)
        *ARENA_ADD(arena, facts->marks, facts->mark_count) =
            (struct mark_facts){.id = record->id,
                                .is_adjustment = is_adjustment,
                                .label = decision->subject,
                                .comment = decision->comment,
                                .amount = decision->amount};
}

static void settle_marks(struct people *people, const struct rubric *rubric,
                         struct student *student)
{
    const struct records *records = people->records;
    student->unmarked = (int)rubric->count;
    for (size_t i = 0; i < student->facts.mark_count; i++) {
        struct mark_facts *mark = &student->facts.marks[i];
        const struct decision_record *record =
            bsearch(&mark->id, records->decisions, records->decision_count,
                    sizeof *records->decisions, records_compare_id);
        if (*record->decision.items)
            apply_rubric(people, rubric, &record->decision, mark);
        student->unmarked -= !mark->is_adjustment && !isnan(mark->amount.value) &&
                             rubric_criterion(rubric, mark->label);
    }
}

/* A team is in the share that was given last to any of its students. */
static void apply_share(struct entrant *entrant, const struct decision_record *record)
{
    if (!entrant->share || entrant->share->id < record->id)
        entrant->share = record;
}

static void apply_decisions(struct arena *arena, const struct policy *policy,
                            struct student *student)
{
    struct student_facts *facts = &student->facts;
    for (size_t i = 0; i < student->decision_count; i++) {
        const struct decision_record *record = student->decisions[i];
        const struct decision *decision = &record->decision;
        enum decision_action action = record->is_undone ? DECISION_UNKNOWN : decision->action;
        if (action == DECISION_ADJUST || action == DECISION_MARK) {
            add_mark(arena, facts, record);
        } else if (action == DECISION_EXCUSE || action == DECISION_UNEXCUSE) {
            facts->excuse = action == DECISION_EXCUSE ? decision->comment : NULL;
        } else if (action == DECISION_MISSING || action == DECISION_UNMISSING) {
            facts->dispelled = action == DECISION_MISSING ? decision->moment : 0;
        } else if (action == DECISION_SHARE) {
            apply_share(student->entrant, record);
        } else if (action == DECISION_EXTEND) {
            /* The class's deadline may have moved past it since. */
            facts->has_extension = true;
            facts->due_at = decision->moment > policy->due_at ? decision->moment : policy->due_at;
        }
    }
}

static void extend(struct student *student, const struct extension *extension)
{
    struct student_facts *facts = &student->facts;
    if (!facts->has_extension || extension->due_at > facts->due_at)
        facts->due_at = extension->due_at;
    facts->has_extension = true;
}

/* Returns whether the extension names anybody. */
static bool grant(struct people *people, const struct extension *extension)
{
    struct student *student = people_named(people, extension->who);
    bool found = student;
    if (student)
        extend(student, extension);
    for (size_t i = 0; !student && i < people->students.count; i++)
        if (strcasecmp(people->students.items[i]->entrant->facts->team, extension->who) == 0) {
            extend(people->students.items[i], extension);
            found = true;
        }
    return found;
}

/* The one that was drawn under their present id, or else the oldest. */
static void give_pseudonyms(struct people *people)
{
    for (size_t i = 0; i < people->records->pseudonym_count; i++) {
        const struct pseudonym_record *record = &people->records->pseudonyms[i];
        struct student *student = people_find(people, &record->student);
        const char *id = student ? student->facts.id : NULL;
        if (student && (!student->pseudonym || (text_equal(record->student.id, id) &&
                                                !text_equal(student->pseudonym->student.id, id))))
            student->pseudonym = record;
    }
}

void personal_apply(struct people *people, const struct policy *policy)
{
    for (size_t i = 0; i < people->students.count; i++) {
        apply_decisions(people->arena, policy, people->students.items[i]);
        settle_marks(people, &policy->rubric, people->students.items[i]);
    }
    for (size_t i = 0; i < policy->extension_count; i++)
        if (!grant(people, &policy->extensions[i]))
            people_note(people, NOTE_WARNING, "", "[extensions] names %s, who is not in the class",
                        policy->extensions[i].who);
    give_pseudonyms(people);
}
