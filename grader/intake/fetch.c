#include "intake/fetch.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"
#include "intake/names.h"
#include "intake/repository_url.h"
#include "sandbox/sandbox.h"

enum { MAX_RECORD_BYTES = 128, MAX_OUTPUT_BYTES = 1 << 20, MAX_PARTS = 16 };
enum { NO_SUCH_REVISION = 1 };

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
             "GCM_INTERACTIVE=never", "GIT_LFS_SKIP_SMUDGE=1", "LC_ALL=C");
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

/* Fetches the longest start of `below` that is a branch, a tag or a commit, or with none the
 * default branch. Sets *used to the number of its parts. */
static int fetch_revision(const struct fetch *fetch, const char *url, const struct list *below,
                          const char *work, size_t *used, struct error *err)
{
    for (*used = below->count;; --*used) {
        SCOPED_FREE char *revision =
            *used ? list_join(&(struct list){below->items, *used}, "/") : xstrdup("HEAD");
        const char *const arguments[] = {
            "-C", "files", "fetch",  "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules",
            "--", url,     revision, NULL};
        if (run_git(fetch, work, arguments, NULL, err) == 0)
            return 0;
        if (!strcasestr(err->text, "couldn't find remote ref") &&
            !strcasestr(err->text, "invalid refspec"))
            return -1;
        if (*used <= 1)
            return NO_SUCH_REVISION;
    }
}

/* The folder that the rest of `below` names, as far as that is one. No link is followed. */
static char *folder_below(const char *files, const struct list *below, size_t used)
{
    char *folder = xstrdup(files);
    for (size_t i = used; i < below->count && *below->items[i] != '.'; i++) {
        SCOPED_FREE char *inner = path_join(folder, below->items[i]);
        struct stat status;
        if (lstat(inner, &status) || !S_ISDIR(status.st_mode))
            break;
        free(folder);
        folder = xstrdup(inner);
    }
    return folder;
}

/* Sets *files to the folder with the student's work, and *commit. Free both. */
static int clone_into(const struct fetch *fetch, const struct repository *repository,
                      const char *work, char **files, char **commit, struct error *err)
{
    SCOPED_LIST struct list below = {0};
    SCOPED_FREE char *url = repository_url_split(repository->url, &below);
    if (*repository->branch) {
        list_free(&below);
        list_add(&below, repository->branch);
    }
    if (*url == '-' || below.count > MAX_PARTS)
        return error_set(err, "'%s' is not a url", repository->url);
    bool is_path = *url == '/' || !strchr(url, ':') || text_starts(url, "file:");
    if (is_path && !fetch->allow_local)
        return error_set(err, "'%s' is a place on this machine; --local allows that", url);
    /* git starts elsewhere, so a relative path would lead astray. */
    SCOPED_FREE char *absolute = is_path ? realpath(url, NULL) : NULL;
    const char *const init[] = {"init", "--quiet", "--template=", "files", NULL};
    const char *const checkout[] = {"-C", "files", "checkout", "--quiet", "FETCH_HEAD", "--", NULL};
    const char *const head[] = {"-C", "files", "rev-parse", "--verify", "HEAD", NULL};
    if (folder_make(work, err) || run_git(fetch, work, init, NULL, err))
        return -1;
    size_t used;
    int status = fetch_revision(fetch, absolute ? absolute : url, &below, work, &used, err);
    SCOPED_FREE char *wanted = list_join(&below, "/"), *top = path_join(work, "files");
    if (status == NO_SUCH_REVISION)
        return below.count ? error_set(err, "'%s' has no branch '%s'", url, wanted)
                           : error_set(err, "'%s' has no commit on its default branch", url);
    SCOPED_BUFFER struct buffer output = {0};
    if (status || run_git(fetch, work, checkout, NULL, err) ||
        run_git(fetch, work, head, &output, err))
        return -1;
    *commit = name_printable(buffer_text(&output));
    /* A link to a file means its repository, of which the file is only a part. */
    SCOPED_FREE char *folder = folder_below(top, &below, used);
    *files = xstrdup(strstr(repository->url, "/tree/") ? folder : top);
    return 0;
}

char *fetch_folder_name(const struct roster_entry *student)
{
    char *name = xasprintf("%s-%.120s", student->id, student->name);
    for (char *slash; (slash = strchr(name, '/'));)
        *slash = '_';
    SCOPED_FREE char *whole = name;
    return name_printable(whole);
}

static int put_in_place(const struct fetch *fetch, const char *files, const char *name,
                        const char *commit, struct error *err)
{
    SCOPED_FREE char *history = path_join(files, ".git");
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

/* Without a sign of the repository, its student would seem to have handed in nothing. */
static int leave_link(const struct fetch *fetch, const struct repository *repository,
                      struct error *err)
{
    SCOPED_FREE char *target = path_join(fetch->folder, repository->name);
    SCOPED_FREE char *link = xasprintf("%s" LINK_EXTENSION, target),
                     *url = name_printable(repository->url);
    SCOPED_FREE char *text = xasprintf("[InternetShortcut]\nURL=%s\n", url);
    if (!repository->has_page && !folder_exists(target))
        return file_write(link, text, strlen(text), err);
    remove(link);
    return 0;
}

int fetch_repository(const struct fetch *fetch, const struct repository *repository, char **commit,
                     struct error *err)
{
    *commit = NULL;
    /* On the drop folder's own file system, so that the files can be moved into place. */
    SCOPED_FREE char *work = xasprintf("%s/.fetching-%s", fetch->folder, repository->name);
    SCOPED_FREE char *files = NULL;
    folder_remove(work);
    bool failed = clone_into(fetch, repository, work, &files, commit, err) ||
                  put_in_place(fetch, files, repository->name, *commit, err);
    folder_remove(work);
    return leave_link(fetch, repository, err) || failed ? -1 : 0;
}
