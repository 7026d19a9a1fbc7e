#include "server/prepare.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "base/moment.h"
#include "base/text.h"

struct upload_keys {
    int64_t per_day, mib;
    const char *opens;
};

static const struct field upload_fields[] = {
    FIELD_INT(struct upload_keys, per_day, "50", 1, 1e6),
    FIELD_INT(struct upload_keys, mib, "32", 1, 1 << 16),
    FIELD_TEXT(struct upload_keys, opens, ""),
    {0},
};

static int record_rules(const struct gradebook *gradebook, struct error *err)
{
    const struct assignment *assignment = gradebook->assignment;
    const struct section *section = config_section(&assignment->config, "uploads");
    SCOPED_POLICY struct policy policy = {0};
    struct upload_keys keys;
    int64_t opens_at = 0;
    if (policy_read(&policy, &assignment->config, err) ||
        section_bind(section, upload_fields, &keys, NULL, err))
        return -1;
    if (*keys.opens && moment_parse(keys.opens, policy.zone, &opens_at, err))
        return section_error(section, section_setting(section, "opens")->line, err, "opens: %s",
                             err->text);
    SCOPED_BUFFER struct buffer priced = {0};
    for (size_t i = 0; i < policy.deduction_count; i++)
        if (policy.deductions[i].cost.value > 0)
            buffer_printf(&priced, " %s ", policy.deductions[i].rule);
    store_exec(
        gradebook->results->store, "set_upload_rules", BIND("priced_rules", buffer_text(&priced)),
        BIND("per_day", keys.per_day), BIND("mib", MIN(keys.mib, assignment->limits.archive_mib)),
        BIND("opens_at", opens_at), BIND("attempt", policy_attempt_words(&policy)),
        BIND("grace_minutes", policy.grace_minutes), BIND("max_late_days", policy.max_late_days));
    return 0;
}

int prepare_again(const struct gradebook *gradebook, struct error *err)
{
    struct store *store = gradebook->results->store;
    store_begin(store);
    /* An edit of the policy changes released grades only by a command, which shows the change. */
    bool scores = !store_exec(store, "is_released") || store_exec(store, "has_unscored_uploads");
    int status = record_rules(gradebook, err) || (scores && gradebook_update(gradebook, err));
    return store_finish(store, status, err);
}

/* A restart with the same file must not undo a `cugrade roster` that came in between. */
static int take_roster(const struct gradebook *gradebook, const struct arrival *arrival,
                       struct error *err)
{
    struct store *store = gradebook->results->store;
    uint64_t fingerprint = FINGERPRINT_START;
    SCOPED_LIST struct list paths = {0};
    list_add(&paths, arrival->roster);
    if (fingerprint_files(&fingerprint, &paths, err))
        return -1;
    const struct roster_options *options = &arrival->roster_options;
    SCOPED_FREE char *version =
        xasprintf("%016" PRIx64 " %s", fingerprint, options->columns ? options->columns : "");
    SCOPED_FREE char *taken = results_setting(gradebook->results, "served_roster");
    if (text_equal(version, taken))
        return 0;
    if (arrivals_take(gradebook, arrival, err))
        return -1;
    store_exec(store, "set_setting", BIND("key", "served_roster"), BIND("value", version));
    return 0;
}

static int prepare_assignment(const struct site *site, const struct served *served,
                              const struct arrival *arrival, struct error *err)
{
    SCOPED(assignment_free) struct assignment assignment = {0};
    SCOPED_RESULTS struct results results = {0};
    struct gradebook gradebook = {&results, site->course, &assignment};
    /* Only making them takes the lock, which a grading may hold for long. */
    enum results_access access = results_exist(served->path) ? RESULTS_CHANGE : RESULTS_CREATE;
    if (assignment_load(&assignment, site->course, served->name, true, err) ||
        gradebook_check_policy(&assignment, err) ||
        results_open(&results, served->path, served->name, access, err))
        return -1;
    bool takes_roster = arrival->roster && !(store_exec(results.store, "is_released") &&
                                             store_exec(results.store, "has_roster"));
    if ((takes_roster && take_roster(&gradebook, arrival, err)) || prepare_again(&gradebook, err))
        return -1;
    if (!store_exec(results.store, "has_roster"))
        printf("Warning: %s has no roster, so no student can see it; name one with ROSTER=.\n",
               served->name);
    return store_check(results.store, err);
}

static bool was_served(const struct served *served)
{
    SCOPED_RESULTS struct results results = {0};
    struct error err;
    return !results_open(&results, served->path, served->name, RESULTS_READ, &err) &&
           store_exec(results.store, "has_upload_rules");
}

int prepare_site(struct site *site, const struct arrival *arrival, struct error *err)
{
    bool is_restart = file_exists(site->secrets);
    for (size_t i = 0; i < site->served_count;) {
        const struct served *served = &site->served[i];
        if (!prepare_assignment(site, served, arrival, err)) {
            i++;
            continue;
        }
        bool stays = is_restart && was_served(served);
        if (!stays && (!is_restart || site->served_count == 1))
            return -1;
        printf("Warning: %s is %s: %s\n", served->name,
               stays ? "served as it was before" : "left out", err->text);
        if (stays)
            i++;
        else
            site_remove(site, i);
    }
    return 0;
}
