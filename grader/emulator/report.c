#include "emulator/report.h"

#include "emulator/events.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static struct emulator_observer watcher;
/* Recursive, since an observer that crashes brings its thread back here through SIGSEGV. */
static pthread_mutex_t speaking = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static uint64_t allowed = UINT64_MAX;
static _Atomic uint64_t spent;

void emulator_observe(const struct emulator_observer *observer)
{
    watcher = *observer;
}

void emulator_set_budget(uint64_t thread_instructions)
{
    allowed = thread_instructions;
    spent = 0;
    findings_forget();
    ANNOUNCE(started);
}

uint64_t emulator_budget_spent(void)
{
    return spent;
}

void emulator_lacks(const char *name)
{
    report_needs_gpu("the program calls %s, which the emulator lacks", name);
}

__attribute__((format(printf, 2, 0))) static void deliver(enum emulator_event event,
                                                          const char *format, va_list values)
{
    static const char *const labels[] = {"warning", "fault", "needs a GPU"};
    char text[REPORT_BYTES];
    vsnprintf(text, sizeof text, format, values);
    if (watcher.report)
        watcher.report(event, text);
    else
        dprintf(STDERR_FILENO, "emulator: %s: %s\n", labels[event], text);
}

void report(enum emulator_event event, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (event == EMULATOR_FAULT)
        findings_note_failure();
    pthread_mutex_lock(&speaking);
    deliver(event, format, values);
    pthread_mutex_unlock(&speaking);
    va_end(values);
}

void report_needs_gpu(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    findings_deliver();
    /* Never unlocked: this is the last word. Destructors would call back into the runtime. */
    pthread_mutex_lock(&speaking);
    deliver(EMULATOR_NEEDS_GPU, format, values);
    va_end(values);
    fflush(stdout);
    _exit(EMULATOR_EXIT_NEEDS_GPU);
}

void report_finding(const struct emulator_finding *finding)
{
    pthread_mutex_lock(&speaking);
    if (watcher.found)
        watcher.found(finding);
    else if (!finding->is_hint)
        report(EMULATOR_WARNING, "%s%s%s", finding->text, *finding->cure ? ". Cure: " : "",
               finding->cure);
    pthread_mutex_unlock(&speaking);
}

void report_kernel_began(void)
{
    if (watcher.kernel_began)
        watcher.kernel_began();
}

void report_kernel_ended(const char *name, uint64_t thread_instructions)
{
    if (watcher.kernel_ended)
        watcher.kernel_ended(name, thread_instructions);
}

bool budget_spend(uint64_t thread_instructions)
{
    return atomic_fetch_add(&spent, thread_instructions) + thread_instructions <= allowed;
}

uint64_t budget_allowed(void)
{
    return allowed;
}
