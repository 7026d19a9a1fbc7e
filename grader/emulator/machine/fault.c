/* Says which thread did what, and where. */
#include "emulator/machine/machine.h"
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

struct phrase {
    char text[REPORT_BYTES / 4];
};

static struct phrase index_phrase(struct extent index, struct extent size)
{
    struct phrase phrase;
    if (size.z > 1)
        snprintf(phrase.text, sizeof phrase.text, "(%u,%u,%u)", index.x, index.y, index.z);
    else if (size.y > 1)
        snprintf(phrase.text, sizeof phrase.text, "(%u,%u)", index.x, index.y);
    else
        snprintf(phrase.text, sizeof phrase.text, "%u", index.x);
    return phrase;
}

static struct phrase thread_phrase(const struct warp *warp, unsigned lane)
{
    struct extent index = {warp->thread_index[0][lane], warp->thread_index[1][lane],
                           warp->thread_index[2][lane]};
    return index_phrase(index, warp->worker->launch->block);
}

static struct phrase line_phrase(const struct warp *warp, const struct instruction *op)
{
    struct phrase phrase = {"an unknown line"};
    const struct source_file *file =
        module_file(warp->worker->launch->kernel->module, op->location.file);
    if (file && op->location.line)
        snprintf(phrase.text, sizeof phrase.text, "%.*s:%u", (int)file->name.length,
                 file->name.start, op->location.line);
    return phrase;
}

__attribute__((format(printf, 5, 0))) static void compose(char *text, const struct warp *warp,
                                                          const struct instruction *op,
                                                          unsigned lane, const char *format,
                                                          va_list values)
{
    const struct launch *launch = warp->worker->launch;
    int length = snprintf(text, REPORT_BYTES, "kernel %.100s, %s: thread %s of block %s ",
                          launch->name, line_phrase(warp, op).text, thread_phrase(warp, lane).text,
                          index_phrase(warp->block->index, launch->grid).text);
    vsnprintf(text + length, REPORT_BYTES - length, format, values);
}

#define COMPOSE(text)                                                                              \
    char text[REPORT_BYTES];                                                                       \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    compose(text, warp, op, lane, format, values);                                                 \
    va_end(values)

void thread_fault(struct warp *warp, const struct instruction *op, unsigned lane,
                  enum status status, const char *format, ...)
{
    COMPOSE(sentence);
    enum status none = STATUS_SUCCESS;
    if (atomic_compare_exchange_strong(&warp->worker->launch->status, &none, status))
        report(EMULATOR_FAULT, "%s", sentence);
    _longjmp(warp->worker->escape, 1);
}

bool warning_is_news(const struct instruction *op)
{
    return report_is_news((uint64_t)op->location.file << 32 | op->location.line);
}

void thread_warn(struct warp *warp, const struct instruction *op, unsigned lane, const char *format,
                 ...)
{
    COMPOSE(sentence);
    report(EMULATOR_WARNING, "%s", sentence);
}

void thread_needs_gpu(struct warp *warp, const struct instruction *op, unsigned lane,
                      const char *format, ...)
{
    /* A fault that has been reported already settles the case. */
    if (warp->worker->launch->status)
        _longjmp(warp->worker->escape, 1);
    COMPOSE(sentence);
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
                 line_phrase(other.warp, other.path->at->last).text);
}
