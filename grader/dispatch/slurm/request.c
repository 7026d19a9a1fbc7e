#include "dispatch/slurm/request.h"

#include "base/files.h"
#include "base/text.h"

struct wishes {
    const char *clusters, *partition, *account, *gres, *constraint, *memory, *time, *options;
    int64_t cpus, submissions_per_job, jobs_at_once;
};

static const struct field wish_fields[] = {
    FIELD_TEXT(struct wishes, clusters, ""),
    FIELD_TEXT(struct wishes, partition, ""),
    FIELD_TEXT(struct wishes, account, ""),
    FIELD_TEXT(struct wishes, gres, "gpu:1"),
    FIELD_TEXT(struct wishes, constraint, ""),
    FIELD_INT(struct wishes, cpus, "8", 1, 1024),
    FIELD_TEXT(struct wishes, memory, "16G"),
    FIELD_TEXT(struct wishes, time, "1:00:00"),
    FIELD_TEXT(struct wishes, options, ""),
    FIELD_INT(struct wishes, submissions_per_job, "25", 1, 1e6),
    FIELD_INT(struct wishes, jobs_at_once, "8", 1, 1000),
    {0},
};

static void ask_for(struct list *options, const char *name, const char *value)
{
    if (*value)
        list_addf(options, "--%s=%s", name, value);
}

/* Of Slurm's commands only sbatch reads the first variable. As an option, it reaches them all, and
 * is kept with a batch. */
static const char *default_clusters(void)
{
    const char *clusters = getenv("SBATCH_CLUSTERS");
    clusters = clusters ? clusters : getenv("SLURM_CLUSTERS");
    return clusters ? clusters : "";
}

int slurm_request_read(struct slurm_request *request, const struct assignment *assignment,
                       const char *backend, const char *more, struct error *err)
{
    struct wishes wishes;
    if (section_bind(config_section(&assignment->config, "slurm"), wish_fields, &wishes, NULL, err))
        return -1;
    *request = (struct slurm_request){{0}, wishes.submissions_per_job, wishes.jobs_at_once};
    struct list *options = &request->options;
    list_add(options, "--nodes=1", "--ntasks=1");
    list_addf(options, "--cpus-per-task=%d", (int)wishes.cpus);
    ask_for(options, "clusters", *wishes.clusters ? wishes.clusters : default_clusters());
    ask_for(options, "partition", wishes.partition);
    ask_for(options, "account", wishes.account);
    ask_for(options, "gres", backend && text_equal(backend, "emulator") ? "" : wishes.gres);
    ask_for(options, "constraint", wishes.constraint);
    ask_for(options, "mem", wishes.memory);
    ask_for(options, "time", wishes.time);
    list_split(options, wishes.options, " \t");
    list_split(options, more ? more : "", " \t");
    return 0;
}

void slurm_request_free(struct slurm_request *request)
{
    list_free(&request->options);
}

int slurm_require(const char *command, struct error *err)
{
    SCOPED_FREE char *path = path_search(command);
    if (!path)
        return error_set(err, "cannot find %s; SLURM=1 is for a cluster's login node", command);
    return 0;
}
