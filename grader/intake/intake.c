#include "intake/intake.h"

#include "base/files.h"
#include "base/text.h"
#include "course/policy.h"
#include "intake/scan.h"
#include "intake/students.h"

static struct uploads uploads_of(const struct results *results, const struct assignment *assignment)
{
    return (struct uploads){results, assignment->limits.archive_mib << 20};
}

static int load_roster(struct store *store, const char *path, const char *zone, struct error *err)
{
    SCOPED_ROSTER struct roster roster = {0};
    if (roster_read(&roster, path, zone, err))
        return -1;
    students_enrol(store, &roster);
    return 0;
}

/* Ends the transaction of any change to the class, first bringing up to date what follows from it.
 */
static int finish(struct store *store, int status, struct error *err)
{
    if (status) {
        store_rollback(store);
        return -1;
    }
    store_exec(store, "drop_idle_strangers");
    store_exec(store, "number_attempts");
    store_exec(store, "apply_roster_times");
    store_exec(store, "number_attempts");
    return store_commit(store, err);
}

int intake_scan(struct results *results, const struct course *course,
                const struct assignment *assignment, const struct jail *jail,
                const char *submissions, const char *roster, struct error *err)
{
    struct scan scan = {
        .store = results->store,
        .uploads = uploads_of(results, assignment),
        .course = course,
        .jail = jail,
        .limits = &assignment->limits,
        .zone = policy_zone(&assignment->config),
        .err = err,
    };
    store_begin(scan.store);
    store_exec(scan.store, "begin_scan");
    bool failed = (roster && load_roster(scan.store, roster, scan.zone, err)) ||
                  scan_collect(&scan, submissions) || scan_record(&scan);
    if (finish(scan.store, failed, err))
        return -1;
    intake_report(scan.store);
    return 0;
}

int intake_set_roster(struct results *results, const struct assignment *assignment,
                      const char *roster, struct error *err)
{
    store_begin(results->store);
    int status = load_roster(results->store, roster, policy_zone(&assignment->config), err);
    students_reconcile(results->store);
    return finish(results->store, status, err);
}

int intake_set_time(struct results *results, const char *student_id, int attempt, int64_t moment,
                    struct error *err)
{
    store_begin(results->store);
    int status = 0;
    if (!store_exec_positional(results->store, "set_attempt_time", "til", student_id, attempt,
                               moment) &&
        !(status = store_check(results->store, err)))
        status = error_set(err, "'%s' has no such attempt; `cugrade received` lists them all",
                           student_id);
    return finish(results->store, status, err);
}

bool intake_is_empty(const struct course *course, const char *submissions)
{
    SCOPED_LIST struct list names = {0};
    struct error ignored; /* a scan will meet it again, and say what it is */
    if (folder_list(submissions, &names, &ignored))
        return !file_exists(submissions);
    for (size_t i = 0; i < names.count; i++)
        if (!scan_passes_over(course, names.items[i]))
            return false;
    return true;
}

int intake_add_patch(struct results *results, const struct assignment *assignment, int64_t original,
                     const char *path, int64_t *added, struct error *err)
{
    struct uploads uploads = uploads_of(results, assignment);
    struct digest digest;
    if (uploads_add(&uploads, path, &digest, err))
        return -1;
    SCOPED_FREE char *real = realpath(path, NULL);
    SCOPED_FREE char *origin = name_printable(real ? real : path);
    SCOPED_FREE char *name = xasprintf("%s%s", path_name(origin), folder_exists(path) ? "/" : "");
    store_begin(results->store);
    *added = store_exec_positional(results->store, "add_patched_attempt", "lttt", original, name,
                                   digest.hex, origin);
    int status = store_check(results->store, err);
    if (!status && !*added)
        status = error_set(err, "cannot patch submission %ld: there is none", (long)original);
    return finish(results->store, status, err);
}
