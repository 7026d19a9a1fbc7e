/* A parcel has the whole schema, and building that costs more than the rest of a sequence. So most
 * sequences write their runs straight into the tables that scoring reads. */
#include "tests/model/product.h"

/* Each value is text or NULL; the columns' types turn text into numbers. */
#define INSERT(product, sql, ...)                                                                  \
    insert(product, sql, (const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))

static void insert(struct product *product, const char *sql, const char **values, size_t count)
{
    sqlite3_stmt *statement = product_statement(product, sql);
    for (size_t i = 0; i < count; i++)
        sqlite3_bind_text(statement, (int)i + 1, values[i], -1, SQLITE_STATIC);
    product_step(product, statement);
}

static void store_case(struct product *product, const char *run, const struct case_result *outcome)
{
    const char *problem = outcome->test->exercise->name, *name = outcome->test->name;
    INSERT(product,
           "INSERT INTO verdicts (run_id, problem, case_name, verdict, detail, warning, output,"
           " unranked) VALUES (?, ?, ?, ?, '', '', ?, '')",
           run, problem, name, verdict_name(outcome->judgement.verdict), outcome->judgement.output);
    if (!outcome->sample_count)
        return;
    SCOPED_FREE char *ms = xasprintf("%g", outcome->samples[0].ms);
    SCOPED_FREE char *rounds = xasprintf("%zu", outcome->sample_count);
    INSERT(product,
           "INSERT INTO timings (run_id, problem, case_name, median_ms, low_ms, high_ms, rounds)"
           " VALUES (?1, ?2, ?3, ?4, ?4, ?4, ?5)",
           run, problem, name, ms, rounds);
}

void shortcut_store(struct product *product, const struct testbed *testbed, const struct task *task,
                    const struct run_result *result)
{
    SCOPED_FREE char *submission = xasprintf("%lld", (long long)task->submission_id);
    insert(product, "BEGIN", NULL, 0);
    INSERT(product,
           "INSERT INTO runs (token, submission_id, state, archive_sha256, cases_version, flags,"
           " toolkit, backend, gpu, host, status, detail, build_log, finished_at, is_open)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '', ?, '', '', 0, 1)",
           task->token, task->submission_id ? submission : NULL,
           task->proposed ? "proposed" : "accepted", task->sha256, product->assignment.version,
           testbed->flags, testbed->toolkit, testbed_is_emulator(testbed) ? "emulator" : "gpu",
           testbed->gpu, result->status);
    SCOPED_FREE char *run = xasprintf("%lld", sqlite3_last_insert_rowid(product->db));
    for (size_t i = 0; i < result->case_count; i++)
        store_case(product, run, &result->cases[i]);
    for (size_t i = 0; i < result->finding_count; i++)
        INSERT(product,
               "INSERT INTO evidence (run_id, problem, rule, severity, detail)"
               " VALUES (?, ?, ?, ?, '')",
               run, result->findings[i].problem, result->findings[i].rule,
               result->findings[i].severity);
    for (size_t i = 0; i < result->source_count; i++)
        INSERT(product,
               "INSERT INTO sources (run_id, path, content) VALUES (?, ?, CAST(? AS BLOB))", run,
               result->sources[i].path, result->sources[i].content.data);
    insert(product, "COMMIT", NULL, 0);
}
