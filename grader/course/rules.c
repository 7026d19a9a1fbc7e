#include "course/rules.h"

#include <ctype.h>
#include <strings.h>

static const char RULES_OF_AUDITS[] = "not_on_gpu library gpu_share";
static const char LIBRARIES[] = "cublas cudnn cufft cusolver cusparse cub thrust cutlass";

const char *const RULES_OF_CHECKS[] = {"race", "uninitialised", "out_of_bounds", NULL};

bool rules_is_of_checks(const char *rule)
{
    for (const char *const *each = RULES_OF_CHECKS; *each; each++)
        if (strcasecmp(*each, rule) == 0)
            return true;
    return false;
}

int rules_read_allowed(const char *text, struct list *allowed, struct error *err)
{
    SCOPED_LIST struct list known = {0};
    list_split(&known, RULES_OF_AUDITS, " ");
    list_add_all(&known, RULES_OF_CHECKS);
    SCOPED_FREE char *rules = list_join(&known, " ");
    list_split(&known, LIBRARIES, " ");
    list_split(allowed, text, " \t,");
    for (size_t i = 0; i < allowed->count; i++) {
        for (char *at = allowed->items[i]; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        if (!list_has(&known, allowed->items[i]))
            return error_set(err, "allow has '%s', which is neither a rule (%s) nor a library (%s)",
                             allowed->items[i], rules, LIBRARIES);
    }
    /* Thrust runs CUB's kernels, so a trace cannot tell the two apart. */
    if (list_has(allowed, "thrust") != list_has(allowed, "cub"))
        list_add(allowed, list_has(allowed, "cub") ? "thrust" : "cub");
    list_sort(allowed);
    return 0;
}
