#include "authoring/library.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

enum { MAX_TEXT_BYTES = 1 << 20 };

int declared_folder_open(struct declared_folder *problem, const struct course *course,
                         const char *name, struct error *err)
{
    *problem = (struct declared_folder){.name = name};
    if (problem_folder_open(&problem->folder, course, name, false, err))
        return -1;
    if (!declaration_is_in(&problem->folder.settings))
        return error_set(
            err, "%s has no `function` in a problem.ini, so no starter follows from it", name);
    return declaration_read(&problem->declaration, &problem->folder.settings, err);
}

void declared_folder_close(struct declared_folder *problem)
{
    declaration_free(&problem->declaration);
    problem_folder_close(&problem->folder);
}

int declared_folder_read(const struct declared_folder *problem, const char *name,
                         struct buffer *text, struct error *err)
{
    SCOPED_FREE char *path = problem_folder_path(&problem->folder, name);
    SCOPED_BUFFER struct buffer content = {0};
    if (file_exists(path) && file_read(path, MAX_TEXT_BYTES, &content, err))
        return -1;
    if (!text_is_utf8(content.data, content.length))
        return error_set(err, "'%s' is not UTF-8 text; save it as UTF-8", path);
    buffer_add_text(text, buffer_text(&content) + text_bom_length(content.data, content.length));
    return 0;
}

static void print_problem(const struct course *course, const char *name)
{
    SCOPED_DECLARED_FOLDER struct declared_folder problem = {0};
    struct error err;
    bool failed = declared_folder_open(&problem, course, name, &err);
    SCOPED_FREE char *cases =
        problem.folder.layers.count ? problem_folder_path(&problem.folder, "public.ini") : NULL;
    if (cases && !file_exists(cases))
        return;
    SCOPED_LIST struct list types = {0};
    for (size_t i = 0; i < problem.declaration.type_count && problem.declaration.types[i]; i++)
        list_add(&types, problem.declaration.types[i]->name);
    SCOPED_FREE char *joined = list_join(&types, ", ");
    printf("%-14s %s%s%s%s\n", name, failed ? err.text : problem.declaration.title,
           types.count ? " (" : "", joined, types.count ? ")" : "");
}

void library_print(const struct course *course)
{
    SCOPED_LIST struct list names = {0};
    course_list(course, "reference", &names);
    list_sort(&names);
    for (size_t i = 0; i < names.count; i++)
        print_problem(course, names.items[i]);
}
