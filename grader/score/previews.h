/* What each decision that is open to staff would make of a grade. A preview adds the decision to a
 * copy of the facts, and scores that as any other facts are scored. */
#ifndef CUGRADE_PREVIEWS_H
#define CUGRADE_PREVIEWS_H

#include "score/grade.h"

struct preview {
    const char *action;         /* confirm, dismiss, accept, accept_all, withdraw or missing */
    const char *problem, *rule; /* of the finding that it is about; otherwise "" */
    const struct grade *before, *after;
    bool moves_field; /* other times are ranked than before, so classmates' bonus can change */
};

struct previews {
    struct preview *items;
    size_t count;
};

/* `grades` is what score_class made of the class. */
void previews_make(struct arena *arena, const struct class_facts *class,
                   const struct class_grades *grades, struct previews *out);

/* The severity that a ruling records. A dismissal records how severe the evidence was, and so
 * covers no worse evidence. */
enum severity ruling_severity(bool confirms, enum severity standing, enum severity found);

#endif
