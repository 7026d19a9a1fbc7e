/* The program style: the student's Makefile builds a whole program, whose one call is of its main.
 *
 * It gets its input and gives its output as files, in a folder that it may have done anything to.
 * So they are touched only while it is stopped or dead, and no link in there is followed. */
#include "judge/style.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

/* Each call starts CUDA anew, which takes far longer than the call. */
enum { MOST_SAMPLES = 2 };

static int build(struct binaries *binaries, const struct compiler *compiler,
                 const struct origin *origin, const struct run_result *result, struct error *err)
{
    (void)result;
    return build_make(&binaries->build, compiler, origin->tree, origin->source, binaries->runners,
                      err);
}

static void add_command(struct list *argv, const struct assignment *assignment, const char *program)
{
    (void)program;
    list_addf(argv, "./%s", assignment->program.name);
    list_add(argv, assignment->program.input);
}

/* The program runs among copies of the files that were made with it, and is told the name of its
 * input on standard input too. */
static int fill_folder(struct runner *runner, struct job *job, struct error *err)
{
    SCOPED_FREE char *made = path_parent(runner->program);
    SCOPED_FREE char *line = xasprintf("%s\n", runner->judging->machine->assignment->program.input);
    free(runner->input_path);
    job->input = runner->input_path = path_join(runner->folder.path, ".stdin");
    job->readable = NULL;
    if (folder_copy(made, runner->folder.path, err))
        return -1;
    folder_remove(runner->input_path);
    return file_write(runner->input_path, line, strlen(line), err);
}

/* The file's path, in a folder whose permissions are ours again. Free it. */
static char *reclaim(const char *folder, const char *name)
{
    chmod(folder, 0700);
    return path_join(folder, name);
}

/* Also removes any output that is there. */
static int write_input(const char *folder, struct fixture *fixture, uint32_t number,
                       struct error *err)
{
    const struct program *program = &fixture->judging->machine->assignment->program;
    SCOPED_BUFFERS struct buffers buffers = {0};
    if (buffers_open(&buffers, &fixture->test->plan, err) ||
        fixture_write(fixture, number, buffers.inputs, err))
        return -1;
    SCOPED_FREE char *input = reclaim(folder, program->input);
    SCOPED_FREE char *output = reclaim(folder, program->output);
    folder_remove(input);
    folder_remove(output);
    FILE *file = fopen(input, "wxe");
    size_t bytes = fixture->test->plan.input_bytes[0];
    bool written = file && fwrite(buffers.inputs[0], 1, bytes, file) == bytes;
    return !file || fclose(file) || !written ? error_errno(err, "cannot write '%s'", input) : 0;
}

static void judge_file(const char *path, size_t bytes, char *why)
{
    const char *name = path_name(path);
    struct stat status;
    if (lstat(path, &status))
        snprintf(why, PROBLEM_WHY_BYTES, "it wrote no %s into the folder that it ran in", name);
    else if (!S_ISREG(status.st_mode))
        snprintf(why, PROBLEM_WHY_BYTES, "%s is %s, and must be a plain file", name,
                 S_ISLNK(status.st_mode) ? "a link" : "a folder or a special file");
    else if ((size_t)status.st_size < bytes)
        snprintf(why, PROBLEM_WHY_BYTES, "%s is short: it has %zu bytes, and should have %zu", name,
                 (size_t)status.st_size, bytes);
    else if ((size_t)status.st_size > bytes)
        snprintf(why, PROBLEM_WHY_BYTES, "%s has %zu extra bytes after the %zu that it should have",
                 name, (size_t)status.st_size - bytes, bytes);
}

/* Leaves `why`, which holds PROBLEM_WHY_BYTES, empty if the output is there and right. */
static int check_output(const char *folder, const struct fixture *fixture, char *why,
                        bool *lacks_file, struct error *err)
{
    SCOPED_FREE char *path = reclaim(folder, fixture->judging->machine->assignment->program.output);
    size_t bytes = fixture->test->plan.output_bytes[0];
    *why = '\0';
    judge_file(path, bytes, why);
    if ((*lacks_file = *why))
        return 0;
    SCOPED_BUFFERS struct buffers buffers = {0};
    if (buffers_open(&buffers, &fixture->test->plan, err))
        return -1;
    /* open() without a mode, a common slip, leaves a file that even its owner cannot read. */
    chmod(path, 0600);
    SCOPED_CLOSE int fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    for (size_t done = 0; done < bytes;) {
        ssize_t got = read(fd, (char *)buffers.outputs[0] + done, bytes - done);
        if (got <= 0)
            return error_errno(err, "cannot read '%s'", path);
        done += got;
    }
    char mistake[PROBLEM_WHY_BYTES] = "";
    if (!fixture_check(fixture, (const void *const *)buffers.outputs, mistake))
        snprintf(why, PROBLEM_WHY_BYTES, "in %.40s, %.200s", path_name(path), mistake);
    return 0;
}

/* A program answers when its main is over. If the output is not right by then, a global's
 * destructor may yet flush it: the program goes on to its end, and so does its clock. */
static int call_program(struct session *session, const struct call *call,
                        struct judgement *judgement, struct error *err)
{
    struct runner *runner = &session->runner;
    const char *folder = runner->folder.path;
    char why[PROBLEM_WHY_BYTES];
    if (write_input(folder, call->fixture, call->input, err) ||
        session_time_call(session, call, (struct clock_hooks){0}, err) ||
        check_output(folder, call->fixture, why, &judgement->lacks_file, err))
        return -1;
    if (runner->alive && (*why || runner->under_tool) &&
        (runner_let_exit(runner, call->limit_ms, err) ||
         check_output(folder, call->fixture, why, &judgement->lacks_file, err)))
        return -1;

    struct observation seen = session_observe(session);
    seen.mistake = *why ? why : NULL;
    if (seen.ending == ENDING_EXITED && (!*why || outcome_succeeded(&runner->child.outcome)))
        seen.ending = ENDING_NONE;
    verdict_decide(&seen, judgement);
    return 0;
}

/* With a process for each call there is nothing to warm up. */
static int run_series(struct session *session, const struct series_plan *plan,
                      struct series *series, struct error *err)
{
    struct call call = plan->call;
    series->count = 0;
    do {
        if (session_call(session, &call, &series->judgement, err))
            return -1;
        call.input++;
        call.limit_ms = plan->later_limit_ms;
        series->ms[series->count++] = series->judgement.ms;
    } while (series->judgement.verdict == VERDICT_PASSED && series->count < plan->most &&
             series->count < MOST_SAMPLES);
    return 0;
}

const struct call_style PROGRAM_STYLE = {
    .harness = {.name = "program",
                .left_out = "main.cpp call.cpp device_call.cpp placement.cpp",
                .has_make_tools = true},
    .build = build,
    .add_command = add_command,
    .fill_folder = fill_folder,
    .call = call_program,
    .run_series = run_series,
    .early_end = "",
    .one_call_per_process = true,
    .writes_files = true,
    /* It has no vectors to pin, and no earlier call whose memory it could recycle. */
    .has_timed_condition = false,
    /* CUDA's runtime is linked into it, whether or not it has a kernel. */
    .imports_show_kernels = false,
    /* Reading and writing its files leaves the GPU idle for most of an honest program's time. */
    .idleness_is_evidence = false,
};
