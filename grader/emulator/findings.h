/* Mistakes that a GPU would probably let pass, each reported once.
 *
 * One mistake tends to set off several checks: a missing barrier is a race, and also a read of
 * what was never written. So findings wait until their launch or call is over, and one that shares
 * a line with a finding of the same or an earlier rule is dropped. */
#ifndef CUGRADE_EMULATOR_FINDINGS_H
#define CUGRADE_EMULATOR_FINDINGS_H

#include "emulator/place.h"

/* Causes come before what they may lead to. */
enum rule {
    RULE_BAD_CALL,
    RULE_OUT_OF_BOUNDS,
    RULE_BARRIER,
    RULE_WARP_MASK,
    RULE_RACE,
    RULE_UNINITIALISED,
    RULE_LOST_OUTPUT,
    RULE_LEAK,
};

struct finding {
    enum rule rule;
    struct place place, other_place; /* the second may be empty */
    const char *cure;                /* a literal, or NULL */
    bool is_hint;                    /* as in emulator_finding */
};

/* Whether it is worth composing a text. */
bool finding_is_news(const struct finding *finding);
PRINTF_LIKE(2) void finding_add(const struct finding *finding, const char *format, ...);

/* Passes on those that wait. */
void findings_deliver(void);
/* A call or a kernel has failed, so notes, and memory that stays unwritten or unfreed, are no news.
 */
void findings_note_failure(void);
void findings_forget(void);

#endif
