#include "dispatch/submission.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/files.h"
#include "compile/libraries.h"
#include "dispatch/checksum.h"
#include "dispatch/handed_in.h"
#include "dispatch/untouched.h"
#include "intake/intake.h"
#include "intake/unpack.h"
#include "judge/canary.h"

/* Reports and the check for copies load a run's sources whole. */
enum { MOST_FILE_BYTES = 1 << 20, MOST_SOURCE_BYTES = 4 << 20 };

/* The note leaves the file's name out, so that a renamed copy is still identical. */
static int keep_note(const char *path, size_t bytes, struct buffer *content, struct error *err)
{
    struct checksum checksum;
    if (checksum_file(path, &checksum, err))
        return -1;
    buffer_printf(content, "// Too large to keep here: %zu bytes, SHA-256 %s\n", bytes,
                  checksum.hex);
    return 0;
}

/* The build lists the main source first, so no header can crowd it out. */
static int keep_sources(const struct build *build, struct run_result *result, struct error *err)
{
    size_t room = MOST_SOURCE_BYTES;
    for (size_t i = 0; i < build->files.count; i++) {
        struct source_file *file = ARRAY_ADD(result->sources, result->source_count);
        SCOPED_FREE char *path = path_join(build->scratch.path, build->files.items[i]);
        file->path = xstrdup(build->files.items[i]);
        struct stat status;
        if (stat(path, &status))
            return error_errno(err, "cannot look at '%s'", path);
        size_t bytes = status.st_size;
        bool fits = bytes <= MOST_FILE_BYTES && bytes <= room;
        if (fits ? file_read(path, bytes, &file->content, err)
                 : keep_note(path, bytes, &file->content, err))
            return -1;
        room -= fits ? bytes : 0;
    }
    return 0;
}

/* The unpacker would blame the student for damage to our copy. */
static int check_upload(const char *upload, const struct task *task, struct error *err)
{
    struct checksum found;
    if (checksum_file(upload, &found, err))
        return -1;
    if (!text_equal(found.hex, task->sha256))
        return error_set(
            err,
            "the kept upload '%s' no longer matches its SHA-256; restore it, or remove it and "
            "grade with the original among the submissions",
            upload);
    return 0;
}

static int unpack_once(const struct machine *machine, const char *upload, const char *file_name,
                       struct scratch *tree, struct unpacked *unpacked, struct error *err)
{
    scratch_remove(tree);
    unpacked_free(unpacked);
    if (scratch_make(tree, err))
        return -1;
    return unpack_upload(machine->course, machine->jail, &machine->assignment->limits, upload,
                         file_name, tree->path, unpacked, err);
}

/* An unpacker that crashes or hangs rejects the upload, so the canary's rule holds here too. */
static int unpack(const struct machine *machine, const char *upload, const char *file_name,
                  struct scratch *tree, struct unpacked *unpacked, struct error *err)
{
    if (unpack_once(machine, upload, file_name, tree, unpacked, err))
        return -1;
    if (!unpacked->rejection)
        return 0;
    SCOPED_FREE char *canary = canary_source(machine->course);
    if (unpack_once(machine, canary, path_name(canary), tree, unpacked, err))
        return -1;
    if (unpacked->rejection)
        return error_set(err, "cannot unpack even a file that is known to be right: %s",
                         unpacked->rejection);
    return unpack_once(machine, upload, file_name, tree, unpacked, err);
}

