#include "scoreboard/sources.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "scoreboard/data_files.h"
#include "scoreboard/private.h"

enum { MAX_STARTER_BYTES = 16 << 20 };

struct starter {
    struct buffer whole;
    struct list paragraphs; /* each between two newlines */
};

/* Checkers read UTF-8. Every file starts and ends with a line of its own. */
static void add_file(struct buffer *code, const void *bytes, size_t count)
{
    SCOPED_FREE char *text = text_from_bytes(bytes, count);
    buffer_printf(code, "%s%s", text + text_bom_length(text, strlen(text)),
                  text_ends(text, "\n") ? "" : "\n");
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Whether the code around it still parses once it is gone. */
static bool stands_alone(const char *paragraph)
{
    static const char *const pairs[][2] = {{"{", "}"}, {"(", ")"}, {"/*", "*/"}, {"#if", "#endif"}};
    for (size_t i = 0; i < COUNT(pairs); i++)
        if (occurrences(paragraph, pairs[i][0]) != occurrences(paragraph, pairs[i][1]))
            return false;
    return paragraph[strspn(paragraph, " \t\n")] != '\0';
}

static void find_paragraphs(struct starter *starter)
{
    for (const char *at = buffer_text(&starter->whole); *(at += strspn(at, "\n"));) {
        const char *gap = strstr(at, "\n\n"), *end = gap ? gap + 1 : at + strlen(at);
        SCOPED_FREE char *paragraph = xasprintf("\n%.*s", (int)(end - at), at);
        if (stands_alone(paragraph))
            list_add(&starter->paragraphs, paragraph);
        at = end;
    }
}

static void starter_free(struct starter *starter)
{
    buffer_free(&starter->whole);
    list_free(&starter->paragraphs);
}

static int starter_read(const char *folder, struct starter *starter, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    if (folder_walk(folder, &files, err))
        return -1;
    for (size_t i = 0; i < files.count; i++) {
        if (fnmatch("*.@(cu|cuh|c|cc|cpp|h|hpp)", files.items[i], FNM_EXTMATCH))
            continue;
        SCOPED_FREE char *path = path_join(folder, files.items[i]);
        SCOPED_BUFFER struct buffer content = {0};
        if (file_read(path, MAX_STARTER_BYTES, &content, err))
            return -1;
        add_file(&starter->whole, buffer_text(&content), content.length);
        buffer_add_text(&starter->whole, "\n");
    }
    find_paragraphs(starter);
    return 0;
}

/* Keeps the paragraph's newlines, so that a checker's line numbers are the student's. */
static void blank(struct buffer *code, const char *paragraph)
{
    const char *found = strstr(code->data, paragraph);
    if (!found)
        return;
    struct buffer less = {0};
    buffer_add(&less, code->data, found - code->data);
    for (int lines = occurrences(paragraph, "\n"); lines--;)
        buffer_add_text(&less, "\n");
    buffer_add_text(&less, found + strlen(paragraph));
    buffer_free(code);
    *code = less;
}

/* Leaves *own empty if the student wrote nothing. */
static void add_own_code(struct store *store, int64_t run_id, const struct starter *starter,
                         struct buffer *own)
{
    SCOPED_BUFFER struct buffer code = {0};
    buffer_add_text(&code, "\n");
    SCOPED_QUERY struct query *file = store_query(store, "sources_files", BIND("run_id", run_id));
    while (query_next(file)) {
        const char *bytes = query_text(file, "content");
        if (query_int(file, "too_large"))
            buffer_printf(&code, "// A file of %s bytes is left out: it is too large.\n",
                          query_text(file, "bytes"));
        else
            add_file(&code, bytes, query_bytes(file, "content"));
    }
    for (size_t i = 0; i < starter->paragraphs.count; i++)
        blank(&code, starter->paragraphs.items[i]);
    if (code.data[strspn(code.data, " \t\n")])
        buffer_add_text(own, code.data + 1);
}

static void list_student(struct buffer *info, struct query *student)
{
    SCOPED_FREE char *file = xasprintf("submissions/%s.cpp", query_text(student, "student_id"));
    const char *cells[] = {file, query_text(student, "student_id"), query_text(student, "name")};
    for (size_t i = 0; i < COUNT(cells); i++) {
        data_files_add_text(info, cells[i]);
        buffer_add_text(info, ",");
    }
    buffer_printf(info, "%s,false\n", query_text(student, "submitted"));
}

static int write_beside(const char *output, const char *name, const struct buffer *content,
                        struct error *err)
{
    SCOPED_FREE char *path = path_join(output, name);
    return private_write(path, content, err);
}

/* Stale files are swept away, so the folder must not be somebody's own submissions/. */
static int check_ours(const char *output, const struct private_folder *folder, struct error *err)
{
    SCOPED_FREE char *mark = path_join(output, "starter.cpp");
    if (folder_exists(folder->path) && !file_exists(mark))
        return error_set(err, "'%s' exists and is not an export's; name another folder",
                         folder->path);
    return 0;
}

int sources_export(struct results *results, const char *starter_folder, const char *output,
                   size_t *count, struct error *err)
{
    SCOPED(starter_free) struct starter starter = {0};
    SCOPED_PRIVATE_FOLDER struct private_folder folder =
        private_folder_at(output, "submissions", ".cpp");
    if (check_ours(output, &folder, err) || starter_read(starter_folder, &starter, err) ||
        write_beside(output, "starter.cpp", &starter.whole, err))
        return -1;

    SCOPED_BUFFER struct buffer info = {0};
    buffer_add_text(&info, "filename,id,full_name,created_at,ignored\nstarter.cpp,,,,true\n");
    SCOPED_QUERY struct query *student = store_query(results->store, "sources_students");
    while (query_next(student)) {
        SCOPED_BUFFER struct buffer own = {0};
        add_own_code(results->store, query_int(student, "run_id"), &starter, &own);
        if (!own.length)
            continue;
        if (private_folder_write(&folder, query_text(student, "student_id"), &own, err))
            return -1;
        list_student(&info, student);
    }
    if (store_check(results->store, err))
        return -1;
    private_folder_sweep(&folder);
    *count = folder.claimed.count;
    return write_beside(output, "info.csv", &info, err);
}
