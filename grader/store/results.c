#include "store/results.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/files.h"
#include "base/text.h"

/* A POSIX lock, because it works over NFS and because forked workers do not inherit it. */
static int take_lock(struct results *results, struct error *err)
{
    SCOPED_FREE char *path = path_join(results->path, "lock");
    results->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0660);
    if (results->lock_fd < 0)
        return error_errno(err, "cannot open '%s'", path);
    struct flock whole = {.l_type = F_WRLCK};
    if (fcntl(results->lock_fd, F_SETLK, &whole)) {
        if (errno != EAGAIN && errno != EACCES)
            return error_errno(err, "cannot lock '%s'", path);
        char holder[256] = "";
        bool named = read(results->lock_fd, holder, sizeof holder - 1) > 0;
        printf("Waiting for '%s', held by %s.\n", results->path, named ? holder : "another run");
        if (fcntl(results->lock_fd, F_SETLKW, &whole))
            return error_errno(err, "cannot lock '%s'", path);
    }
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    const struct passwd *user = getpwuid(geteuid());
    if (ftruncate(results->lock_fd, 0) || lseek(results->lock_fd, 0, SEEK_SET) ||
        dprintf(results->lock_fd, "%s on %s (process %d)", user ? user->pw_name : "a user", host,
                getpid()) < 0)
        return error_errno(err, "cannot write '%s'", path);
    return 0;
}

/* What shows that a folder has held results. */
static const char *const RECORDS[] = {"grades.db", "secret", "uploads", "grades.csv"};

static const char RESTORE[] = "Nothing was changed. Restore it from a backup, or name another "
                              "RESULTS to start afresh.";

static bool holds(const char *path, const char *name)
{
    SCOPED_FREE char *inside = path_join(path, name);
    return file_exists(inside);
}

bool results_exist(const char *path)
{
    for (size_t i = 0; i < COUNT(RECORDS); i++)
        if (holds(path, RECORDS[i]))
            return true;
    return false;
}

/* It is put in place whole, so an empty database is always a damaged one. Grades are for the owner
 * and the owner's group, and SQLite alone would not let the group write. */
static int create_database(const char *path, const char *database, const char *assignment,
                           struct error *err)
{
    SCOPED_FREE char *name = draft_name();
    SCOPED_FREE char *partial = path_join(path, name);
    int fd = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0660);
    if (fd < 0 || close(fd))
        return error_errno(err, "cannot write '%s'", database);
    struct store *store = store_open(partial, err);
    if (store)
        store_exec(store, "set_setting", BIND("key", "assignment"), BIND("value", assignment));
    int status = store ? store_check(store, err) : -1;
    store_close(&store);
    if (!status && rename(partial, database))
        status = error_errno(err, "cannot write '%s'", database);
    unlink(partial);
    return status ? -1 : file_sync(path, err);
}

/* Format 1 kept the group from writing, whatever the umask. The lock shows what that was. */
static void share_like_lock(const char *path, const char *database)
{
    SCOPED_FREE char *lock = path_join(path, "lock");
    struct stat own, model;
    if (stat(database, &own) == 0 && stat(lock, &model) == 0 && own.st_uid == geteuid() &&
        (own.st_mode & 0777) == 0640 && (model.st_mode & S_IWGRP))
        chmod(database, 0660);
}

static int check(struct results *results, const char *assignment, enum results_access access,
                 struct error *err)
{
    if (access >= RESULTS_GRADE && store_check_whole(results->store, err))
        return error_set(err, "%s\n%s", err->text, RESTORE);
    SCOPED_FREE char *owner = results_setting(results, "assignment");
    if (store_check(results->store, err))
        return error_set(err, "%s\n%s", err->text, RESTORE);
    if (!*owner)
        return error_set(err, "'%s/grades.db' has been emptied.\n%s", results->path, RESTORE);
    if (assignment && !text_equal(owner, assignment))
        return error_set(err, "'%s' holds the results of %s, not of %s; name another RESULTS",
                         results->path, owner, assignment);
    if (access == RESULTS_EXPORT && store_exec(results->store, "has_unscored_uploads"))
        return error_set(err,
                         "the server has taken an upload that the grades in '%s' do not have yet; "
                         "run `make grade` first",
                         results->path);
    if (access >= RESULTS_GRADE && !holds(results->path, "secret") &&
        store_exec(results->store, "has_runs"))
        return error_set(err,
                         "'%s/secret' is gone, and a new one would give later work other hidden "
                         "data than the class had.\n%s",
                         results->path, RESTORE);
    return 0;
}

int results_open(struct results *results, const char *path, const char *assignment,
                 enum results_access access, struct error *err)
{
    *results = (struct results){.lock_fd = -1};
    SCOPED_FREE char *database = path_join(path, "grades.db");
    if (access != RESULTS_CREATE && !results_exist(path))
        return error_set(err, "there are no results in '%s'; `make grade` makes them", path);
    if (folder_make(path, err))
        return -1;
    results->path = realpath(path, NULL);
    if (!results->path)
        return error_errno(err, "cannot find '%s'", path);
    if ((access >= RESULTS_GRADE && take_lock(results, err)) ||
        (!results_exist(path) && create_database(path, database, assignment, err)))
        return -1;
    if (!file_exists(database))
        return error_set(err, "'%s' is gone, but the folder has held results.\n%s", database,
                         RESTORE);
    share_like_lock(path, database);
    results->store = store_open_existing(database, err);
    return results->store ? check(results, assignment, access, err) : -1;
}

void results_close(struct results *results)
{
    if (!results->path)
        return;
    store_close(&results->store);
    descriptor_release(&results->lock_fd);
    free(results->path);
    results->path = NULL;
}

char *results_setting(const struct results *results, const char *key)
{
    SCOPED_QUERY struct query *row = store_query(results->store, "get_setting", BIND("key", key));
    return xstrdup(query_next(row) ? query_text(row, "value") : "");
}
