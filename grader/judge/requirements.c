#include "judge/requirements.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/files.h"
#include "base/pdf.h"
#include "base/text.h"
#include "compile/gather.h"
#include "compile/source.h"

enum { AUTHOR_WITHIN_LINES = 40, MOST_SEARCHED_BYTES = 16 << 20 };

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

/* The student's files, relative to the tree, and the folder that stands for the assignment's top.
 */
struct project {
    const struct origin *origin;
    const char *encoding;
    struct list files;
    char *folder;
};

static void project_free(struct project *project)
{
    list_free(&project->files);
    free(project->folder);
}

static bool has_file(const struct project *project, const char *wanted)
{
    SCOPED_FREE char *path = source_find_alike(project->folder, wanted, project->encoding);
    return path && !folder_exists(path);
}

/* The first file whose name fits the pattern in any letter case, wherever it lies; or NULL. */
static const char *find_anywhere(const struct project *project, const char *pattern)
{
    for (size_t i = 0; i < project->files.count; i++)
        if (fnmatch(pattern, path_name(project->files.items[i]), FNM_CASEFOLD) == 0)
            return project->files.items[i];
    return NULL;
}

static void describe_lack(const struct project *project, const char *wanted, struct list *missing)
{
    const char *name = path_name(wanted);
    SCOPED_FREE char *path = path_join(project->folder, wanted);
    SCOPED_FREE char *stem = xasprintf("%.*s.*", (int)strcspn(name, "."), name);
    const char *near = find_anywhere(project, name);
    near = near ? near : find_anywhere(project, stem);
    if (was_link(project->origin, path))
        list_addf(missing, "%s (only a link to it was packed)", wanted);
    else if (near)
        list_addf(missing, "%s (it has %s)", wanted, near);
    else
        list_add(missing, wanted);
}

static void check_files(const char *wanted, const struct project *project,
                        struct run_result *result)
{
    SCOPED_LIST struct list files = {0}, missing = {0};
    list_split(&files, wanted, " ");
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i], *name = path_name(file);
        SCOPED_FREE char *gnu = xasprintf("%.*sGNU%s", (int)(name - file), file, name);
        if (!has_file(project, file) && !(text_equal(name, "Makefile") && has_file(project, gnu)))
            describe_lack(project, file, &missing);
    }
    SCOPED_FREE char *names = list_join(&missing, ", ");
    if (missing.count)
        deduct(result, "missing_file", xasprintf("It lacks %s.", names));
}

/* A report counts wherever in the archive it lies. */
static int check_report(const char *pattern, const struct project *project,
                        struct run_result *result, struct error *err)
{
    const char *instead = NULL, *name = NULL;
    for (size_t i = 0; i < project->files.count; i++) {
        if (fnmatch(path_name(pattern), path_name(project->files.items[i]), FNM_CASEFOLD))
            continue;
        name = path_name(project->files.items[i]);
        SCOPED_FREE char *path = path_join(project->origin->tree, project->files.items[i]);
        if (pdf_examine(path, &instead, err))
            return -1;
        if (!instead)
            return 0;
    }
    const char *near = find_anywhere(project, "*report.*");
    near = near ? near : find_anywhere(project, "*.pdf");
    deduct(result, "report",
           instead ? xasprintf("%s is %s.", name, instead)
           : near  ? xasprintf("It has %s, but no PDF whose name fits %s.", near, pattern)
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
           xasprintf("%s has no __global__ function named %s.",
                     build->units.count > 1 ? "Its code" : build->files.items[0], name));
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

static bool names_author(const char *text)
{
    SCOPED_BUFFER struct buffer comments = {0};
    for (size_t lines = 0, length; *text && lines < AUTHOR_WITHIN_LINES; text += length) {
        length = piece_length(text);
        lines += *text == '\n';
        if (*text == '/' && length > 1)
            buffer_printf(&comments, "%.*s\n", (int)length, text);
    }
    return is_filled_in(buffer_text(&comments), ID_LABELS) &&
           is_filled_in(buffer_text(&comments), NAME_LABELS);
}

/* Of several sources, any one may have the comment. */
static int check_author(const struct build *build, struct run_result *result, struct error *err)
{
    for (size_t i = 0; i < build->files.count; i++) {
        SCOPED_BUFFER struct buffer text = {0};
        if (i && !list_has(&build->units, build->files.items[i]))
            continue;
        if (read_source(build, i, &text, err))
            return -1;
        if (names_author(buffer_text(&text)))
            return 0;
    }
    deduct(result, "author",
           xasprintf("No comment near the top of %s gives both ID: and Name: (or 学号： and "
                     "姓名：).",
                     build->units.count > 1 ? "any source" : build->files.items[0]));
    return 0;
}

/* Where the source is misnamed but in the right folder, the rest is looked for as if it were not.
 */
static char *project_folder(const struct origin *origin, const char *wanted)
{
    SCOPED_FREE char *folder = path_parent(origin->source), *inner = path_parent(wanted);
    size_t length = strlen(folder), inner_length = strlen(inner);
    if (length > inner_length && strcasecmp(folder + length - inner_length, inner) == 0)
        memcpy(folder + length - inner_length, inner, inner_length);
    SCOPED_FREE char *source = path_join(folder, path_name(wanted));
    char *project = gather_project(origin->tree, source, wanted);
    return project ? project : path_parent(origin->source);
}

int requirements_check(const struct assignment *assignment, const struct origin *origin,
                       const struct build *build, struct run_result *result, struct error *err)
{
    const struct requirements *wanted = &assignment->requirements;
    SCOPED(project_free) struct project project = {origin, assignment->encoding, .folder = NULL};
    project.folder = project_folder(origin, build->files.items[0]);
    if ((*wanted->files || *wanted->report) && source_list_files(origin->tree, &project.files, err))
        return -1;
    check_files(wanted->files, &project, result);
    if ((*wanted->kernel && check_kernel(wanted->kernel, build, result, err)) ||
        (wanted->author && check_author(build, result, err)))
        return -1;
    return *wanted->report ? check_report(wanted->report, &project, result, err) : 0;
}
