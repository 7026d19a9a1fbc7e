#include "dispatch/untouched.h"

#include <ctype.h>
#include <string.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "compile/source.h"
#include "intake/names.h"
#include "similarity/code.h"

enum { MOST_COMPARED_BYTES = 1 << 20, MOST_NAMED = 3 };

/* Editors change spacing, line ends and the encoding of a file that was merely opened. */
static char *read_essence(const char *folder, const char *name, const char *encoding,
                          struct error *err)
{
    SCOPED_FREE char *path = path_join(folder, name);
    SCOPED_BUFFER struct buffer bytes = {0}, text = {0}, essence = {0};
    if (file_read_start(path, MOST_COMPARED_BYTES, &bytes, err))
        return NULL;
    const struct buffer *read =
        encoding_decode(buffer_text(&bytes), bytes.length, encoding, &text) ? &text : &bytes;
    for (size_t i = text_bom_length(read->data, read->length); i < read->length; i++)
        if (read->data[i] && !isspace((unsigned char)read->data[i]))
            buffer_add(&essence, &read->data[i], 1);
    return xstrdup(buffer_text(&essence));
}

static int read_starter(const struct compiler *compiler, struct list *essences, struct error *err)
{
    const struct assignment *assignment = compiler->assignment;
    SCOPED_FREE char *starter = course_find(compiler->course, "kernels", assignment->name, err);
    SCOPED_LIST struct list files = {0};
    if (starter && source_list_files(starter, &files, err))
        return -1;
    for (size_t i = 0; i < files.count; i++) {
        if (!code_is_source(files.items[i]))
            continue;
        SCOPED_FREE char *essence =
            read_essence(starter, files.items[i], assignment->encoding, err);
        if (!essence)
            return -1;
        list_add(essences, essence);
    }
    return 0;
}

/* Adds those of the files that are not the starter's, up to one more than can be named. */
static int find_new(const char *folder, const struct list *files, const struct list *starter,
                    const char *encoding, struct list *found, struct error *err)
{
    for (size_t i = 0; i < files->count && found->count <= MOST_NAMED; i++) {
        SCOPED_FREE char *essence = read_essence(folder, files->items[i], encoding, err);
        if (!essence)
            return -1;
        if (!list_has(starter, essence))
            list_add(found, files->items[i]);
    }
    return 0;
}

/* Some hand in the whole handout, with cugrade's own sources. */
static bool may_be_work(const char *path)
{
    SCOPED_FREE char *folders = xasprintf("/%s", path);
    return (code_is_source(path) || name_is_archive(path)) && !strstr(folders, "/cugrade/") &&
           !strstr(folders, "/" TESTER "/") && !text_ends(path, "-handout.tar.gz");
}

static char *name_some(const struct list *paths)
{
    struct buffer names = {0};
    for (size_t i = 0; i < paths->count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", i < MOST_NAMED ? paths->items[i] : "and more");
    return buffer_take(&names);
}

int untouched_check(const struct compiler *compiler, const struct build *build, const char *tree,
                    struct run_result *result, struct error *err)
{
    const char *encoding = compiler->assignment->encoding;
    SCOPED_LIST struct list starter = {0}, work = {0}, files = {0}, others = {0};
    if (!build->files.count)
        return 0;
    if (read_starter(compiler, &starter, err) ||
        find_new(build->scratch.path, &build->files, &starter, encoding, &work, err))
        return -1;
    if (work.count)
        return 0;
    if (source_list_files(tree, &files, err))
        return -1;
    for (size_t i = 0; i < files.count; i++)
        if (may_be_work(files.items[i]))
            list_add(&others, files.items[i]);
    if (find_new(tree, &others, &starter, encoding, &work, err))
        return -1;
    SCOPED_FREE char *built = list_join(&build->units, " with "), *names = name_some(&work);
    SCOPED_FREE char *fact = xasprintf("What was built, %s, is the untouched starter.", built);
    run_result_add_finding(
        result, "", "starter", work.count ? "review" : "deduction",
        work.count ? xasprintf("%s The archive also holds %s, which was not built.", fact, names)
                   : xstrdup(fact));
    return 0;
}
