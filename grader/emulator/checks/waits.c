/* Waits that the host leaves out. Work is done at once here, so nothing else would show them. */
#include "emulator/checks/timelines.h"

static struct {
    struct place place;
    uint32_t time;
} last_print;

static void printing(struct warp *warp, const struct instruction *op)
{
    last_print.place = thread_place(warp, op);
    last_print.time = times.task_start;
}

static void finished(void)
{
    if (host_comes_after(last_print.time))
        return;
    struct finding finding = {RULE_LOST_OUTPUT, last_print.place,
                              .cure = "call cudaDeviceSynchronize before the program ends"};
    finding_add(&finding,
                "%sthe program ends without waiting for the kernel that prints here, so a GPU may "
                "print nothing",
                place_prefix(finding.place).text);
}

static void timed(timeline event)
{
    if (host_has_waited_for(event))
        return;
    struct finding finding = {RULE_RACE, host_place_now(),
                              .cure = "call cudaEventSynchronize on the second event first"};
    finding_add(&finding,
                "%scudaEventElapsedTime reads an event that the host has not waited for, so on a "
                "GPU it may fail with cudaErrorNotReady",
                place_prefix(finding.place).text);
}

const struct listener waits_listener = {"checks", .timed = timed, .finished = finished,
                                        .printing = printing};
