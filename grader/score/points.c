#include "score/points.h"

#include <math.h>

/* A half goes away from zero, on whichever side of it the binary fraction has landed. */
double points_round(double points)
{
    return round(points * 100 + copysign(1e-6, points)) / 100 + 0.0;
}

struct earning points_earned(double points, const struct case_tally *tally)
{
    double rate = tally->weight > 0 ? points / tally->weight : 0;
    double trivial_rate = tally->passed_ordinary ? rate : 0;
    return (struct earning){
        .base = points_round(tally->ordinary_weight * rate + tally->trivial_weight * trivial_rate),
        .per_weight = rate,
        .per_trivial_weight = trivial_rate,
    };
}

double points_bonus_share(const struct policy *policy, int rank, int field)
{
    bool limited = policy->bonus_places && policy->bonus_places < field;
    double places = limited ? (double)policy->bonus_places : field;
    if (rank > places)
        return 0;
    double linear = (places - rank + 1) / places;
    switch (policy->curve) {
    case CURVE_QUADRATIC:
        return linear * linear;
    case CURVE_HARMONIC:
        return 1.0 / rank;
    default:
        return linear;
    }
}

double points_speed_share(const struct timing *own, const struct timing *staff)
{
    return timing_clearly_faster(staff, own) ? staff->median_ms / own->median_ms : 1;
}

double account_total(const struct account *account)
{
    return fmax(0, points_round(account->base + account->bonus - account->deductions));
}

static double in_points(const struct account *account, struct amount amount)
{
    switch (amount.unit) {
    case UNIT_PERCENT:
        return points_round(account->earned * amount.value / 100);
    case UNIT_FACTOR:
        return points_round(account_total(account) * (amount.value - 1));
    default:
        return points_round(amount.value);
    }
}

double account_charge(struct account *account, struct amount cost)
{
    double taken = fmin(in_points(account, cost), account_total(account));
    account->deductions = points_round(account->deductions + taken);
    return taken;
}

double account_mark(struct account *account, struct amount mark)
{
    double points = in_points(account, mark);
    if (points <= 0)
        return 0 - account_charge(account, (struct amount){0 - points, UNIT_POINTS});
    account->base = points_round(account->base + points);
    return points;
}
