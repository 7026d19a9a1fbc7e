/* What staff do to grades, kept in a log that says who, when and why. A decision takes effect with
 * the next gradebook_update. It is taken on the grades as they were last worked out, since those
 * are what staff have seen. */
#ifndef CUGRADE_DECISION_H
#define CUGRADE_DECISION_H

#include "base/list.h"
#include "score/facts.h"
#include "store/store.h"

enum decision_action {
    DECISION_UNKNOWN,

    /* About one student. */
    DECISION_ADJUST,
    DECISION_UNADJUST,
    DECISION_MARK,
    DECISION_EXCUSE,
    DECISION_UNEXCUSE,
    DECISION_MISSING, /* its detail is the doubt, and its moment its number among the arrivals */
    DECISION_UNMISSING,
    DECISION_ROSTER, /* let a roster or a scan lower their released grade */
    DECISION_EXTEND, /* its moment is their deadline */
    DECISION_UNEXTEND,
    DECISION_SHARE, /* its subject is who marks them */
    DECISION_APPEAL,
    DECISION_ANSWER,

    /* About the work of their entrant. */
    DECISION_RAISE,
    DECISION_CONFIRM,
    DECISION_DISMISS,
    DECISION_PATCH,
    DECISION_UNPATCH,
    DECISION_WITHDRAW,
    DECISION_RESTORE,
    DECISION_RECEIVED,
    DECISION_RENAME, /* only a record: the table renames has the new name */
    DECISION_MOVE,   /* likewise, for whom an upload is taken from */
    DECISION_ASSIGN, /* and whom it is given to */
    DECISION_ACCEPT,
    DECISION_DISCARD,
    DECISION_COMMENT, /* it undoes the one that it rewords */
    DECISION_UNCOMMENT,

    /* About the class. */
    DECISION_RELEASE,
    DECISION_RERANK,
};

enum decision_action action_named(const char *name);

/* Who decides, and why. The reason may be NULL. */
struct actor {
    const char *name, *reason;
};

enum { DECISION_MOST_CHARACTERS = 4000 };

/* Refuses a longer reason, comment or appeal. */
int decision_check_length(const char *text, struct error *err);

/* Leave out what does not apply. */
struct decision {
    enum decision_action action;
    int64_t submission_id, undoes, raise_id, moment, line;
    const char *problem, *subject, *detail;
    enum severity severity;
    struct amount amount; /* NAN for a mark that is only a comment */
    const char *comment;  /* in place of the actor's reason */
    const char *items;    /* of a mark: the rubric's */
    bool by_items;        /* its points are what those come to */
};

/* Returns the decision's id. `student_id` is NULL for the whole class. */
int64_t decision_record(struct store *store, const struct actor *actor, const char *student_id,
                        const struct decision *decision);

/* Records it for each of those whom decision_find_students finds. */
int decision_record_for_each(struct store *store, const struct actor *actor, const char *who,
                             struct decision decision, struct error *err);

/* Adds the id of the student whom `who` names, or else those of the team. Letter case, and the
 * leading zeros that spreadsheets drop, matter only where they tell two students apart. */
int decision_find_students(struct store *store, const char *who, struct list *ids,
                           struct error *err);

/* The same for a name that can only be a team's, although it may look like an id. */
int decision_find_team(struct store *store, const char *name, struct list *ids, struct error *err);

/* The same for where one member stands for their team. NULL on failure. Free it. */
char *decision_find_student(struct store *store, const char *who, struct error *err);

/* An attempt as the grades show it. */
struct attempt_ref {
    int number;
    int64_t upload_id, submission_id;
    bool is_withdrawn;
    int64_t roster_time; /* 0 unless its time is a roster's */
};

/* Finds the student's attempt of that number, or with 0 the one that counts. */
int decision_find_attempt(struct store *store, const char *student_id, int number,
                          struct attempt_ref *attempt, struct error *err);

#endif
