#include "judge/station.h"

#include <stdio.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"

static int aim_at_gpu(struct station *station, struct error *err)
{
    if (gpus_find(&station->gpus, station->course->program, err))
        return -1;
    const struct gpu *gpu = &station->gpus.items[0];
    if (gpu->driver_major < station->toolkit.major)
        return error_set(err, "the driver runs CUDA %d at most, and the toolkit is %s",
                         gpu->driver_major, station->toolkit.version);
    return toolkit_aim(&station->toolkit, BACKEND_GPU, gpu->capability, err);
}

int station_open(struct station *station, const struct course *course,
                 const struct assignment *assignment, const char *wanted, struct error *err)
{
    *station = (struct station){.course = course, .assignment = assignment};
    station->compiler = (struct compiler){course, assignment, &station->toolkit, NULL, NULL};
    bool automatic = !wanted || text_equal(wanted, "auto");
    bool emulated = !automatic && text_equal(wanted, "emulator");
    if (!automatic && !emulated && !text_equal(wanted, "gpu"))
        return error_set(err, "the backend is '%s', but must be auto, gpu or emulator", wanted);
    if (toolkit_find(&station->toolkit, err))
        return -1;
    if (!emulated && aim_at_gpu(station, err)) {
        if (!automatic)
            return error_set(err, "cannot use a GPU: %s", err->text);
        printf("No usable GPU (%s).\nUsing the emulator: its results are provisional, and it skips "
               "the largest cases and all timing.\n",
               err->text);
        gpus_free(&station->gpus);
        emulated = true;
    }
    station_choose(station, 0);
    return emulated ? toolkit_aim(&station->toolkit, BACKEND_EMULATOR, 0, err) : 0;
}

int station_prepare(struct station *station, const struct jail *jail, struct error *err)
{
    station->compiler.jail = jail;
    return compiler_prepare(&station->compiler, err);
}

void station_choose(struct station *station, size_t index)
{
    station->gpu = station->gpus.count ? &station->gpus.items[index] : NULL;
    cores_plan(&station->cores, (int)index, (int)station->gpus.count);
    list_free(&station->environment);
    toolkit_environment(&station->toolkit, &station->environment);
    /* Whatever the user's shell says. Loading eagerly would load all of cuBLAS if it is so much as
     * linked, and loading lazily falls in the call that warms up. */
    list_add(&station->environment, "CUDA_MODULE_LOADING=LAZY", "CUDA_LAUNCH_BLOCKING=0");
    if (station->gpu)
        list_addf(&station->environment, "CUDA_VISIBLE_DEVICES=%s", station->gpu->uuid);
    list_free(&station->light_environment);
    list_extend(&station->light_environment, &station->environment);
    list_add(&station->light_environment, "CUDA_DEVICE_MAX_CONNECTIONS=1");
}

struct job station_job(const struct station *station, const char *folder, const struct list *argv,
                       const struct list *readable)
{
    struct job job = compiler_job(&station->compiler, folder, argv);
    job.wall_ms = station->assignment->limits.startup_s * 1000;
    job.memory_bytes = station->assignment->limits.memory_mib << 20;
    job.readable = readable;
    job.devices = station->gpu ? &station->gpu->devices : NULL;
    job.environment = &station->environment;
    job.threads_only = true;
    return job;
}

int station_check_gpu(const struct station *station, struct error *err)
{
    if (!station->gpu)
        return 0;
    SCOPED_SCRATCH struct scratch scratch = {0};
    SCOPED_LIST struct list argv = {0};
    if (scratch_make(&scratch, err))
        return -1;
    list_addf(&argv, "%s/canary", station->compiler.harness);
    struct job job = station_job(station, scratch.path, &argv, &argv);
    job.environment = &station->light_environment;
    if (sandbox_run_tool(&job, NULL, err))
        return error_set(err, "the GPU %s cannot run even a program that is known to be right: %s",
                         station->gpu->uuid, err->text);
    return 0;
}

const char *station_device(const struct station *station)
{
    return station->gpu ? station->gpu->model : "emulator";
}

void station_close(struct station *station)
{
    toolkit_free(&station->toolkit);
    gpus_free(&station->gpus);
    list_free(&station->environment);
    list_free(&station->light_environment);
    free(station->compiler.harness);
    *station = (struct station){0};
}
