#include "judge/runner.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "judge/style.h"

enum { BUFFER_ALIGNMENT = 1 << 16, SPIN_POLL_EVERY_MS = 20 };

/* The instruction limit ends an emulated kernel long before this, unless the machine crawls. */
enum { LONGEST_EMULATION_MS = 300000 };

static struct mailbox *mailbox_of(const struct runner *runner)
{
    return (struct mailbox *)runner->memory;
}

static struct span claim(size_t *end, size_t bytes)
{
    struct span span = {*end, bytes};
    *end += (bytes / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
    return span;
}

size_t runner_lay_out(const struct plan *plan, struct request *request)
{
    size_t end = 0;
    claim(&end, sizeof(struct mailbox));
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        request->inputs[i] = claim(&end, plan->input_bytes[i]);
        request->outputs[i] = claim(&end, plan->output_bytes[i]);
        request->starts_filled[i] = plan->starts_as[i];
    }
    memcpy(request->args, plan->args, sizeof request->args);
    return end;
}

size_t runner_bytes_for(const struct testcase *test)
{
    return runner_lay_out(&test->plan, &(struct request){0});
}

int runner_open(struct runner *runner, const struct judging *judging, size_t memory_bytes,
                const char *program, const struct list *tool, struct error *err)
{
    *runner = (struct runner){
        .judging = judging, .program = program, .under_tool = tool, .memory_bytes = memory_bytes};
    if (tool)
        list_extend(&runner->argv, tool);
    judging->machine->style->add_command(&runner->argv, judging->machine->assignment, program);
    /* Sealed, since a runner that shrank it would kill the grader with SIGBUS. */
    int fd = runner->memory_fd = memfd_create("cugrade", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0 || ftruncate(fd, (off_t)memory_bytes) ||
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) ||
        !(runner->memory = memory_map_file(fd, memory_bytes)))
        return error_errno(err, "cannot make memory to share with a runner");
    return 0;
}

void runner_wipe_memory(struct runner *runner)
{
    memory_wipe(runner->memory, runner->memory_bytes);
}

void runner_close(struct runner *runner)
{
    if (!runner->judging)
        return;
    runner_stop(runner);
    if (runner->memory)
        munmap(runner->memory, runner->memory_bytes);
    descriptor_release(&runner->memory_fd);
    list_free(&runner->argv);
    buffer_free(&runner->printed);
    free(runner->how_it_ended);
    free(runner->input_path);
    *runner = (struct runner){0};
}

static void clean_within(char *text, size_t bytes)
{
    if (!*text)
        return;
    SCOPED_FREE char *safe = text_from_bytes(text, strnlen(text, bytes - 1));
    snprintf(text, bytes, "%s", safe);
}

static void clean(char text[PROTOCOL_TEXT_BYTES])
{
    clean_within(text, PROTOCOL_TEXT_BYTES);
}

static void clean_mistake(struct reported_mistake *mistake)
{
    clean_within(mistake->rule, sizeof mistake->rule);
    clean_within(mistake->cause, sizeof mistake->cause);
    clean_within(mistake->text, sizeof mistake->text);
    clean_within(mistake->cure, sizeof mistake->cure);
}

static void take_reply(struct runner *runner)
{
    struct reply *reply = &runner->reply;
    *reply = mailbox_of(runner)->reply;
    char *texts[] = {reply->cuda_error, reply->exception, reply->warning, reply->fault,
                     reply->needs_gpu};
    for (size_t i = 0; i < COUNT(texts); i++)
        clean(texts[i]);
    if (reply->trace.kernel_count > PROTOCOL_MAX_KERNELS)
        reply->trace.kernel_count = PROTOCOL_MAX_KERNELS;
    for (uint32_t i = 0; i < reply->trace.kernel_count; i++)
        clean(reply->trace.kernels[i].name);
    if (reply->mistake_count > PROTOCOL_MAX_MISTAKES)
        reply->mistake_count = PROTOCOL_MAX_MISTAKES;
    for (uint32_t i = 0; i < reply->mistake_count; i++)
        clean_mistake(&reply->mistakes[i]);

    buffer_free(&runner->printed);
    runner->printed = runner->child.outcome.output;
    runner->child.outcome.output = (struct buffer){0};
    runner->child.printed_bytes = 0;
}

static bool has_answered(const struct runner *runner)
{
    return __atomic_load_n(&mailbox_of(runner)->answered, __ATOMIC_ACQUIRE) == runner->asked;
}

/* In a virtual machine the runner may be on this core's other hyperthread without our knowing. */
static void relax(void)
{
#ifdef __x86_64__
    for (int i = 0; i < 8; i++)
        __builtin_ia32_pause();
#endif
}

