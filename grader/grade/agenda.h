/* Works out from the database what there is to do. Failures stick to the store. */
#ifndef CUGRADE_AGENDA_H
#define CUGRADE_AGENDA_H

#include "grade/workshop.h"

struct agenda {
    struct store *store;
    const struct workshop *workshop;
    int rounds;                  /* that each ranked case gets at least */
    const struct list *regraded; /* NULL, or the students to judge anew: all if it is empty */
};

/* The submissions that have no run of these cases on this kind of machine, or are regraded. */
void agenda_judging(const struct agenda *agenda, struct orders *orders);

/* The runs whose place in a ranking could still change with more rounds. */
void agenda_timing(const struct agenda *agenda, struct orders *orders);

#endif
