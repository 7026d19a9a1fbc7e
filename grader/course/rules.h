/* What the key `allow` of [problem NAME] may name: a rule, or one library of the rule `library`. */
#ifndef CUGRADE_RULES_H
#define CUGRADE_RULES_H

#include "base/list.h"

/* Adds the names in the text, in lower case and sorted. Fails for one that it does not know. */
int rules_read_allowed(const char *text, struct list *allowed, struct error *err);

/* Those of the emulator's checks that lead to a deduction, up to a NULL. */
extern const char *const RULES_OF_CHECKS[];
bool rules_is_of_checks(const char *rule);

#endif