/* Time in emulated kernels is excused: they have an instruction limit instead. */
static bool await_answer(struct runner *runner, const struct waiting *waiting, double start_ms,
                         double *excused_ms)
{
    double polled_ms = start_ms;
    while (!has_answered(runner)) {
        double now_ms = clock_ms();
        if (waiting->exact && now_ms - polled_ms < SPIN_POLL_EVERY_MS) {
            relax();
            continue;
        }
        if (!runner->judging->slot->gpu &&
            __atomic_load_n(&mailbox_of(runner)->emulating, __ATOMIC_RELAXED))
            *excused_ms += now_ms - polled_ms;
        polled_ms = now_ms;
        double nap_ms = waiting->exact ? 0 : fmin(0.05 + (now_ms - start_ms) / 16, 4);
        if (now_ms - start_ms - *excused_ms > waiting->limit_ms ||
            *excused_ms > LONGEST_EMULATION_MS || !child_poll(&runner->child, nap_ms))
            return has_answered(runner);
    }
    return true;
}

static int reap(struct runner *runner, double limit_ms, struct error *err)
{
    int status = child_finish(&runner->child, ENDING_TIME_LIMIT, err);
    runner->alive = false;
    struct job limits = runner->child.job;
    limits.wall_ms = limit_ms;
    runner->ending = runner->child.outcome.ending;
    free(runner->how_it_ended);
    runner->how_it_ended = outcome_describe(&runner->child.outcome, &limits);
    /* The sandbox was set up, but the kernel refused the program, which a Makefile can bring about.
     */
    const char *said = buffer_text(&runner->child.outcome.output);
    if (!status || !text_starts(said, "bwrap: execvp "))
        return status;
    const char *cause = strrchr(said, ':') + 1;
    free(runner->how_it_ended);
    runner->how_it_ended = xasprintf("could not be loaded:%.*s", (int)strcspn(cause, "\n"), cause);
    return 0;
}

static int finish_request(struct runner *runner, const struct waiting *waiting, double start_ms,
                          struct error *err)
{
    double excused_ms = 0;
    bool answered = await_answer(runner, waiting, start_ms, &excused_ms);
    runner->ms = clock_ms() - start_ms;
    runner->excused_ms = excused_ms;
    runner->ending = ENDING_NONE;
    if (answered && waiting->hooks.at_answer)
        waiting->hooks.at_answer(waiting->hooks.context);
    if (answered && !runner->under_tool)
        child_freeze(&runner->child);
    int status = 0;
    if (!answered || !child_poll(&runner->child, 0))
        status = reap(runner, waiting->limit_ms, err);
    take_reply(runner);
    if (excused_ms > LONGEST_EMULATION_MS)
        strcpy(runner->reply.needs_gpu, "emulating it takes too long on this machine"); // NOLINT
    return status;
}

int runner_start(struct runner *runner, struct error *err)
{
    *mailbox_of(runner) =
        (struct mailbox){.asked = runner->asked = 1, .request.conditions = runner->listeners};
    scratch_remove(&runner->folder);
    if (scratch_make(&runner->folder, err))
        return -1;
    const struct gpu_slot *slot = runner->judging->slot;
    const struct machine *machine = runner->judging->machine;
    struct job job = slot_job(slot, machine, runner->folder.path, &runner->argv, &runner->argv);
    job.shared_fd = runner->memory_fd;
    if (runner->on_timing_cores)
        job.cores = &slot->cores.runner;
    if (runner->light)
        job.environment = &slot->light_environment;
    if (runner->under_tool)
        job.memory_bytes = 0;
    if ((machine->style->fill_folder && machine->style->fill_folder(runner, &job, err)) ||
        child_start(&runner->child, &job, err))
        return -1;
    runner->alive = true;
    return finish_request(runner, &(struct waiting){.limit_ms = job.wall_ms}, clock_ms(), err);
}

int runner_ask(struct runner *runner, const struct request *request, const struct waiting *waiting,
               struct error *err)
{
    struct mailbox *mailbox = mailbox_of(runner);
    mailbox->request = *request;
    mailbox->emulating = 0;
    memset(&mailbox->reply, 0, sizeof mailbox->reply);
    /* Also wipes out an answer that was given ahead of its request. */
    mailbox->answered = runner->asked++;
    __atomic_store_n(&mailbox->asked, runner->asked, __ATOMIC_RELEASE);
    double start_ms = clock_ms();
    if (waiting->hooks.start)
        start_ms = waiting->hooks.start(waiting->hooks.context, &runner->child);
    else
        child_thaw(&runner->child);
    return finish_request(runner, waiting, start_ms, err);
}

int runner_let_exit(struct runner *runner, double limit_ms, struct error *err)
{
    struct reply reply = runner->reply;
    struct buffer printed = runner->printed;
    double ms = runner->ms, excused_ms = runner->excused_ms;
    runner->printed = (struct buffer){0};
    int status = runner_ask(runner, &(struct request){.action = ACTION_QUIT},
                            &(struct waiting){.limit_ms = limit_ms}, err);
    buffer_add(&printed, runner->printed.data, runner->printed.length);
    buffer_free(&runner->printed);
    runner->printed = printed;
    runner->reply = reply;
    runner->ms += ms;
    runner->excused_ms += excused_ms;
    return status;
}

void runner_stop(struct runner *runner)
{
    struct error ignored;
    if (runner->alive)
        reap(runner, 0, &ignored);
    outcome_free(&runner->child.outcome);
    scratch_remove(&runner->folder);
}
