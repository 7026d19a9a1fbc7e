#include "handout/rehearsal.h"

#include <inttypes.h>
#include <string.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/scratch.h"
#include "base/text.h"
#include "handout/handout.h"

/* The line with the counts, which only a selfcheck that came to its end prints. */
static const char CONCLUSION[] = " could not be checked";
static const char *const NOT_BUILT[] = {"The build failed", "would be rejected", ": not_built"};

#define RUN_TAR(folder_path, err, ...)                                                             \
    sandbox_run_tool(                                                                              \
        &(struct job){.argv = (char *[]){"tar", __VA_ARGS__, NULL}, .folder = (folder_path)},      \
        NULL, err)

/* Building the handout's cugrade takes longer than all the rest, so what was built from the same
 * sources with the same compilers is kept. Returns where, or NULL. */
static char *kept_path(const struct compiler *compiler, const char *handout, struct error *err)
{
    SCOPED_FREE char *tools = path_join(handout, "cugrade");
    SCOPED_LIST struct list names = {0}, paths = {0};
    uint64_t print = fingerprint_text(FINGERPRINT_START, path_name(compiler->harness));
    if (folder_walk(tools, &names, err))
        return NULL;
    for (size_t i = 0; i < names.count; i++)
        if (!path_within(names.items[i], "cases") && !path_within(names.items[i], "reference"))
            list_addf(&paths, "%s/%s", tools, names.items[i]);
    if (fingerprint_files(&print, &paths, err))
        return NULL;
    return xasprintf("%s/handouts/%016" PRIx64 ".tar", compiler->course->cache, print);
}

static int keep_build(const char *handout, const char *kept, struct error *err)
{
    SCOPED_FREE char *made = path_join(handout, "build.tar");
    if (RUN_TAR(handout, err, "--create", "--file=build.tar", "--exclude=oracles",
                "--exclude=problems", "cugrade/build"))
        return -1;
    return cache_keep(made, kept, err);
}

static int selfcheck(const struct compiler *compiler, const char *handout, struct outcome *outcome,
                     struct error *err)
{
    SCOPED_LIST struct list argv = {0}, environment = {0};
    /* Nothing that the staff's own make or shell has set may reach it. */
    list_add(&environment, "MAKEFLAGS=", "MAKELEVEL=0");
    list_add(&argv, "make", "selfcheck", "SRC=", "SANITIZE=", "VERBOSE=");
    list_addf(&argv, "BACKEND=%s", backend_name(compiler->toolkit->backend));
    struct job job = {
        .argv = argv.items, .folder = handout, .environment = &environment, .kept_bytes = 16 << 20};
    return sandbox_run(&job, outcome, err);
}

static bool went_through(const char *said)
{
    for (size_t i = 0; i < COUNT(NOT_BUILT); i++)
        if (strstr(said, NOT_BUILT[i]))
            return false;
    return strstr(said, CONCLUSION);
}

int rehearsal_run(const struct compiler *compiler, struct list *complaints, struct error *err)
{
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    SCOPED_FREE char *archive = path_join(scratch.path, ".tar.gz");
    SCOPED_FREE char *handout = path_join(scratch.path, compiler->assignment->name);
    if (handout_pack(compiler->course, compiler->assignment, archive, err) ||
        RUN_TAR(scratch.path, err, "--extract", "--file=.tar.gz"))
        return -1;
    SCOPED_FREE char *kept = kept_path(compiler, handout, err);
    SCOPED_CLOSE int lock_fd = kept ? file_lock_for(kept, err) : -1;
    if (lock_fd < 0)
        return -1;
    bool is_built = cache_holds(kept);
    if (is_built)
        descriptor_release(&lock_fd);
    SCOPED_OUTCOME struct outcome outcome = {0};
    if ((is_built && RUN_TAR(handout, err, "--extract", "--touch", "--file", kept)) ||
        selfcheck(compiler, handout, &outcome, err))
        return -1;
    SCOPED_FREE char *said = text_from_bytes(outcome.output.data, outcome.output.length);
    if (went_through(said))
        return is_built ? 0 : keep_build(handout, kept, err);
    list_addf(complaints, "`make selfcheck` in it says:\n%s", said);
    return 0;
}
