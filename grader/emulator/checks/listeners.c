/* The listeners that there are, and the choice among them. */
#include "emulator/checks/counters.h"
#include "emulator/events.h"

#include <stdlib.h>

/* "checks" stands for all that look for mistakes. */
static const struct offer {
    const struct listener *listener;
    bool is_check;
} offers[] = {
    {&counters_listener, false},
    {NULL, false},
};

const struct listener *listeners[COUNT_OF(offers)];
static bool is_wanted[COUNT_OF(offers)], is_settled;

void emulator_listen(const char *names)
{
    for (size_t i = 0; names && offers[i].listener; i++)
        is_wanted[i] |= text_among(text_of(offers[i].listener->name), names) ||
                        (offers[i].is_check && text_among(text_of("checks"), names));
}

void listeners_settle(void)
{
    if (is_settled)
        return;
    is_settled = true;
    emulator_listen(getenv("CUGRADE_LISTEN"));
    for (size_t i = 0, count = 0; offers[i].listener; i++)
        if (is_wanted[i])
            listeners[count++] = offers[i].listener;
}
