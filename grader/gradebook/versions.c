#include "gradebook/versions.h"

#include <inttypes.h>
#include <sodium.h>

#include "base/fingerprint.h"
#include "course/policy.h"

static void record_case(struct store *store, const struct assignment *assignment,
                        const struct testcase *test, int position)
{
    const struct exercise *exercise = test->exercise;
    /* Times are ranked together only within one of these. */
    uint64_t print = fingerprint_bytes(exercise->version, &assignment->build.version,
                                       sizeof assignment->build.version);
    SCOPED_FREE char *version = xasprintf("%016" PRIx64, fingerprint_text(print, test->shape_text));
    store_exec(store, "record_case", BIND("cases_version", assignment->version),
               BIND("problem", exercise->name), BIND("name", test->name),
               BIND("position", position), BIND("version", version), BIND("hidden", test->hidden),
               BIND("timed", test->timed), BIND("ranked", test->ranked),
               BIND("gpu_only", test->gpu_only), BIND("trivial", test->trivial),
               BIND("weight", test->weight), BIND("shape", test->shape_text));
}

static void record_assignment(struct store *store, const struct assignment *assignment)
{
    store_exec(store, "record_assignment", BIND("title", assignment->title),
               BIND("timing", assignment->timing), BIND("cases_version", assignment->version),
               BIND("zone", policy_zone(&assignment->config)));
    int position = 0;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        const struct exercise *exercise = &assignment->exercises[i];
        store_exec(store, "record_problem", BIND("name", exercise->name), BIND("position", i),
                   BIND("points", exercise->points), BIND("bonus", exercise->bonus));
        for (size_t j = 0; j < exercise->case_count; j++)
            record_case(store, assignment, &exercise->cases[j], position++);
    }
}

/* Names are left out, so that renaming a file hides nothing. */
static void digest_sources(struct store *store, int64_t run_id, char *hex, size_t hex_bytes)
{
    unsigned char digest[crypto_generichash_BYTES];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof digest);
    bool any = false;
    SCOPED_QUERY struct query *source = store_query(store, "run_sources", BIND("run_id", run_id));
    for (; query_next(source); any = true) {
        const unsigned char *content = (const unsigned char *)query_text(source, "content");
        crypto_generichash_update(&state, content, query_bytes(source, "content"));
    }
    crypto_generichash_final(&state, digest, sizeof digest);
    sodium_bin2hex(hex, hex_bytes, digest, any ? sizeof digest : 0);
}

static void sum_up_new_runs(struct store *store)
{
    for (int64_t id = 0; (id = store_exec(store, "next_new_run", BIND("after", id)));) {
        char digest[2 * crypto_generichash_BYTES + 1];
        if (sodium_init() < 0)
            abort();
        digest_sources(store, id, digest, sizeof digest);
        store_exec(store, "sum_up_run", BIND("run_id", id), BIND("source_digest", digest));
    }
}

void versions_record(struct store *store, const struct assignment *assignment)
{
    record_assignment(store, assignment);
    sum_up_new_runs(store);
    store_exec(store, "carry_weights_back");
}
