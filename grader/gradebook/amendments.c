#include "gradebook/amendments.h"

#include "gradebook/arrivals.h"
#include "intake/names.h"

static int find(struct store *store, const struct amendment *amendment, struct attempt_ref *attempt,
                struct error *err)
{
    return decision_find_attempt(store, amendment->student_id, amendment->attempt, attempt, err);
}

static int log_decision(struct store *store, const struct amendment *amendment,
                        struct decision decision, struct error *err)
{
    decision_record(store, amendment->actor, amendment->student_id, &decision);
    return store_check(store, err);
}

int amend_withdraw(struct store *store, const struct amendment *amendment, struct error *err)
{
    struct attempt_ref attempt;
    if (find(store, amendment, &attempt, err))
        return -1;
    if (attempt.is_withdrawn != amendment->undo)
        return error_set(err, "attempt %d of %s is %s withdrawn", attempt.number,
                         amendment->student_id, amendment->undo ? "not" : "already");
    SCOPED_FREE char *subject = xasprintf("attempt %d", attempt.number);
    return log_decision(
        store, amendment,
        (struct decision){.action = amendment->undo ? DECISION_RESTORE : DECISION_WITHDRAW,
                          .submission_id = attempt.upload_id,
                          .subject = subject},
        err);
}

static int move_back(struct store *store, const struct amendment *amendment,
                     const struct attempt_ref *attempt, struct error *err)
{
    int64_t move = store_exec(store, "standing_move", BIND("submission_id", attempt->upload_id));
    if (!move && !store_check(store, err))
        return error_set(err, "attempt %d of %s was never moved", attempt->number,
                         amendment->student_id);
    SCOPED_FREE char *subject = xasprintf("attempt %d back", attempt->number);
    return log_decision(store, amendment,
                        (struct decision){.action = DECISION_MOVE,
                                          .submission_id = attempt->upload_id,
                                          .undoes = move,
                                          .subject = subject},
                        err);
}

int amend_move(struct store *store, const struct amendment *amendment, const char *to,
               struct error *err)
{
    struct attempt_ref attempt;
    if (find(store, amendment, &attempt, err))
        return -1;
    if (amendment->undo)
        return move_back(store, amendment, &attempt, err);
    SCOPED_FREE char *owner = decision_find_student(store, to, err);
    if (!owner && store_exec(store, "has_roster"))
        return -1;
    if (!owner)
        owner = name_safe_id(to);
    SCOPED_FREE char *leaving = xasprintf("attempt %d to %s", attempt.number, owner);
    SCOPED_FREE char *coming = xasprintf("attempt %d of %s", attempt.number, amendment->student_id);
    decision_record(store, amendment->actor, amendment->student_id,
                    &(struct decision){.action = DECISION_MOVE,
                                       .submission_id = attempt.upload_id,
                                       .moment = attempt.roster_time,
                                       .subject = leaving});
    decision_record(store, amendment->actor, owner,
                    &(struct decision){.action = DECISION_ASSIGN,
                                       .submission_id = attempt.upload_id,
                                       .subject = coming});
    return store_check(store, err);
}

int amend_time(struct store *store, const struct amendment *amendment, int64_t moment,
               struct error *err)
{
    const char *id = amendment->student_id;
    int number = amendment->attempt
                     ? amendment->attempt
                     : (int)store_exec(store, "latest_attempt", BIND("student_id", id));
    struct attempt_ref attempt;
    if (decision_find_attempt(store, id, number, &attempt, err))
        return store_check(store, err)
                   ? -1
                   : error_set(err, "'%s' has no such attempt; `cugrade received` lists them all",
                               id);
    SCOPED_FREE char *subject = xasprintf("attempt %d", attempt.number);
    return log_decision(store, amendment,
                        (struct decision){.action = DECISION_RECEIVED,
                                          .submission_id = attempt.upload_id,
                                          .moment = moment,
                                          .subject = subject},
                        err);
}

static int add_patch(const struct gradebook *gradebook, const struct attempt_ref *attempt,
                     const char *path, const struct jail *jail, struct error *err)
{
    struct store *store = gradebook->results->store;
    SCOPED_ARENA struct arena arena = {0};
    SCOPED_QUERY struct query *row =
        store_query(store, "submission_content", BIND("id", attempt->submission_id));
    if (!query_next(row))
        return store_check(store, err);
    struct upload copy, original = {.name.file_name = records_text(&arena, row, "file_name"),
                                    .sha256 = records_text(&arena, row, "sha256")};
    query_close(&row);
    struct intake intake = {gradebook->results, gradebook->course, gradebook->assignment, jail};
    if (intake_patch(&intake, &original, path, &arena, &copy, err))
        return -1;
    sightings_add(store, &copy, 0, attempt->upload_id);
    return 0;
}

int amend_patch(const struct gradebook *gradebook, const struct amendment *amendment,
                const char *path, const struct jail *jail, struct error *err)
{
    struct store *store = gradebook->results->store;
    struct attempt_ref attempt;
    if (find(store, amendment, &attempt, err))
        return -1;
    if (amendment->undo && attempt.submission_id == attempt.upload_id)
        return error_set(err, "attempt %d of %s is not patched", attempt.number,
                         amendment->student_id);
    if (amendment->undo)
        return log_decision(
            store, amendment,
            (struct decision){.action = DECISION_UNPATCH, .submission_id = attempt.submission_id},
            err);
    if (add_patch(gradebook, &attempt, path, jail, err))
        return -1;
    return log_decision(
        store, amendment,
        (struct decision){.action = DECISION_PATCH, .submission_id = attempt.upload_id}, err);
}
