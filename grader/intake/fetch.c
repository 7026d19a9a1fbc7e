#include "intake/fetch.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "intake/names.h"
#include "sandbox/sandbox.h"

enum { MAX_RECORD_BYTES = 128, MAX_OUTPUT_BYTES = 1 << 20 };

/* Beside the student's folder and not in it, where a repository could bring its own. */
static char *record_path(const char *folder, const char *name)
{
    return xasprintf("%s/.commits/%s", folder, name);
}

char *fetch_commit_of(const char *folder, const char *name)
{
    SCOPED_FREE char *path = record_path(folder, name);
    SCOPED_BUFFER struct buffer record = {0};
    struct error ignored;
    return file_read(path, MAX_RECORD_BYTES, &record, &ignored) ? NULL
                                                                : name_printable(record.data);
}

/* Not jailed, for git needs the network and the TA's credentials. Instead it is allowed only
 * transports that run no command of the url's choosing, and nothing that would wait for a reply. */
static int run_git(const struct fetch *fetch, const char *work, const char *const *arguments,
                   struct buffer *output, struct error *err)
{
    SCOPED_LIST struct list argv = {0}, environment = {0};
    list_add(&argv, "git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c",
             "core.autocrlf=false");
    list_add_all(&argv, arguments);
    list_addf(&environment, "GIT_ALLOW_PROTOCOL=https:ssh%s", fetch->allow_local ? ":file" : "");
    list_add(&environment, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never",
             "GCM_INTERACTIVE=never", "GIT_LFS_SKIP_SMUDGE=1");
    struct job job = {
        .argv = argv.items,
        .folder = work,
        .environment = &environment,
        .wall_ms = fetch->wall_ms,
        .memory_bytes = (size_t)fetch->limits->memory_mib << 20,
        .disk_bytes = (size_t)fetch->limits->unpacked_mib << 20,
        .output_bytes = MAX_OUTPUT_BYTES,
    };
    return sandbox_run_tool(&job, output, err);
}

static int clone_into(const struct fetch *fetch, const char *url, const char *work, char **commit,
                      struct error *err)
{
    if (*url == '-')
        return error_set(err, "'%s' is not a url", url);
    bool is_path = *url == '/' || !strchr(url, ':') || text_starts(url, "file:");
    if (is_path && !fetch->allow_local)
        return error_set(err, "'%s' is a place on this machine; --local allows that", url);
    /* git starts elsewhere, so a relative path would lead astray. */
    SCOPED_FREE char *absolute = is_path ? realpath(url, NULL) : NULL;
    const char *const clone[] = {"clone",       "--quiet",
                                 "--depth=1",   "--no-local",
                                 "--template=", "--no-recurse-submodules",
                                 "--",          absolute ? absolute : url,
                                 "files",       NULL};
    const char *const head[] = {"--git-dir=files/.git", "rev-parse", "--verify", "HEAD", NULL};
    SCOPED_BUFFER struct buffer output = {0};
    if (folder_make(work, err) || run_git(fetch, work, clone, NULL, err))
        return -1;
    if (run_git(fetch, work, head, &output, err))
        return error_set(err, "'%s' has no commit on its default branch", url);
    *commit = name_printable(buffer_text(&output));
    return 0;
}

static char *folder_name(const struct roster_entry *student)
{
    char *name = xasprintf("%s-%.120s", student->id, student->name);
    for (char *slash; (slash = strchr(name, '/'));)
        *slash = '_';
    SCOPED_FREE char *whole = name;
    return name_printable(whole);
}

static int put_in_place(const struct fetch *fetch, const char *work, const char *name,
                        const char *commit, struct error *err)
{
    SCOPED_FREE char *files = path_join(work, "files"), *history = path_join(files, ".git");
    SCOPED_FREE char *target = path_join(fetch->folder, name);
    SCOPED_FREE char *record = record_path(fetch->folder, name);
    if (file_exists(target) && !file_exists(record))
        return error_set(err, "'%s' is in the way, and no fetch put it there", target);
    folder_remove(history);
    if (file_write(record, commit, strlen(commit), err))
        return -1;
    folder_remove(target);
    return rename(files, target) ? error_errno(err, "cannot make '%s'", target) : 0;
}

int fetch_student(const struct fetch *fetch, const struct roster_entry *student, char **commit,
                  struct error *err)
{
    *commit = NULL;
    /* On the drop folder's own file system, so that the files can be moved into place. */
    SCOPED_FREE char *work = xasprintf("%s/.fetching-%s", fetch->folder, student->id);
    SCOPED_FREE char *name = folder_name(student);
    folder_remove(work);
    bool failed = clone_into(fetch, student->url, work, commit, err) ||
                  put_in_place(fetch, work, name, *commit, err);
    folder_remove(work);
    return failed ? -1 : 0;
}
