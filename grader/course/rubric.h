/* What staff mark by hand. Each key of [marks] is a criterion, with the most points that it gives.
 * [rubric LABEL] adds the criterion's items: ready-made comments, which may be worth points. */
#ifndef CUGRADE_RUBRIC_H
#define CUGRADE_RUBRIC_H

#include "config/config.h"

/* Every criterion has this item. It says that the work was marked, and no other item applies. */
#define RUBRIC_NO_ITEM "none"

struct rubric_item {
    const char *name, *text;
    double points;
};

struct criterion {
    const char *label;
    double most;
    const char *about; /* what markers should look for, or "" */
    double start;      /* 0 if any item gives points; otherwise the most */
    struct rubric_item *items;
    size_t item_count;
};

/* Its strings live as long as the config. */
struct rubric {
    struct criterion *criteria;
    size_t count;
};

/* Free it also after a failure. */
int rubric_read(struct rubric *rubric, const struct config *config, struct error *err);
void rubric_free(struct rubric *rubric);

/* Whether the section is a [rubric LABEL]. */
bool rubric_is_section(const struct section *section);

/* The criterion of that label in any letter case, or NULL. */
const struct criterion *rubric_criterion(const struct rubric *rubric, const char *label);

/* What some items of a criterion come to. Start with {0}. */
struct rubric_sum {
    double points;       /* between 0 and the criterion's most */
    struct buffer names; /* in the rubric's order, with commas between */
    struct buffer text;  /* a line for each, for the student */
};

#define SCOPED_RUBRIC_SUM SCOPED(rubric_sum_free)

/* `names` has commas between them. Fails for one that the rubric lacks. */
int rubric_add_up(const struct rubric *rubric, const char *label, const char *names,
                  struct rubric_sum *sum, struct error *err);
void rubric_sum_free(struct rubric_sum *sum);

#endif
