#include "gradebook/appeals.h"

#include <stdio.h>

#include "base/moment.h"
#include "base/text.h"

int appeals_enter(struct store *store, const struct actor *actor, const char *student_id,
                  struct error *err)
{
    if (!store_exec(store, "is_released") && !store_check(store, err))
        return error_set(err, "the grades are not released, so there is nothing to appeal against");
    decision_record(store, actor, student_id, &(struct decision){.action = DECISION_APPEAL});
    return store_check(store, err);
}

int appeals_open(struct store *store, const char *student_id, const char *text, struct error *err)
{
    SCOPED_QUERY struct query *chance =
        store_query(store, "appeal_chance", BIND("student_id", student_id));
    if (query_next(chance) && *query_text(chance, "obstacle")) {
        error_write(err, 0, "%s", query_text(chance, "obstacle"));
        return 1;
    }
    SCOPED_FREE char *words = text_trim(text);
    if (!*words)
        return error_set(err, "say what you think is wrong with the grade");
    if (decision_check_length(words, err))
        return -1;
    return appeals_enter(store, &(struct actor){student_id, words}, student_id, err);
}

int appeals_answer(struct store *store, const struct actor *actor, const char *student_id,
                   struct error *err)
{
    int64_t appeal = store_exec(store, "appeal_to_answer", BIND("student_id", student_id));
    if (!appeal && !store_check(store, err))
        return error_set(err, "%s has not appealed", student_id);
    decision_record(store, actor, student_id,
                    &(struct decision){.action = DECISION_ANSWER, .raise_id = appeal});
    return store_check(store, err);
}

static void print_message(struct query *appeal, const char *who, const char *when, const char *what)
{
    SCOPED_FREE char *time = moment_text(query_int(appeal, when), query_text(appeal, "zone"));
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, query_text(appeal, what), "\n");
    printf("%s  %s\n", time, query_text(appeal, who));
    for (size_t i = 0; i < lines.count; i++)
        printf("    %s\n", lines.items[i]);
}

int appeals_print(struct results *results, const char *student_id, struct error *err)
{
    SCOPED_QUERY struct query *appeal =
        store_query(results->store, "appeals_list", BIND("student_id", student_id));
    size_t open = 0;
    while (query_next(appeal)) {
        print_message(appeal, "appellant", "opened_at", "text");
        if (query_is_null(appeal, "answer"))
            open++;
        else
            print_message(appeal, "answerer", "answered_at", "answer");
    }
    if (store_check(results->store, err))
        return -1;
    printf("%zu open appeal%s.\n", open, text_plural(open));
    return 0;
}
