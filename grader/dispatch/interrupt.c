#include "dispatch/interrupt.h"

#include <signal.h>

#include "base/memory.h"

static volatile sig_atomic_t came;

static void note(int number)
{
    came = number;
}

static void handle_with(void (*handler)(int))
{
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT(SIGNALS); i++) {
        struct sigaction now;
        if (sigaction(SIGNALS[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

void interrupt_catch(void)
{
    handle_with(note);
}

void interrupt_release(void)
{
    handle_with(SIG_DFL);
}

bool interrupt_came(void)
{
    return came;
}
