#include "judge/requirements.h"

#include <ctype.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/gather.h"

enum { PDF_HEADER_WITHIN = 1024, AUTHOR_WITHIN_LINES = 40, MOST_SEARCHED_BYTES = 16 << 20 };

static void deduct(struct run_result *result, const char *rule, char *detail)
{
    run_result_add_finding(result, "", rule, "deduction", text_from_bytes(detail, strlen(detail)));
    free(detail);
}

static bool was_link(const struct origin *origin, const char *path)
{
    const char *relative = path + strlen(origin->tree);
    return origin->links && list_has(origin->links, relative + (*relative == '/'));
}

static void check_files(const char *wanted, const struct origin *origin, const char *project,
                        struct run_result *result)
{
    SCOPED_LIST struct list files = {0}, missing = {0};
    list_split(&files, wanted, " ");
    for (size_t i = 0; i < files.count; i++) {
        SCOPED_FREE char *path = path_join(project, files.items[i]);
        if (!file_exists(path) || folder_exists(path))
            list_addf(&missing, "%s%s", files.items[i],
                      was_link(origin, path) ? " (only a link to it was packed)" : "");
    }
    SCOPED_FREE char *names = list_join(&missing, ", ");
    if (missing.count)
        deduct(result, "missing_file", xasprintf("It lacks %s.", names));
}

/* Sets *instead to what the file is, or to NULL if it is a whole PDF. */
static int examine_pdf(const char *path, const char **instead, struct error *err)
{
    SCOPED_BUFFER struct buffer head = {0};
    bool has_end = false;
    if (!folder_exists(path) && (file_read_start(path, PDF_HEADER_WITHIN, &head, err) ||
                                 file_search(path, "%%EOF", &has_end, err)))
        return -1;
    const char *bytes = buffer_text(&head);
    if (text_starts(bytes, "PK\3\4") || text_starts(bytes, "\xD0\xCF\x11\xE0") ||
        text_starts(bytes, "{\\rtf"))
        *instead = "a Word file or the like under another name; export it as PDF";
    else if (!memmem(bytes, head.length, "%PDF-", strlen("%PDF-")))
        *instead = head.length ? "not a PDF; export it as one" : "empty";
    else
        *instead = has_end ? NULL : "a PDF cut short";
    return 0;
}

static int check_report(const char *pattern, const struct origin *origin, const char *project,
                        struct run_result *result, struct error *err)
{
    /* Where the source is out of place, `project` may be one folder too deep. */
    SCOPED_FREE char *above = path_parent(project);
    SCOPED_LIST struct list paths = {0};
    folder_match(project, pattern, &paths);
    if (!paths.count && path_within(above, origin->tree))
        folder_match(above, pattern, &paths);

    const char *instead = NULL;
    for (size_t i = 0; i < paths.count; i++) {
        if (examine_pdf(paths.items[i], &instead, err))
            return -1;
        if (!instead)
            return 0;
    }
    deduct(result, "report",
           instead ? xasprintf("%s is %s.", path_name(paths.items[paths.count - 1]), instead)
                   : xasprintf("It has no report: a PDF whose name fits %s.", pattern));
    return 0;
}

/* The length of the comment, literal or other character that the source text begins with. */
static size_t piece_length(const char *text)
{
    if (text_starts(text, "//"))
        return strcspn(text, "\n");
    if (text_starts(text, "/*")) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    if (*text != '"' && *text != '\'')
        return 1;
    size_t length = 1;
    while (text[length] && text[length] != *text && text[length] != '\n')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == *text);
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* Whether `name(` follows __global__ within one declaration, comments aside. */
static bool has_kernel(const char *text, const char *name)
{
    bool declaring = false, named = false;
    for (size_t length; *text; text += length) {
        for (length = 0; is_word_character(text[length]);)
            length++;
        if (length) {
            declaring |= text_starts(text, "__global__");
            named = declaring && length == strlen(name) && text_starts(text, name);
            continue;
        }
        if (named && *text == '(')
            return true;
        declaring &= *text != ';' && *text != '{';
        length = piece_length(text);
    }
    return false;
}

static int read_source(const struct build *build, size_t index, struct buffer *text,
                       struct error *err)
{
    SCOPED_FREE char *path = path_join(build->scratch.path, build->files.items[index]);
    return file_read_start(path, MOST_SEARCHED_BYTES, text, err);
}

static int check_kernel(const char *name, const struct build *build, struct run_result *result,
                        struct error *err)
{
    for (size_t i = 0; i < build->files.count; i++) {
        SCOPED_BUFFER struct buffer text = {0};
        if (read_source(build, i, &text, err))
            return -1;
        if (has_kernel(buffer_text(&text), name))
            return 0;
    }
    deduct(result, "kernel_name",
           xasprintf("%s has no __global__ function named %s.", build->files.items[0], name));
    return 0;
}

/* Chinese editors save in UTF-8 or in GBK, so each Chinese word is here in both. */
static const char *const ID_LABELS[] = {"ID", "学号", "\xD1\xA7\xBA\xC5", NULL};
static const char *const NAME_LABELS[] = {"Name", "姓名", "\xD0\xD5\xC3\xFB", NULL};
static const char *const COLONS[] = {":", "：", "\xA3\xBA", NULL};

static bool begins_with_value(const char *text)
{
    text += strspn(text, " \t");
    for (const char *const *colon = COLONS; *colon; colon++)
        if (text_starts(text, *colon)) {
            text += strlen(*colon);
            return !strchr("\n", text[strspn(text, " \t\r*/")]);
        }
    return false;
}

static bool is_filled_in(const char *comments, const char *const *labels)
{
    for (; *labels; labels++)
        for (const char *at = comments; (at = strcasestr(at, *labels)); at++)
            if (begins_with_value(at + strlen(*labels)))
                return true;
    return false;
}

static int check_author(const struct build *build, struct run_result *result, struct error *err)
{
    SCOPED_BUFFER struct buffer source = {0}, comments = {0};
    if (read_source(build, 0, &source, err))
        return -1;
    const char *text = buffer_text(&source);
    for (size_t lines = 0, length; *text && lines < AUTHOR_WITHIN_LINES; text += length) {
        length = piece_length(text);
        lines += *text == '\n';
        if (*text == '/' && length > 1)
            buffer_printf(&comments, "%.*s\n", (int)length, text);
    }
    if (!is_filled_in(buffer_text(&comments), ID_LABELS) ||
        !is_filled_in(buffer_text(&comments), NAME_LABELS))
        deduct(result, "author",
               xasprintf("No comment near the top of %s gives both ID: and Name: (or 学号： and "
                         "姓名：).",
                         build->files.items[0]));
    return 0;
}

int requirements_check(const struct assignment *assignment, const struct origin *origin,
                       const struct build *build, struct run_result *result, struct error *err)
{
    const struct requirements *wanted = &assignment->requirements;
    SCOPED_FREE char *project = gather_project(origin->tree, origin->source, assignment->source);
    if (!project)
        project = path_parent(origin->source);
    check_files(wanted->files, origin, project, result);
    if ((*wanted->kernel && check_kernel(wanted->kernel, build, result, err)) ||
        (wanted->author && check_author(build, result, err)))
        return -1;
    return *wanted->report ? check_report(wanted->report, origin, project, result, err) : 0;
}
