#include "scoreboard/tally.h"

#include <stdio.h>

#include "base/text.h"

enum { MAX_NAMED = 12 };

static const char *const headings[FATE_COUNT] = {
    [FATE_REPLACED] = "Replaced a different grade in the gradebook",
    [FATE_CAPPED] = "Capped at the maximum",
    [FATE_ZERO] = "Handed in nothing, and got 0",
    [FATE_INSISTED] = "Provisional, and exported because you insist",
    [FATE_KEPT] = "Kept what the gradebook says, being excused there or having handed in nothing",
    [FATE_EXCUSED] = "Excused, which this format cannot say, so left out",
    [FATE_STRANGER] = "Lines of the gradebook that fit nobody in the results, left as they are",
    [FATE_PROVISIONAL] = "NOT EXPORTED, being provisional; grade on the class's GPU, or --insist",
    [FATE_PENDING] = "NOT EXPORTED, being pending with no grade at all; run `make grade` again",
    [FATE_NO_ROW] = "NOT EXPORTED, having no row in the gradebook; grade with it as ROSTER",
};

void tally_add(struct tally *tally, enum fate fate, const char *student)
{
    list_add(&tally->students[fate], student);
}

bool tally_hold(struct tally *tally, struct query *student)
{
    const char *hold = query_text(student, "hold");
    if (*hold)
        tally_add(tally, text_equal(hold, "pending") ? FATE_PENDING : FATE_PROVISIONAL,
                  query_text(student, "student_id"));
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
}

void tally_print(const struct tally *tally)
{
    for (int fate = 0; fate < FATE_COUNT; fate++) {
        const struct list *students = &tally->students[fate];
        if (!headings[fate] || !students->count)
            continue;
        fprintf(stderr, "%s (%zu):\n ", headings[fate], students->count);
        for (size_t i = 0; i < students->count && i < MAX_NAMED; i++)
            fprintf(stderr, " %s", students->items[i]);
        fputs(students->count > MAX_NAMED ? " ...\n" : "\n", stderr);
    }
}

void tally_free(struct tally *tally)
{
    for (int fate = 0; fate < FATE_COUNT; fate++)
        list_free(&tally->students[fate]);
}