static int build_upload(const struct worker_env *env, const struct judging *judging,
                        const struct task *task, const char *upload, struct scratch *tree,
                        struct binaries *binaries, struct run_result *result, struct error *err)
{
    double start_ms = clock_ms();
    SCOPED_UNPACKED struct unpacked unpacked = {0};
    if (unpack(&env->machine, upload, task->file_name, tree, &unpacked, err))
        return -1;
    result->phase_ms[PHASE_BUILD] += clock_ms() - start_ms;
    if (unpacked.rejection) {
        run_result_refuse(result, "rejected", unpacked.rejection);
        return 0;
    }
    if (task->submission_id && !task->first_round && !task->is_practice &&
        handed_in_record(tree->path, env->results_path, result, err))
        return -1;
    if (unpacked.wrong_format)
        run_result_add_finding(result, "", "archive_format", "deduction",
                               xstrdup("It was not handed in as a gzipped tar named .tar.gz."));
    SCOPED_FREE char *kept = worker_env_kept_object(env, task->sha256);
    struct origin origin = {.tree = tree->path, .kept = kept, .links = &unpacked.links};
    if (binaries_build(binaries, judging, &origin, result, err))
        return -1;
    if (task->first_round)
        return 0;
    struct compiler compiler = machine_compiler(&env->machine);
    if (untouched_check(&compiler, &binaries->build, tree->path, result, err))
        return -1;
    return keep_sources(&binaries->build, result, err);
}

/* Work whose source could not be read as text counts only if nothing went wrong with it. */
static int check_doubt(const struct build *build, const struct run_result *result,
                       struct error *err)
{
    bool failed = result->detail || run_result_count_failures(result);
    for (size_t i = 0; i < result->finding_count; i++)
        failed |= text_equal(result->findings[i].severity, "violation");
    if (!build->doubt || !failed)
        return 0;
    error_write(err, 0, "it failed, perhaps only because %s", build->doubt);
    return SUBMISSION_UNREADABLE;
}

/* Nor does a build that failed for want of a part of the CUDA Toolkit. */
static int check_libraries(const struct machine *machine, const struct build *build,
                           struct error *err)
{
    struct compiler compiler = machine_compiler(machine);
    SCOPED_LIST struct list missing = {0};
    if ((build->failure || build->link_failure) &&
        libraries_find_missing(&compiler, buffer_text(&build->log), &missing, err))
        return -1;
    if (!missing.count)
        return 0;
    SCOPED_FREE char *names = list_join(&missing, " and ");
    error_write(err, 0, "it uses a part of the CUDA Toolkit that is not here; install %s", names);
    return SUBMISSION_UNREADABLE;
}

int submission_judge(const struct worker_env *env, const struct gpu_slot *slot,
                     const struct task *task, const struct control_plan *control,
                     struct long_calls *long_calls, struct run_result *result, struct error *err)
{
    SCOPED_FREE char *upload =
        intake_upload_path(&(struct results){.path = (char *)env->results_path}, task->sha256);
    if (check_upload(upload, task, err))
        return SUBMISSION_UNREADABLE;
    struct judging judging = worker_env_judging(env, slot, task->student_id);
    if (task->cases.count)
        run_result_want_only(result, &task->cases);
    for (size_t i = 0; task->is_practice && i < result->case_count; i++)
        result->cases[i].wanted &= !result->cases[i].test->hidden;
    judging.has_only_secret_data = task->is_practice && task->first_round;
    SCOPED_BINARIES struct binaries binaries = {0};
    SCOPED_SCRATCH struct scratch tree = {0};
    if (build_upload(env, &judging, task, upload, &tree, &binaries, result, err))
        return -1;
    int status = check_libraries(&env->machine, &binaries.build, err);
    if (status)
        return status;
    if (result->detail)
        return task->first_round ? error_set(err, "it built before, but now %s", result->detail)
                                 : check_doubt(&binaries.build, result, err);
    struct judge_options options = {
        .rounds = task->rounds,
        .first_round = task->first_round,
        .time_public = task->is_practice,
        .wait_for_quiet = true,
        .analyses = !task->first_round && env->machine.assignment->checks,
        .long_calls = long_calls,
        .control = control && control->test && task->rounds ? control : NULL,
    };
    if (judge_cases(&judging, &binaries, &options, result, err))
        return -1;
    return task->first_round ? 0 : check_doubt(&binaries.build, result, err);
}
