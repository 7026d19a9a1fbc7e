/* Groups a student's failures by their cause, and shares out the points that they lost.
 *
 * Cases have one cause if they have the same problem, verdict and message, numbers aside. A hidden
 * case's message is secret, so it joins the public ones of its verdict if those have one cause, and
 * otherwise stands apart. Warnings about public cases that passed are grouped in the same way. */
#ifndef CUGRADE_FAILURES_H
#define CUGRADE_FAILURES_H

#include "base/list.h"
#include "store/store.h"

/* The snapshot's cases. Slot N is at index N - 1. */
struct case_list {
    struct listed_case {
        char *name;
        struct list shape; /* empty if the case is hidden */
        double weight;
        bool hidden, gpu_only;
    } * items;
    size_t count;
};

#define SCOPED_CASE_LIST SCOPED(case_list_free)

void case_list_load(struct store *store, struct case_list *cases);
void case_list_free(struct case_list *cases);

/* Fills the tables page_failures and page_passed for this student of the snapshot. */
void failures_group(struct store *store, const struct case_list *cases, size_t student);

#endif
