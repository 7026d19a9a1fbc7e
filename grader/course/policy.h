/* How a course turns results into grades: the sections [scoring], [deadline], [extensions] and
 * [deductions] of assignment.ini. */
#ifndef CUGRADE_POLICY_H
#define CUGRADE_POLICY_H

#include "config/config.h"

enum attempt_rule { ATTEMPT_LAST, ATTEMPT_FIRST, ATTEMPT_BEST, ATTEMPT_LAST_ON_TIME };
enum curve { CURVE_LINEAR, CURVE_QUADRATIC, CURVE_HARMONIC };

/* What a deduction takes: points, or a percentage of the base and bonus that were earned. */
struct cost {
    double amount;
    bool percent;
};

struct extension {
    const char *student_id;
    int64_t due_at;
};

struct deduction {
    const char *rule;
    struct cost cost;
    int line;
};

/* Its strings live as long as the config. */
struct policy {
    enum attempt_rule attempt;
    enum curve curve;
    int64_t bonus_places; /* only so many ranks earn bonus; 0 for all */
    bool rank_complete_only;
    const char *gpu; /* the model to rank on; "" for the one that timed most students */

    const char *zone;
    bool has_deadline;
    int64_t due_at, grace_minutes, max_late_days;
    struct cost late_day;

    struct extension *extensions;
    size_t extension_count;
    struct deduction *deductions;
    size_t deduction_count;
};

#define SCOPED_POLICY SCOPED(policy_free)

/* Free it also after a failure. */
int policy_read(struct policy *policy, const struct config *config, struct error *err);
void policy_free(struct policy *policy);

/* The zone in which the course gives its times: that of [deadline], or else UTC. */
const char *policy_zone(const struct config *config);

/* The word for policy->attempt in the config. */
const char *policy_attempt_word(const struct policy *policy);

/* Whether cugrade itself ever finds a deduction under that rule. Staff may raise any other. */
bool policy_knows_rule(const char *rule);

/* What [deductions] says for the rule; nothing if it does not name it. */
struct cost policy_deduction(const struct policy *policy, const char *rule);

#endif
