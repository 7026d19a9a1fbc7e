#include "dispatch/workshop.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "dispatch/staff.h"
#include "intake/intake.h"
#include "intake/unpack.h"
#include "sandbox/jail.h"

int workshop_open_jail(struct jail *jail, const struct course *course, const char *results_path,
                       const char *const *secret, struct error *err)
{
    static const char *const FOLDERS[] = {"cases",   "reference", "submissions",
                                          "results", "tests",     ".git"};
    SCOPED_LIST struct list hidden = {0};
    list_add(&hidden, results_path);
    list_add_all(&hidden, secret);
    /* The sandbox shows /usr, where another copy of cugrade than this one may be installed. */
    const char *roots[] = {course->root, course->share, "/usr/local/lib/cugrade/share",
                           "/usr/lib/cugrade/share"};
    for (size_t i = 0; i < COUNT(roots); i++)
        for (size_t j = 0; j < COUNT(FOLDERS); j++)
            list_addf(&hidden, "%s/%s", roots[i], FOLDERS[j]);
    /* Intake needs a sandbox but no toolkit. The want of one is reported when it is needed. */
    struct toolkit toolkit;
    toolkit_find(&toolkit, err);
    int status = jail_open(jail, &toolkit.folders, &hidden, err);
    toolkit_free(&toolkit);
    if (status)
        return error_set(err,
                         "%s\nTo grade without one, letting students' code do all that you "
                         "can, say SANDBOX=no (--no-sandbox).",
                         err->text);
    return 0;
}

int workshop_open(struct workshop *workshop, const struct course *course,
                  const struct assignment *assignment, const char *results_path,
                  const char *backend, const struct jail *jail, struct error *err)
{
    *workshop = (struct workshop){.results_path = results_path, .jail = jail};
    struct station *station = &workshop->station;
    if (station_open(station, course, assignment, backend, err))
        return -1;
    station->oracles = workshop->oracles = path_join(results_path, "cache/oracles");
    station->student = STAFF_ID;
    station->seeds = (struct seeds){secret_derive, &workshop->secret};
    workshop->flags = list_join(&station->toolkit.flags, " ");
    return 0;
}

static int make_private(const char *results_path, const char *name, struct error *err)
{
    SCOPED_FREE char *path = path_join(results_path, name);
    return folder_make_private(path, err);
}

int workshop_prepare(struct workshop *workshop, struct error *err)
{
    struct station *station = &workshop->station;
    if (station->compiler.harness)
        return 0;
    if (secret_load(&workshop->secret, workshop->results_path, err) ||
        make_private(workshop->results_path, "cache", err) ||
        make_private(workshop->results_path, "inbox", err))
        return -1;
    return station_prepare(station, workshop->jail, err);
}

char *workshop_kept_object(const struct workshop *workshop, const char *hash)
{
    /* The assignment's `source` decides which of an upload's files is compiled. */
    const struct station *station = &workshop->station;
    uint64_t how = fingerprint_text(FINGERPRINT_START, path_name(station->compiler.harness));
    return xasprintf("%s/cache/objects/%s-%016" PRIx64 ".o", workshop->results_path, hash,
                     fingerprint_text(how, station->assignment->source));
}

static int build_upload(const struct workshop *workshop, const struct task *task,
                        struct entry *entry, struct result *result, struct error *err)
{
    const struct station *station = &workshop->station;
    double start_ms = clock_ms();
    SCOPED_FREE char *upload =
        intake_upload_path(&(struct results){.path = (char *)workshop->results_path}, task->sha256);
    SCOPED_SCRATCH struct scratch tree = {0};
    SCOPED_UNPACKED struct unpacked unpacked = {0};
    if (scratch_make(&tree, err) ||
        unpack_upload(station->course, workshop->jail, &station->assignment->limits, upload,
                      task->file_name, tree.path, &unpacked, err))
        return -1;
    result->phase_ms[PHASE_BUILD] += clock_ms() - start_ms;
    if (unpacked.rejection) {
        result_refuse(result, "rejected", unpacked.rejection);
        return 0;
    }
    if (unpacked.wrong_format)
        result_add_finding(result, "", "archive_format", "deduction",
                           xstrdup("It was not handed in as a gzipped tar named .tar.gz."));
    SCOPED_FREE char *kept = workshop_kept_object(workshop, task->sha256);
    struct origin origin = {.tree = tree.path, .kept = kept, .links = &unpacked.links};
    return entry_build(entry, station, &origin, result, err);
}

int workshop_judge(struct workshop *workshop, const struct task *task, struct result *result,
                   struct error *err)
{
    struct judge_options options = {
        .rounds = task->rounds,
        .first_round = task->first_round,
        .wait_for_quiet = true,
        .control = workshop->control.test && task->rounds ? &workshop->control : NULL,
    };
    workshop->station.student = task->submission_id ? task->student_id : STAFF_ID;
    if (!task->submission_id)
        return staff_judge(workshop, &options, result, err);
    if (task->cases.count)
        result_want_only(result, &task->cases);
    SCOPED_ENTRY struct entry entry = {0};
    if (build_upload(workshop, task, &entry, result, err))
        return -1;
    if (result->detail)
        return task->first_round ? error_set(err, "it built before, but now %s", result->detail)
                                 : 0;
    return judge_entry(&workshop->station, &entry, &options, result, err);
}

void workshop_close(struct workshop *workshop)
{
    entry_free(&workshop->control_entry);
    station_close(&workshop->station);
    free(workshop->oracles);
    free(workshop->flags);
    *workshop = (struct workshop){0};
}
