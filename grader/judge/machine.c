#include "judge/machine.h"

#include <stdio.h>

#include "base/text.h"
#include "judge/style.h"

static int aim_at_gpu(struct machine *machine, struct error *err)
{
    if (gpus_find(&machine->gpus, machine->course->program, err))
        return -1;
    const struct gpu *gpu = &machine->gpus.items[0];
    if (gpu->driver_major < machine->toolkit.major)
        return error_set(err, "the driver runs CUDA %d at most, and the toolkit is %s",
                         gpu->driver_major, machine->toolkit.version);
    return toolkit_aim(&machine->toolkit, BACKEND_GPU, gpu->capability, err);
}

static int choose_backend(struct machine *machine, const char *wanted, struct error *err)
{
    bool automatic = text_equal(wanted, "auto"), emulated = text_equal(wanted, "emulator");
    if (!automatic && !emulated && !text_equal(wanted, "gpu"))
        return error_set(err, "the backend is '%s', but must be auto, gpu or emulator", wanted);
    if (toolkit_find(&machine->toolkit, err))
        return -1;
    if (!emulated && aim_at_gpu(machine, err)) {
        if (!automatic)
            return error_set(err, "cannot use a GPU: %s", err->text);
        printf("No usable GPU (%s).\nUsing the emulator: its results are provisional, and it skips "
               "the largest cases and all timing.\n",
               err->text);
        gpus_free(&machine->gpus);
        emulated = true;
    }
    return emulated ? toolkit_aim(&machine->toolkit, BACKEND_EMULATOR, 0, err) : 0;
}

int machine_open(struct machine *machine, const struct course *course,
                 const struct assignment *assignment, const char *wanted, const struct jail *jail,
                 struct error *err)
{
    *machine = (struct machine){course, assignment, call_style_of(assignment), .jail = jail};
    if (choose_backend(machine, wanted ? wanted : "auto", err))
        return -1;
    struct compiler compiler = machine_compiler(machine);
    SCOPED_LIST struct list flags = {0};
    compiler_add_flags(&compiler, &flags);
    machine->flags = list_join(&flags, " ");
    return 0;
}

static int build_harness(struct machine *machine, struct error *err)
{
    struct compiler compiler = machine_compiler(machine);
    if (build_check_settings(&compiler, err))
        return -1;
    machine->harness = compiler_build_harness(&compiler, err);
    return machine->harness ? 0 : -1;
}

static void close_emulated(struct machine *machine)
{
    if (machine->emulated)
        machine_close(machine->emulated);
    free(machine->emulated);
    machine->emulated = NULL;
}

/* An assignment's flags or headers may be for a GPU alone, and it can be graded all the same. */
static void open_emulated(struct machine *machine)
{
    struct machine *emulated = machine->emulated = xcalloc(1, sizeof *emulated);
    struct error why;
    if (!machine_open(emulated, machine->course, machine->assignment, "emulator", machine->jail,
                      &why) &&
        !build_harness(emulated, &why))
        return;
    printf("Leaving out the emulator's checks for races and for work on the host: %s\n", why.text);
    close_emulated(machine);
}

int machine_prepare(struct machine *machine, struct error *err)
{
    if (gpus_hold(&machine->gpus, machine->course->program, err) || build_harness(machine, err))
        return -1;
    if (machine->gpus.count && machine->assignment->checks)
        open_emulated(machine);
    return 0;
}

void machine_close(struct machine *machine)
{
    close_emulated(machine);
    toolkit_free(&machine->toolkit);
    gpus_free(&machine->gpus);
    free(machine->flags);
    free(machine->harness);
    *machine = (struct machine){0};
}

struct compiler machine_compiler(const struct machine *machine)
{
    return (struct compiler){.course = machine->course,
                             .assignment = machine->assignment,
                             .toolkit = &machine->toolkit,
                             .jail = machine->jail,
                             .recipe = &machine->style->harness,
                             .harness = machine->harness};
}

struct testbed machine_testbed(const struct machine *machine)
{
    return (struct testbed){machine->gpus.count ? machine->gpus.items[0].model : TESTBED_EMULATOR,
                            machine->toolkit.version, machine->flags};
}
