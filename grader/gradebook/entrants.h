/* Inside the gradebook: from students, uploads and decisions to the facts of each entrant. */
#ifndef CUGRADE_ENTRANTS_H
#define CUGRADE_ENTRANTS_H

#include "gradebook/people.h"

struct entrant {
    struct entrant_facts *facts;
    struct students students;
    const struct upload_record **uploads; /* in the order of the attempts, once they are listed */
    size_t upload_count;
    const struct upload_record **documents; /* reports and the like, which are no attempts */
    size_t document_count;
    const struct upload_record **patches;
    size_t patch_count;
    struct roster_time *times; /* in the order of their rosters */
    size_t time_count;
    const struct decision_record **handovers; /* of uploads that have brought a time along */
    size_t handover_count;
    bool has_unseen_upload; /* Moodle's worksheet tells of a later one than any that has come */
    const struct decision_record **decisions; /* about its work */
    size_t decision_count;
    const struct decision_record *share; /* that says who marks it, or NULL */
};

/* Sets the class's entrants, in the order of their first ids. Returns an element for each. */
struct entrant *entrants_form(struct people *people, struct class_facts *class);

/* attempts.c, for the above: dates and numbers the entrant's uploads. */
void attempts_list(struct people *people, struct entrant *entrant);

/* personal.c, likewise: gives each student their decisions, extension and pseudonym. */
void personal_apply(struct people *people, const struct policy *policy);

#endif
