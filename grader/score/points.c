#include "score/points.h"

#include <math.h>

#include "base/moment.h"

double points_round(double points)
{
    return round(points * 100) / 100;
}

struct earning points_earned(double points, const struct tally *tally)
{
    double rate = tally->checked_weight > 0 ? points / tally->checked_weight : 0;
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

int points_late_days(const struct policy *policy, int64_t submitted_at, int64_t due_at)
{
    return moment_days_after(submitted_at - policy->grace_minutes * 60, due_at, policy->zone);
}

struct cost points_late_cost(const struct policy *policy, int late_days)
{
    if (late_days > policy->max_late_days)
        return (struct cost){100, .percent = true};
    return (struct cost){policy->late_day.amount * late_days, policy->late_day.percent};
}

double account_total(const struct account *account)
{
    return fmax(0, points_round(account->base + account->bonus - account->deductions));
}

double account_charge(struct account *account, struct cost cost)
{
    double asked =
        cost.percent ? (account->base + account->bonus) * cost.amount / 100 : cost.amount;
    double taken = fmin(points_round(asked), account_total(account));
    account->deductions = points_round(account->deductions + taken);
    return taken;
}

double account_mark(struct account *account, double points)
{
    if (points < 0)
        return 0 - account_charge(account, (struct cost){.amount = -points});
    account->base = points_round(account->base + points_round(points));
    return points_round(points);
}
