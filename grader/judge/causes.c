#include "judge/causes.h"

#include <ctype.h>
#include <string.h>

static char *without_numbers(const char *label, const char *text)
{
    SCOPED_LIST struct list words = {0}, kept = {0};
    list_add(&kept, label);
    list_split(&words, text, " ");
    for (size_t i = 0; i < words.count; i++)
        if (!strpbrk(words.items[i], "0123456789"))
            list_add(&kept, words.items[i]);
    return list_join(&kept, " ");
}

char *cause_kind(const struct judgement *judgement)
{
    return without_numbers(verdict_name(judgement->verdict), judgement->detail);
}

/* A line stands for itself in any problem, and in any instance of a template. */
static void add_key(struct list *keys, const char *label, const char *problem, const char *text)
{
    SCOPED_LIST struct list words = {0};
    list_split(&words, text, " ,;");
    for (size_t i = 0; i < words.count; i++) {
        const char *colon = strchr(words.items[i], ':');
        if (colon && isdigit((unsigned char)colon[1])) {
            list_addf(keys, "%s %s", label, words.items[i]);
            return;
        }
    }
    SCOPED_FREE char *kind = without_numbers(label, text);
    list_addf(keys, "%s %s", problem, kind);
}

void cause_list(const struct case_result *outcome, struct list *keys)
{
    const struct judgement *judgement = &outcome->judgement;
    const char *problem = outcome->test->exercise->name;
    if (judgement->verdict != VERDICT_PASSED && !judgement->too_large)
        add_key(keys, verdict_name(judgement->verdict), problem, judgement->detail);
    if (*judgement->warning)
        add_key(keys, "warning", problem, judgement->warning);
}
