/* What is held against each entry: the run's evidence, lateness, identical sources, and whatever
 * staff raised, confirmed or dismissed. */
#include "score/scorer.h"

#include <sodium.h>

#include "base/moment.h"
#include "base/text.h"

static const char LATE_RULE[] = "late";

struct cost scorer_cost(const struct scorer *scorer, const char *rule, int late_days)
{
    if (text_equal(rule, LATE_RULE))
        return points_late_cost(scorer->policy, late_days);
    return policy_deduction(scorer->policy, rule);
}

static void find_lateness(const struct scorer *scorer)
{
    const struct policy *policy = scorer->policy;
    SCOPED_QUERY struct query *late = store_query(scorer->store, "score_late_attempts");
    while (query_next(late)) {
        int64_t submitted_at = query_int(late, "submitted_at"), due_at = query_int(late, "due_at");
        int days = points_late_days(policy, submitted_at, due_at);
        bool too_late = days > policy->max_late_days;
        SCOPED_FREE char *submitted = moment_text(submitted_at, policy->zone);
        SCOPED_FREE char *due = moment_text(due_at, policy->zone);
        SCOPED_FREE char *detail =
            xasprintf("%d day%s late%s: due %s, handed in %s", days, text_plural(days),
                      too_late ? ", which is too late to count" : "", due, submitted);
        store_exec_positional(scorer->store, "score_add_lateness", "liitt",
                              query_int(late, "submission_id"), days, too_late, LATE_RULE, detail);
    }
}

/* Names are left out, so that renaming a file hides nothing. */
static void digest_sources(struct store *store, int64_t submission_id, int64_t run_id)
{
    unsigned char digest[crypto_generichash_BYTES];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof digest);
    SCOPED_QUERY struct query *source = store_query_positional(store, "score_sources", "l", run_id);
    while (query_next(source)) {
        const unsigned char *content = (const unsigned char *)query_text(source, "content");
        crypto_generichash_update(&state, content, query_bytes(source, "content"));
    }
    crypto_generichash_final(&state, digest, sizeof digest);
    char hex[2 * sizeof digest + 1];
    store_exec_positional(store, "score_set_digest", "lt", submission_id,
                          sodium_bin2hex(hex, sizeof hex, digest, sizeof digest));
}

static void find_identical(struct store *store)
{
    if (sodium_init() < 0)
        abort();
    SCOPED_QUERY struct query *entry = store_query(store, "score_working_entries");
    while (query_next(entry))
        digest_sources(store, query_int(entry, "submission_id"), query_int(entry, "run_id"));
    store_exec(store, "score_add_identical");
}

void scorer_find(const struct scorer *scorer)
{
    store_exec(scorer->store, "score_add_evidence");
    find_lateness(scorer);
    find_identical(scorer->store);
    store_exec(scorer->store, "score_apply_rulings");
}
