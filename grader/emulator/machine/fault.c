/* Says which thread did what, and where. */
#include "emulator/events.h"
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

struct place thread_place(const struct warp *warp, const struct instruction *op)
{
    return place_of(warp->worker->launch->kernel, op);
}

static struct phrase thread_phrase(const struct warp *warp, unsigned lane)
{
    return index_phrase(warp->number * WARP_LANES + lane, warp->worker->launch->block);
}

__attribute__((format(printf, 5, 0))) static void compose(char *text, const struct warp *warp,
                                                          struct place place, unsigned lane,
                                                          const char *format, va_list values)
{
    const struct launch *launch = warp->worker->launch;
    int length = snprintf(text, REPORT_BYTES, "kernel %.100s, %s: thread %s of block %s ",
                          launch->name, place_phrase(place).text, thread_phrase(warp, lane).text,
                          index_phrase(warp->block->number, launch->grid).text);
    vsnprintf(text + length, REPORT_BYTES - length, format, values);
}

#define COMPOSE(text, place)                                                                       \
    char text[REPORT_BYTES];                                                                       \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    compose(text, warp, place, lane, format, values);                                              \
    va_end(values)

void thread_fault(struct warp *warp, const struct instruction *op, unsigned lane,
                  enum status status, const char *format, ...)
{
    COMPOSE(sentence, thread_place(warp, op));
    enum status none = STATUS_SUCCESS;
    if (atomic_compare_exchange_strong(&warp->worker->launch->status, &none, status))
        report(EMULATOR_FAULT, "%s", sentence);
    _longjmp(warp->worker->escape, 1);
}

void thread_warn(struct warp *warp, unsigned lane, const struct finding *finding,
                 const char *format, ...)
{
    if (!finding_is_news(finding))
        return;
    COMPOSE(sentence, finding->place);
    finding_add(finding, "%s", sentence);
}

void thread_needs_gpu(struct warp *warp, const struct instruction *op, unsigned lane,
                      const char *format, ...)
{
    /* A fault that has been reported already settles the case. */
    if (warp->worker->launch->status)
        _longjmp(warp->worker->escape, 1);
    COMPOSE(sentence, thread_place(warp, op));
    /* A race may be why it never ends. */
    ANNOUNCE(launch_ended, warp->worker->launch);
    report_needs_gpu("%s", sentence);
}

HANDLER(op_trap)
{
    thread_fault(warp, op, __builtin_ctz(mask), STATUS_LAUNCH_FAILURE, "executes a trap");
}

HANDLER(op_lacking)
{
    thread_needs_gpu(warp, op, __builtin_ctz(mask),
                     "reaches the instruction '%.*s', which the emulator lacks",
                     (int)op->mnemonic.length, op->mnemonic.start);
}

struct waiter {
    struct warp *warp;
    const struct path *path;
};

/* The first path that waits anywhere but at `except`; of those that wait for lanes, if any does. */
static struct waiter find_waiter(struct block *block, const struct basic_block *except)
{
    struct waiter found = {0};
    for (struct warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        for (const struct path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            bool better =
                !found.path || (path->state == PATH_MEETING && found.path->state != PATH_MEETING);
            if (path->at != except && better)
                found = (struct waiter){warp, path};
        }
    }
    return found;
}

void block_report_deadlock(struct block *block)
{
    struct waiter first = find_waiter(block, NULL);
    if (!first.path)
        __builtin_unreachable();
    struct waiter other = find_waiter(block, first.path->at);
    const struct instruction *op = first.path->at->last;
    unsigned lane = __builtin_ctz(first.path->mask);
    const char *what = first.path->state == PATH_MEETING ? "a warp-wide barrier" : "a barrier";
    if (!other.path)
        thread_fault(first.warp, op, lane, STATUS_LAUNCH_TIMEOUT,
                     "waits at %s that can never complete: too few threads come to it", what);
    thread_fault(first.warp, op, lane, STATUS_LAUNCH_TIMEOUT,
                 "waits at %s that can never complete: thread %s waits at %s instead", what,
                 thread_phrase(other.warp, __builtin_ctz(other.path->mask)).text,
                 place_phrase(thread_place(other.warp, other.path->at->last)).text);
}
