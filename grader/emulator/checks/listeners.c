/* The listeners that there are, and the choice among them. */
#include "emulator/checks/checks.h"
#include "emulator/checks/counters.h"

#include <stdlib.h>

extern const struct listener work_listener;

/* In the order in which they hear of an event. One comes after those whose notes it reads, except
 * that leaks must see an allocation's before they are freed. */
static const struct listener *const offers[] = {
    &sites_listener,        &waits_listener,  &leaks_listener,        &allocations_listener,
    &timelines_listener,    &order_listener,  &handover_listener,     &races_listener,
    &host_races_listener,   &unset_listener,  &unset_memory_listener, &unset_matrix_listener,
    &async_copies_listener, &arrays_listener, &barriers_listener,     &masks_listener,
    &counters_listener,     &work_listener,
};
enum { OFFERS = sizeof offers / sizeof(void *) };
_Static_assert((int)OFFERS < MAX_LISTENERS, "an audience has room for all");

const struct listener *audiences[sizeof(struct listener) / sizeof(void *)][MAX_LISTENERS];
static bool is_wanted[OFFERS], is_settled;

void emulator_listen(const char *names)
{
    for (size_t i = 0; names && i < OFFERS; i++)
        is_wanted[i] |= text_among(text_of(offers[i]->name), names);
}

void listeners_settle(void)
{
    if (is_settled)
        return;
    is_settled = true;
    emulator_listen(getenv("CUGRADE_LISTEN"));
    for (size_t member = 0; member < COUNT_OF(audiences); member++)
        for (size_t i = 0, count = 0; i < OFFERS; i++)
            if (is_wanted[i] && ((const void *const *)offers[i])[member])
                audiences[member][count++] = offers[i];
}
