/* The arithmetic of a grade. Nothing here reads or writes anything.
 *
 * Whatever a student sees as a line of their grade is rounded to hundredths, so that the lines add
 * up to the total exactly. */
#ifndef CUGRADE_POINTS_H
#define CUGRADE_POINTS_H

#include "course/policy.h"

double points_round(double points);

/* One run's verdicts on one problem. A case that needs a GPU, or that is newer than the run, is
 * not among those checked. */
struct tally {
    double checked_weight;
    double ordinary_weight, trivial_weight; /* of the cases that passed */
    bool passed_ordinary;
};

struct earning {
    double base;
    double per_weight, per_trivial_weight; /* what a unit of a passed case's weight earns */
};

/* Shares the problem's points among the cases that were checked. */
struct earning points_earned(double points, const struct tally *tally);

/* The part of a case's bonus, from 0 to 1, that goes to `rank` among `field` entries. */
double points_bonus_share(const struct policy *policy, int rank, int field);

int points_late_days(const struct policy *policy, int64_t submitted_at, int64_t due_at);
struct cost points_late_cost(const struct policy *policy, int late_days);

/* A grade as it is added up. Start with {0}. */
struct account {
    double base, bonus, deductions;
};

double account_total(const struct account *account);

/* Deducts the cost, but never more than is left. Returns what it took. */
double account_charge(struct account *account, struct cost cost);

/* Adds a mark to the base, or deducts a negative one. Returns the change in the total. */
double account_mark(struct account *account, double points);

#endif
