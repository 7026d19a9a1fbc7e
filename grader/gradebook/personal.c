/* personal_apply: what belongs to one student, and not to their team. */
#include "gradebook/entrants.h"

#include <strings.h>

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
    *ARENA_ADD(arena, facts->marks, facts->mark_count) = (struct mark_facts){
        record->id, is_adjustment, decision->subject, decision->comment, decision->amount};
}

static void apply_decisions(struct arena *arena, struct student *student)
{
    for (size_t i = 0; i < student->decision_count; i++) {
        const struct decision_record *record = student->decisions[i];
        enum decision_action action = record->decision.action;
        if ((action == DECISION_ADJUST || action == DECISION_MARK) && !record->is_undone)
            add_mark(arena, &student->facts, record);
        else if (action == DECISION_EXCUSE || action == DECISION_UNEXCUSE)
            student->facts.excuse = action == DECISION_EXCUSE ? record->decision.comment : NULL;
        else if (action == DECISION_MISSING || action == DECISION_UNMISSING)
            student->facts.dispelled = action == DECISION_MISSING ? record->decision.moment : 0;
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
    for (size_t i = 0; i < people->students.count; i++)
        apply_decisions(people->arena, people->students.items[i]);
    for (size_t i = 0; i < policy->extension_count; i++)
        if (!grant(people, &policy->extensions[i]))
            people_note(people, NOTE_WARNING, "", "[extensions] names %s, who is not in the class",
                        policy->extensions[i].who);
    give_pseudonyms(people);
}
