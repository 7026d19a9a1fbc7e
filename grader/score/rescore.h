/* One entrant's grade on other facts, while those of the rest of the class stay as they are.
 *
 * A large class is not scored again for this: the entrant's times are ranked among the classmates'
 * on the testbed, and in the version of each case, that the class is ranked on. In a small class
 * one entrant can tip that choice, so it is scored whole. */
#ifndef CUGRADE_RESCORE_H
#define CUGRADE_RESCORE_H

#include "score/grade.h"

/* Set the first three. `grades` is what score_class made of the class. */
struct rescorer {
    struct arena *arena;
    const struct class_facts *class;
    const struct class_grades *grades;
    struct rivals *rivals; /* of each case that has been asked for */
    size_t case_count;
};

/* `grade` is one of the class's, and `facts` takes the place of its own. The result has the ranks
 * in the cases and each student's total, but need not have the overall rank. */
const struct grade *rescore(struct rescorer *rescorer, const struct grade *grade,
                            const struct entrant_facts *facts);

#endif
