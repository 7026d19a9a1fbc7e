/* The arithmetic of a grade.
 *
 * Whatever a student sees as a line of their grade is rounded to hundredths, so that the lines add
 * up to the total exactly. */
#ifndef CUGRADE_POINTS_H
#define CUGRADE_POINTS_H

#include "course/policy.h"
#include "timing/rank.h"

double points_round(double points);

/* One run's verdicts on one problem. */
struct case_tally {
    double weight;                          /* of the cases that share the problem's points */
    double ordinary_weight, trivial_weight; /* of those that passed */
    bool passed_ordinary;
};

struct earning {
    double base;
    double per_weight, per_trivial_weight; /* what a unit of a passed case's weight earns */
};

struct earning points_earned(double points, const struct case_tally *tally);

/* The part of a case's bonus, from 0 to 1, that goes to `rank` among `field` entrants. */
double points_bonus_share(const struct policy *policy, int rank, int field);

/* The same under the curve `speed`. */
double points_speed_share(const struct timing *own, const struct timing *staff);

/* A grade as it is added up. Start with {0}. */
struct account {
    double base, bonus, deductions;
    double earned; /* the base and bonus that the cases earned, of which percentages are taken */
};

double account_total(const struct account *account);

/* Deducts points or a percentage, but never more than is left. Returns what it took. */
double account_charge(struct account *account, struct amount cost);

/* Adds a gain to the base, and deducts a loss. Returns the change in the total. */
double account_mark(struct account *account, struct amount mark);

#endif
