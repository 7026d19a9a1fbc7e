#include "dispatch/worker_env.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "course/cases.h"
#include "sandbox/jail.h"
#include "sandbox/ulimit.h"

int worker_env_open_jail(struct jail *jail, const struct course *course, const char *results_path,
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
    /* Intake needs a sandbox but no toolkit. A missing toolkit is reported when it is needed. */
    struct toolkit toolkit;
    toolkit_find(&toolkit, err);
    int status = jail_open(jail, &toolkit.folders, &hidden, err);
    list_extend(&jail->environment, &toolkit.host.environment);
    toolkit_free(&toolkit);
    if (status)
        return error_set(err,
                         "%s\nTo grade without one, letting students' code do all that you "
                         "can, say SANDBOX=no (--no-sandbox).",
                         err->text);
    return 0;
}

int worker_env_open(struct worker_env *env, const struct course *course,
                    const struct assignment *assignment, const char *results_path,
                    const char *backend, const struct jail *jail, struct error *err)
{
    *env = (struct worker_env){.results_path = results_path,
                               .oracles = path_join(results_path, "cache/oracles")};
    return machine_open(&env->machine, course, assignment, backend, jail, err);
}

static int make_private(const char *results_path, const char *name, struct error *err)
{
    SCOPED_FREE char *path = path_join(results_path, name);
    return folder_make_private(path, err);
}

static int check_ulimit(const struct limits *limits, struct error *err)
{
    struct job most = {
        .wall_ms = 1000 * MAX(limits->compile_s, limits->startup_s + limits->call_s),
        .memory_bytes = MAX(limits->compile_memory_mib, limits->memory_mib) << 20,
        .disk_bytes = limits->disk_mib << 20,
    };
    if (ulimit_check(&most, err))
        return error_set(err,
                         "%s, which is less than students are allowed; grade on a compute node, "
                         "or lower the assignment's [limits]",
                         err->text);
    return 0;
}

int worker_env_prepare(struct worker_env *env, struct error *err)
{
    if (env->machine.harness)
        return 0;
    if (check_ulimit(&env->machine.assignment->limits, err) ||
        secret_load(&env->secret, env->results_path, err) ||
        cases_draw(env->machine.assignment, secret_derive, &env->secret, err) ||
        make_private(env->results_path, "cache", err) ||
        make_private(env->results_path, "inbox", err))
        return -1;
    return machine_prepare(&env->machine, err);
}

void worker_env_close(struct worker_env *env)
{
    machine_close(&env->machine);
    free(env->oracles);
    *env = (struct worker_env){0};
}

struct judging worker_env_judging(const struct worker_env *env, const struct gpu_slot *slot,
                                  const char *student)
{
    return (struct judging){.machine = &env->machine,
                            .slot = slot,
                            .student = student,
                            .seeds = {secret_derive, &env->secret},
                            .oracles = env->oracles};
}

char *worker_env_kept_object(const struct worker_env *env, const char *hash)
{
    /* The assignment's `source` decides which of an upload's files is compiled, its `encoding` how
     * they are read, its audits whether host code is counted, and its build the rest. */
    uint64_t how =
        fingerprint_text(env->machine.assignment->build.version, path_name(env->machine.harness));
    how += env->machine.assignment->gpu_rules && env->machine.assignment->checks;
    if (*env->machine.assignment->encoding)
        how = fingerprint_text(how, env->machine.assignment->encoding);
    return xasprintf("%s/cache/objects/%s-%016" PRIx64 ".o", env->results_path, hash,
                     fingerprint_text(how, env->machine.assignment->source));
}
