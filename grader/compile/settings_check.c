/* build_check_settings: a flag or a header that cannot work is the staff's fault, and is found
 * before any student's work meets it. */
#include "compile/build.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/text.h"

static const char PROBE[] = "probe.cu";

static int try_source(const struct compiler *compiler, const char *folder, const char *text,
                      const char *complaint, struct error *err)
{
    SCOPED_FREE char *path = path_join(folder, PROBE), *how = NULL;
    SCOPED_BUILD struct build build = {0};
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, compiler->toolkit->nvcc);
    compiler_add_flags(compiler, &argv);
    list_add(&argv, "-c", PROBE, "-o", "probe.o");
    if (file_write(path, text, strlen(text), err) ||
        build_step(&build, compiler, folder, &argv, "probe.o", &how, err))
        return -1;
    return how ? error_set(err, "%s: nvcc %s\n%s", complaint, how, buffer_text(&build.log)) : 0;
}

/* Those in folders below, or with other endings, are parts that these include. */
static int try_headers(const struct compiler *compiler, const char *folder, struct error *err)
{
    const struct build_settings *settings = &compiler->assignment->build;
    for (size_t i = 0; i < settings->headers.count; i++) {
        const char *name = settings->headers.items[i];
        if (fnmatch("*.@(h|hh|hpp|cuh)", name, FNM_EXTMATCH | FNM_PATHNAME))
            continue;
        SCOPED_FREE char *text = xasprintf("#include \"" TESTER "/%s\"\n", name);
        SCOPED_FREE char *complaint = xasprintf(
            "the assignment's header '%s/%s' does not compile by itself", settings->tester, name);
        if (try_source(compiler, folder, text, complaint, err))
            return -1;
    }
    return 0;
}

/* The compiler passes over a missing folder, and would fail only the students who need it. */
static int check_includes(const struct assignment *assignment, struct error *err)
{
    const struct list *folders = &assignment->build.includes;
    for (size_t i = 0; i < folders->count; i++)
        if (*folders->items[i] == '/' && !folder_exists(folders->items[i]))
            return error_set(err,
                             "%s: [build] flags name the folder '%s', which this machine lacks",
                             assignment->config.path, folders->items[i]);
    return 0;
}

int build_check_settings(const struct compiler *compiler, struct error *err)
{
    const struct assignment *assignment = compiler->assignment;
    const struct build_settings *settings = &assignment->build;
    const struct toolkit *toolkit = compiler->toolkit;
    if (!build_settings_are_own(settings))
        return 0;
    if (check_includes(assignment, err))
        return -1;
    SCOPED_FREE char *facts = xasprintf("%s %s %s %s", toolkit->version, toolkit->target,
                                        toolkit->host.identity, assignment->encoding);
    SCOPED_FREE char *proof = xasprintf("%s/settings/%016" PRIx64, compiler->course->cache,
                                        fingerprint_text(settings->version, facts));
    if (cache_holds(proof))
        return 0;
    SCOPED_SCRATCH struct scratch scratch = {0};
    SCOPED_FREE char *complaint =
        xasprintf("%s: the flags of [build] do not work", assignment->config.path);
    if (scratch_make(&scratch, err) || compiler_supply_headers(compiler, scratch.path, err) ||
        (settings->flags.count && try_source(compiler, scratch.path, "", complaint, err)) ||
        try_headers(compiler, scratch.path, err))
        return -1;
    return cache_write(proof, facts, strlen(facts), err);
}
