#include "scoreboard/tally.h"

#include <stdio.h>

#include "base/text.h"

enum { MAX_NAMED = 12 };

static const char UNSEEN[] =
    "NOT EXPORTED, having an upload in the worksheet that is newer than the results; download the "
    "submissions again, and grade with this worksheet as ROSTER";
static const char MAY_HAVE_NEWER[] =
    "Exported, but there may be newer work that was not read; see what `cugrade intake` says";
static const char NEWER_THAN_ZERO[] = "NOT EXPORTED, being 0 while there may be newer work that "
                                      "was not read; see what `cugrade intake` says, or --insist";
static const char LOCKED[] =
    "NOT EXPORTED, since Moodle would skip a grade that cannot be changed; "
    "unlock it, or end its override, in Moodle's gradebook";

static const char *const headings[FATE_COUNT] = {
    [FATE_REPLACED] = "Replaced a different grade in the gradebook",
    [FATE_CAPPED] = "Capped at the maximum",
    [FATE_ZERO] = "Handed in nothing, and got 0",
    [FATE_REJECTED] = "Their upload was rejected; check that your copy of it is whole",
    [FATE_MAY_HAVE_NEWER] = MAY_HAVE_NEWER,
    [FATE_INSISTED] = "Provisional, and exported because you insist",
    [FATE_KEPT] = "Kept what the gradebook says, being excused there or having handed in nothing",
    [FATE_EXCUSED] = "Excused, which this format cannot say, so left out",
    [FATE_STRANGER] = "Lines of the gradebook that fit nobody in the results, left as they are",
    [FATE_PROVISIONAL] = "NOT EXPORTED, being provisional; grade on the class's GPU, or --insist",
    [FATE_NEWER_THAN_ZERO] = NEWER_THAN_ZERO,
    [FATE_UNSEEN] = UNSEEN,
    [FATE_LOCKED] = LOCKED,
    [FATE_NO_ROW] = "NOT EXPORTED, having no row in the gradebook; grade with it as ROSTER",
};

static const char PENDING[] =
    "NOT EXPORTED, being pending with no grade at all; run `make grade` again";
static const char HELD[] = "NOT EXPORTED, being pending with no upload";
static const char HELD_REMEDY[] =
    "If they handed in nothing, say so with `cugrade missing ID --reason TEXT`, or with --all";

void tally_add(struct tally *tally, enum fate fate, const char *student)
{
    list_add(&tally->students[fate], student);
}

bool tally_hold(struct tally *tally, struct query *student)
{
    const char *hold = query_text(student, "hold"), *detail = query_text(student, "detail");
    bool is_pending = text_equal(hold, "pending");
    enum fate fate = text_equal(hold, "newer") ? FATE_NEWER_THAN_ZERO : FATE_PROVISIONAL;
    if (*hold)
        tally_add(tally, is_pending ? FATE_PENDING : fate, query_text(student, "student_id"));
    if (is_pending && query_int(student, "has_upload"))
        list_addf(&tally->reasons, "%s%s%s", PENDING, *detail ? ". Last time: " : "", detail);
    else if (is_pending)
        list_addf(&tally->reasons, "%s: %s.\n%s", HELD, detail, HELD_REMEDY);
    return *hold;
}

void tally_export(struct tally *tally, struct query *student)
{
    const char *id = query_text(student, "student_id");
    tally_add(tally, FATE_EXPORTED, id);
    if (query_int(student, "excused"))
        return;
    if (query_int(student, "provisional"))
        tally_add(tally, FATE_INSISTED, id);
    if (text_equal(query_text(student, "status"), "missing") && query_real(student, "points") == 0)
        tally_add(tally, FATE_ZERO, id);
    if (text_equal(query_text(student, "status"), "rejected"))
        tally_add(tally, FATE_REJECTED, id);
    if (query_int(student, "may_have_newer"))
        tally_add(tally, FATE_MAY_HAVE_NEWER, id);
}

bool tally_has_left_out(const struct tally *tally)
{
    for (int fate = FATE_PROVISIONAL; fate < FATE_COUNT; fate++)
        if (tally->students[fate].count)
            return true;
    return false;
}

static void print_first(size_t most, const char *heading, const struct list *students)
{
    if (!students->count)
        return;
    fprintf(stderr, "%s (%zu):\n ", heading, students->count);
    for (size_t i = 0; i < students->count && i < most; i++)
        fprintf(stderr, " %s", students->items[i]);
    fputs(students->count > most ? " ...\n" : "\n", stderr);
}

void tally_print_students(const char *heading, const struct list *students)
{
    print_first(MAX_NAMED, heading, students);
}

void tally_print_all(const char *heading, const struct list *students)
{
    print_first(students->count, heading, students);
}

static void print_pending(const struct list *students, const struct list *reasons)
{
    SCOPED_LIST struct list told = {0};
    for (size_t i = 0; i < reasons->count; i++) {
        if (list_has(&told, reasons->items[i]))
            continue;
        list_add(&told, reasons->items[i]);
        SCOPED_LIST struct list alike = {0};
        for (size_t j = i; j < reasons->count; j++)
            if (text_equal(reasons->items[j], reasons->items[i]))
                list_add(&alike, students->items[j]);
        tally_print_students(reasons->items[i], &alike);
    }
}

void tally_print(const struct tally *tally)
{
    for (int fate = 0; fate < FATE_COUNT; fate++)
        if (fate == FATE_PENDING)
            print_pending(&tally->students[fate], &tally->reasons);
        else if (headings[fate])
            tally_print_students(headings[fate], &tally->students[fate]);
}

void tally_free(struct tally *tally)
{
    for (int fate = 0; fate < FATE_COUNT; fate++)
        list_free(&tally->students[fate]);
    list_free(&tally->reasons);
}
