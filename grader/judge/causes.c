#include "judge/causes.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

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

/* The first FILE:LINE in the text, or NULL. Free it. */
static char *find_place(const char *text)
{
    SCOPED_LIST struct list words = {0};
    list_split(&words, text, " ,;");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *colon = strchr(word, ':');
        if (colon && isdigit((unsigned char)colon[1]))
            return xasprintf("%.*s", (int)(colon + 1 - word + strcspn(colon + 1, ":")), word);
    }
    return NULL;
}

/* A line stands for itself in any problem, and in any instance of a template. */
static char *key_of(const char *label, const struct testcase *test, const char *text)
{
    SCOPED_FREE char *place = find_place(text);
    SCOPED_FREE char *kind = without_numbers(label, text);
    return place ? xasprintf("%s %s", label, place)
                 : xasprintf("%s %s", test->exercise->name, kind);
}

bool cause_has_warning(const struct run_result *result, const struct case_result *outcome)
{
    SCOPED_FREE char *own = key_of("", outcome->test, outcome->judgement.warning);
    for (size_t i = 0; i < result->mistake_count; i++) {
        const char *text = result->mistakes[i].reported.text;
        SCOPED_FREE char *key = key_of("", outcome->test, text);
        if (text_equal(own, key) || text_starts(outcome->judgement.warning, text))
            return false;
    }
    return *outcome->judgement.warning;
}

void cause_list(const struct run_result *result, const struct case_result *outcome,
                struct list *keys)
{
    const struct judgement *judgement = &outcome->judgement;
    SCOPED_FREE char *failure =
        key_of(verdict_name(judgement->verdict), outcome->test, judgement->detail);
    SCOPED_FREE char *warning = key_of("warning", outcome->test, judgement->warning);
    if (judgement->verdict != VERDICT_PASSED && !judgement->too_large)
        list_add(keys, failure);
    if (cause_has_warning(result, outcome))
        list_add(keys, warning);
}
