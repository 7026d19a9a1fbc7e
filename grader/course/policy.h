/* How a course turns results into grades: the sections [scoring], [deadline], [extensions],
 * [deductions], [marks] and [rubric LABEL] of assignment.ini. */
#ifndef CUGRADE_POLICY_H
#define CUGRADE_POLICY_H

#include "config/config.h"
#include "course/amount.h"
#include "course/rubric.h"

enum attempt_rule { ATTEMPT_LAST, ATTEMPT_FIRST, ATTEMPT_BEST, ATTEMPT_LAST_ON_TIME };
enum curve { CURVE_LINEAR, CURVE_QUADRATIC, CURVE_HARMONIC, CURVE_SPEED };

struct extension {
    const char *who; /* a student's id or a team's name */
    int64_t due_at;
};

struct deduction {
    const char *rule;
    struct amount cost;
    int line;
};

/* Its strings live as long as the config. */
struct policy {
    enum attempt_rule attempt;
    enum curve curve;
    int64_t bonus_places; /* only so many ranks earn bonus; 0 for all */
    bool rank_complete_only;
    const char *gpu;       /* the model to rank on; "" for the one that timed most students */
    const char *board_url; /* where the course publishes the scoreboard, or "" */

    const char *zone;
    bool has_deadline;
    int64_t due_at, grace_minutes, max_late_days;
    struct amount late_day;
    int64_t appeal_days; /* from the release */

    struct extension *extensions;
    size_t extension_count;
    struct deduction *deductions;
    size_t deduction_count;
    struct rubric rubric;
};

#define SCOPED_POLICY SCOPED(policy_free)

/* Free it also after a failure. */
int policy_read(struct policy *policy, const struct config *config, struct error *err);
void policy_free(struct policy *policy);

/* Reads a student's own deadline: a time, or a length such as "3 days". */
int policy_read_extension(const struct policy *policy, const char *text, int64_t *due_at,
                          struct error *err);

/* The zone in which the course gives its times: that of [deadline], or else UTC. */
const char *policy_zone(const struct config *config);

/* policy->attempt in words, such as "last on time". */
const char *policy_attempt_words(const struct policy *policy);

/* policy->curve as assignment.ini spells it. */
const char *policy_curve_name(const struct policy *policy);

/* Whether cugrade itself ever finds a deduction under that rule. Staff may raise any other. */
bool policy_knows_rule(const char *rule);

/* What [deductions] says for the rule; nothing if it does not name it. */
struct amount policy_deduction(const struct policy *policy, const char *rule);

/* What [marks] allows under that label; INFINITY if it does not name it. */
double policy_mark_maximum(const struct policy *policy, const char *label);

#endif
