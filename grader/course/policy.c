#include "course/policy.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/moment.h"
#include "base/text.h"
#include "course/rules.h"

enum { MAX_DAYS = 3650 };

static const struct field scoring_fields[] = {
    FIELD_WORD(struct policy, attempt, "last", "last first best last_on_time"),
    FIELD_WORD(struct policy, curve, "linear", "linear quadratic harmonic speed"),
    FIELD_INT(struct policy, bonus_places, "0", 0, 1e6),
    FIELD_BOOL(struct policy, rank_complete_only, "no"),
    FIELD_TEXT(struct policy, gpu, ""),
    FIELD_TEXT(struct policy, board_url, ""),
    {0},
};

static const struct field deadline_fields[] = {
    FIELD_TEXT(struct policy, zone, "UTC"),
    FIELD_INT(struct policy, grace_minutes, "0", 0, 1e6),
    FIELD_INT(struct policy, max_late_days, "3650", 0, MAX_DAYS),
    FIELD_INT(struct policy, appeal_days, "3650", 0, MAX_DAYS),
    {0},
};

/* These need more than a field can say, so they are read one by one. */
static const struct field deadline_keys[] = {{.key = "due"}, {.key = "late_day"}, {0}};

static int blame(const struct section *section, const struct setting *setting, struct error *err)
{
    return section_error(section, setting->line, err, "%s: %s", setting->key, err->text);
}

static int read_cost(const char *text, struct amount *cost, struct error *err)
{
    if (!amount_read(text, cost) || cost->unit == UNIT_FACTOR || cost->value < 0)
        return error_set(err,
                         "'%s' must be points such as 2.5 or a percentage such as 10%%, "
                         "without a sign",
                         text);
    return 0;
}

static int read_scoring(struct policy *policy, const struct section *section, struct error *err)
{
    if (section_bind(section, scoring_fields, policy, NULL, err))
        return -1;
    const char *url = policy->board_url;
    if (*url && !text_starts(url, "https://") && !text_starts(url, "http://"))
        return section_error(section, section_setting(section, "board_url")->line, err,
                             "board_url: '%s' must begin with https:// or http://", url);
    return 0;
}

static int read_deadline(struct policy *policy, const struct section *section, struct error *err)
{
    if (section_bind(section, deadline_fields, policy, deadline_keys, err))
        return -1;
    const struct setting *zone = section_setting(section, "zone");
    const struct setting *due = section_setting(section, "due");
    const struct setting *late_day = section_setting(section, "late_day");
    if (zone && moment_check_zone(zone->value, err))
        return blame(section, zone, err);
    if (late_day && read_cost(late_day->value, &policy->late_day, err))
        return blame(section, late_day, err);
    if (!due)
        return 0;
    if (!zone)
        return section_error(section, due->line, err,
                             "a deadline needs its time zone, such as zone = America/New_York");
    policy->has_deadline = true;
    if (moment_parse_due(due->value, policy->zone, &policy->due_at, err))
        return blame(section, due, err);
    return 0;
}

int policy_read_extension(const struct policy *policy, const char *text, int64_t *due_at,
                          struct error *err)
{
    if (!policy->has_deadline)
        return error_set(err, "an extension needs the key 'due' in [deadline]");
    char *end;
    long days = strtol(text, &end, 10);
    const char *unit = end + strspn(end, " ");
    if (days >= 0 && days <= MAX_DAYS && end != text &&
        (strcasecmp(unit, "days") == 0 || strcasecmp(unit, "day") == 0))
        *due_at = moment_add_days(policy->due_at, (int)days, policy->zone);
    else if (moment_parse_due(text, policy->zone, due_at, err))
        return error_set(err, "%s; a length such as '3 days' will also do", err->text);
    if (*due_at < policy->due_at)
        return error_set(err, "'%s' is before the deadline itself", text);
    return 0;
}

static int read_extensions(struct policy *policy, const struct section *section, struct error *err)
{
    for (size_t i = 0; section && i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        struct extension *extension = ARRAY_ADD(policy->extensions, policy->extension_count);
        extension->who = setting->key;
        if (policy_read_extension(policy, setting->value, &extension->due_at, err))
            return blame(section, setting, err);
    }
    return 0;
}

static int read_deductions(struct policy *policy, const struct section *section, struct error *err)
{
    for (size_t i = 0; section && i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        if (strcasecmp(setting->key, "late") == 0)
            return section_error(section, setting->line, err,
                                 "the cost of lateness is the key 'late_day' of [deadline]");
        struct deduction *deduction = ARRAY_ADD(policy->deductions, policy->deduction_count);
        deduction->rule = setting->key;
        deduction->line = setting->line;
        if (read_cost(setting->value, &deduction->cost, err))
            return blame(section, setting, err);
    }
    return 0;
}

int policy_read(struct policy *policy, const struct config *config, struct error *err)
{
    *policy = (struct policy){0};
    if (read_scoring(policy, config_section(config, "scoring"), err) ||
        read_deadline(policy, config_section(config, "deadline"), err) ||
        read_extensions(policy, config_section(config, "extensions"), err) ||
        rubric_read(&policy->rubric, config, err))
        return -1;
    return read_deductions(policy, config_section(config, "deductions"), err);
}

void policy_free(struct policy *policy)
{
    free(policy->extensions);
    free(policy->deductions);
    rubric_free(&policy->rubric);
}

const char *policy_zone(const struct config *config)
{
    const struct setting *zone = section_setting(config_section(config, "deadline"), "zone");
    return zone ? zone->value : "UTC";
}

const char *policy_attempt_words(const struct policy *policy)
{
    static const char *const words[] = {"last", "first", "best", "last on time"};
    return words[policy->attempt];
}

const char *policy_curve_name(const struct policy *policy)
{
    return (const char *const[]){"linear", "quadratic", "harmonic", "speed"}[policy->curve];
}

bool policy_knows_rule(const char *rule)
{
    static const char *const rules[] = {"archive_format", "marked_late", "missing_file", "report",
                                        "make_target",    "kernel_name", "author"};
    for (size_t i = 0; i < COUNT(rules); i++)
        if (strcasecmp(rules[i], rule) == 0)
            return true;
    return rules_is_of_checks(rule);
}

struct amount policy_deduction(const struct policy *policy, const char *rule)
{
    for (size_t i = 0; i < policy->deduction_count; i++)
        if (strcasecmp(policy->deductions[i].rule, rule) == 0)
            return policy->deductions[i].cost;
    return (struct amount){0};
}

double policy_mark_maximum(const struct policy *policy, const char *label)
{
    const struct criterion *criterion = rubric_criterion(&policy->rubric, label);
    return criterion ? criterion->most : INFINITY;
}
