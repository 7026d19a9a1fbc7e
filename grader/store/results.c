#include "store/results.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

static int claim_for(struct results *results, const char *assignment, struct error *err)
{
    SCOPED_FREE char *owner = results_setting(results, "assignment");
    if (!*owner)
        store_exec(results->store, "set_setting", BIND("key", "assignment"),
                   BIND("value", assignment));
    else if (!text_equal(owner, assignment))
        return error_set(err, "'%s' holds the results of %s, not of %s; name another RESULTS",
                         results->path, owner, assignment);
    return store_check(results->store, err);
}

int results_open(struct results *results, const char *path, const char *assignment,
                 enum results_access access, struct error *err)
{
    *results = (struct results){.lock_fd = -1};
    SCOPED_FREE char *database = path_join(path, "grades.db");
    if (access != RESULTS_CREATE && !file_exists(database))
        return error_set(err, "there are no results in '%s'; `make grade` makes them", path);
    if (folder_make(path, err))
        return -1;
    results->path = realpath(path, NULL);
    if (!results->path)
        return error_errno(err, "cannot find '%s'", path);
    if (access != RESULTS_READ && take_lock(results, err))
        return -1;
    /* Grades are for the owner and the owner's group, whatever the umask allows to others. */
    mode_t usual = files_shut_others_out();
    results->store = store_open(database, err);
    umask(usual);
    if (!results->store)
        return -1;
    return assignment ? claim_for(results, assignment, err) : 0;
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
