#include "gradebook/comments.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

enum { MOST_QUOTED_BYTES = 240 };

/* Returns the file's row, or NULL. */
static struct query *find_file(struct store *store, const char *student_id, const char *path,
                               struct error *err)
{
    struct query *file =
        store_query(store, "comments_file", BIND("student_id", student_id), BIND("path", path));
    if (query_next(file))
        return file;
    query_close(&file);
    SCOPED_QUERY struct query *all =
        store_query(store, "comments_paths", BIND("student_id", student_id));
    if (query_next(all))
        error_write(err, 0, "'%s' names no single source of %s's work that counts, which has: %s",
                    path, student_id, query_text(all, "paths"));
    store_check(store, err);
    return NULL;
}

/* The line's text, to free; NULL if the file has no such line. */
static char *quote_line(struct query *file, int64_t number)
{
    const char *bytes = query_text(file, "content");
    SCOPED_FREE char *source = text_from_bytes(bytes, query_bytes(file, "content"));
    const char *line = number > 0 ? source : "";
    for (int64_t at = 1; at < number && *line; at++) {
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
    if (!*line)
        return NULL;
    line += strspn(line, " \t");
    size_t length = strcspn(line, "\n");
    SCOPED_FREE char *start =
        text_from_bytes(line, length > MOST_QUOTED_BYTES ? MOST_QUOTED_BYTES : length);
    return xasprintf("%s%s", start, length > MOST_QUOTED_BYTES ? "…" : "");
}

int comments_add(struct store *store, const struct actor *actor, const char *student_id,
                 struct source_line line, struct error *err)
{
    SCOPED_QUERY struct query *file = find_file(store, student_id, line.path, err);
    if (!file)
        return -1;
    SCOPED_FREE char *quote = quote_line(file, line.number);
    if (!quote)
        return error_set(err, "%s has no line %" PRId64, query_text(file, "path"), line.number);
    decision_record(store, actor, student_id,
                    &(struct decision){.action = DECISION_COMMENT,
                                       .submission_id = query_int(file, "submission_id"),
                                       .subject = query_text(file, "path"),
                                       .line = line.number,
                                       .detail = quote});
    return store_check(store, err);
}

int comments_undo(struct store *store, const struct actor *actor, const char *student_id,
                  struct source_line line, struct error *err)
{
    SCOPED_QUERY struct query *file = find_file(store, student_id, line.path, err);
    if (!file)
        return -1;
    const char *path = query_text(file, "path");
    int64_t id = store_exec(store, "comments_newest", BIND("student_id", student_id),
                            BIND("path", path), BIND("line", line.number));
    if (!id && !store_check(store, err))
        return error_set(err, "%s has no comment on %s:%" PRId64, student_id, path, line.number);
    return comments_change(store, &(struct actor){actor->name, ""}, student_id, id, err);
}

int comments_change(struct store *store, const struct actor *actor, const char *student_id,
                    int64_t comment_id, struct error *err)
{
    SCOPED_QUERY struct query *old = store_query(
        store, "comments_standing", BIND("student_id", student_id), BIND("id", comment_id));
    if (!query_next(old))
        return store_check(store, err) ? -1
                                       : error_set(err, "%s has no such comment now", student_id);
    struct decision decision = {.action = *actor->reason ? DECISION_COMMENT : DECISION_UNCOMMENT,
                                .undoes = comment_id,
                                .submission_id = query_int(old, "submission_id"),
                                .subject = query_text(old, "path"),
                                .line = query_int(old, "line"),
                                .detail = query_text(old, "code")};
    decision_record(store, actor, student_id, &decision);
    return store_check(store, err);
}
