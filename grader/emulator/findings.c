#include "emulator/findings.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

/* Past the first number only the first of each rule is kept, so that none crowds another out. */
enum { USUAL_FINDINGS = 8, MAX_FINDINGS = USUAL_FINDINGS + RULE_LEAK + 1 };

static const char *const RULE_NAMES[] = {
    [RULE_BAD_CALL] = "bad_call", [RULE_OUT_OF_BOUNDS] = "out_of_bounds",
    [RULE_BARRIER] = "barrier",   [RULE_WARP_MASK] = "warp_mask",
    [RULE_RACE] = "race",         [RULE_UNINITIALISED] = "uninitialised",
    [RULE_LEAK] = "leak",         [RULE_LOST_OUTPUT] = "lost_output",
};

/* Records are only added, so that workers may read them without the lock. */
static struct record {
    struct finding finding;
    char text[REPORT_BYTES];
} records[MAX_FINDINGS];
static _Atomic size_t count;
static size_t delivered;
static _Atomic bool has_failed;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static bool names(const struct finding *finding, struct place place)
{
    return place.line &&
           (place_equal(finding->place, place) || place_equal(finding->other_place, place));
}

static bool explains(const struct finding *cause, const struct finding *effect)
{
    return cause->rule <= effect->rule && (!cause->is_hint || effect->is_hint) &&
           (names(cause, effect->place) || names(cause, effect->other_place));
}

bool finding_is_news(const struct finding *finding)
{
    size_t known = count;
    bool has_room = known < USUAL_FINDINGS || !finding->is_hint;
    for (size_t i = 0; i < known; i++) {
        const struct finding *old = &records[i].finding;
        if (explains(old, finding))
            return false;
        has_room &= known < USUAL_FINDINGS || old->rule != finding->rule || old->is_hint;
    }
    return has_room && !(has_failed && (finding->rule >= RULE_UNINITIALISED || finding->is_hint));
}

void finding_add(const struct finding *finding, const char *format, ...)
{
    pthread_mutex_lock(&lock);
    if (finding_is_news(finding)) {
        va_list values;
        va_start(values, format);
        records[count].finding = *finding;
        vsnprintf(records[count].text, sizeof records[count].text, format, values);
        va_end(values);
        count++;
        has_failed |= finding->rule == RULE_BAD_CALL && !finding->is_hint;
        /* Nothing later can explain these, and the program may never get any further. */
        if (finding->rule <= RULE_OUT_OF_BOUNDS)
            findings_deliver();
    }
    pthread_mutex_unlock(&lock);
}

static void deliver(const struct record *record)
{
    const struct finding *finding = &record->finding;
    for (size_t i = 0; i < count; i++)
        if (&records[i] != record && explains(&records[i].finding, finding))
            return;
    const char *rule = RULE_NAMES[finding->rule];
    bool has_two = finding->other_place.file.length;
    /* The same two lines may meet in either order. */
    bool swaps = has_two && finding->other_place.line < finding->place.line;
    struct place first = swaps ? finding->other_place : finding->place;
    struct place second = swaps ? finding->place : finding->other_place;
    struct phrase cause = phrase_of("%s %s%s%s", rule, place_phrase(first).text, has_two ? " " : "",
                                    has_two ? place_phrase(second).text : "");
    report_finding(&(struct emulator_finding){
        rule, cause.text, record->text, finding->cure ? finding->cure : "", finding->is_hint});
}

void findings_deliver(void)
{
    pthread_mutex_lock(&lock);
    while (delivered < count)
        deliver(&records[delivered++]);
    pthread_mutex_unlock(&lock);
}

void findings_note_failure(void)
{
    has_failed = true;
}

void findings_forget(void)
{
    count = delivered = 0;
    has_failed = false;
}
