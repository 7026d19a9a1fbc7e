#include "judge/program.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

/* The file's path, in a folder whose permissions are ours again. Free it. */
static char *reclaim(const char *folder, const char *name)
{
    chmod(folder, 0700);
    return path_join(folder, name);
}

int program_write_input(const char *folder, struct fixture *fixture, uint32_t number,
                        struct error *err)
{
    const struct program *program = &fixture->station->assignment->program;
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

int program_check_output(const char *folder, const struct fixture *fixture, char *why,
                         struct error *err)
{
    SCOPED_FREE char *path = reclaim(folder, fixture->station->assignment->program.output);
    size_t bytes = fixture->test->plan.output_bytes[0];
    *why = '\0';
    judge_file(path, bytes, why);
    if (*why)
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
