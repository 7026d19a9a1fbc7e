#include "authoring/compose.h"

#include <stdio.h>
#include <string.h>

#include "authoring/library.h"
#include "authoring/start.h"
#include "base/files.h"
#include "base/text.h"
#include "course/template.h"
#include "declared/student_sources.h"

enum { POINTS = 100, POINTS_FOR_ONE_OF_BONUS = 10 };

enum part { SETTINGS, PUBLIC, HIDDEN, TEXT, STARTER, SAMPLE, EXPECTED, PARTS };

/* Each file starts as its namesake in templates/composed/, and every problem adds to it. */
static const char *const PATHS[PARTS] = {
    [SETTINGS] = "cases/@NAME@/assignment.ini",
    [PUBLIC] = "cases/@NAME@/public.ini",
    [HIDDEN] = "cases/@NAME@/hidden.ini",
    [TEXT] = "kernels/@NAME@/README.md",
    [STARTER] = "kernels/@NAME@/src/kernels.cu",
    [SAMPLE] = "submissions/examples/@NAME@/90000001-Sample Traps/src/kernels.cu",
    [EXPECTED] = "submissions/examples/@NAME@/90000001-Sample Traps/expected.ini",
};

struct draft {
    struct buffer parts[PARTS];
    struct list includes, functions;
    bool lacks_sample; /* some problem has no wrong solution */
};

static void draft_free(struct draft *draft)
{
    for (size_t i = 0; i < PARTS; i++)
        buffer_free(&draft->parts[i]);
    list_free(&draft->includes);
    list_free(&draft->functions);
}

/* Cases that are inherited still bear the name of the problem that this one extends. */
static void add_renamed(struct buffer *to, const struct declared_folder *problem, const char *line,
                        int length)
{
    for (size_t i = 0; i < problem->folder.layers.count; i++) {
        SCOPED_FREE char *start = xasprintf("[%s/", path_name(problem->folder.layers.items[i]));
        if (text_starts(line, start)) {
            buffer_printf(to, "[%s/", problem->name);
            line += strlen(start);
            length -= (int)strlen(start);
            break;
        }
    }
    buffer_printf(to, "%.*s\n", length, line);
}

/* A text's headings go down a level. */
static int add_file(struct draft *draft, enum part part, const struct declared_folder *problem,
                    const char *name, struct error *err)
{
    SCOPED_BUFFER struct buffer content = {0};
    if (declared_folder_read(problem, name, &content, err))
        return -1;
    if (!content.length && part == PUBLIC)
        return error_set(err, "%s brings no cases: put a public.ini in '%s'", problem->name,
                         problem->folder.layers.items[0]);
    draft->lacks_sample |= !content.length && part == SAMPLE;
    struct buffer *to = &draft->parts[part];
    buffer_add_text(to, "\n");
    bool in_code = false;
    for (const char *line = buffer_text(&content); *line;) {
        int length = (int)strcspn(line, "\r\n");
        in_code ^= text_starts(line, "```");
        buffer_add_text(to, part == TEXT && *line == '#' && !in_code ? "#" : "");
        add_renamed(to, problem, line, length);
        line += length + (text_starts(line + length, "\r\n") ? 2 : line[length] != '\0');
    }
    return 0;
}

static int add_expected(struct draft *draft, const struct declared_folder *problem,
                        struct error *err)
{
    SCOPED_FREE char *path = problem_folder_path(&problem->folder, "wrong/expected.ini");
    SCOPED(config_free) struct config config = {0};
    draft->lacks_sample |= !file_exists(path);
    if (!draft->lacks_sample && config_load(path, &config, err))
        return -1;
    const struct section *verdicts = config_section(&config, "verdicts");
    for (size_t i = 0; verdicts && i < verdicts->count; i++) {
        const char *pattern = verdicts->settings[i].key, *slash = strchr(pattern, '/');
        buffer_printf(&draft->parts[EXPECTED], "%s/%s = %s\n", problem->name,
                      slash ? slash + 1 : pattern, verdicts->settings[i].value);
    }
    return 0;
}

static int add_problem(struct draft *draft, const struct course *course, const char *name,
                       int points, enum function_style style, struct error *err)
{
    SCOPED_DECLARED_FOLDER struct declared_folder problem = {0};
    if (declared_folder_open(&problem, course, name, err) ||
        declaration_check_style(&problem.declaration, style == STYLE_DEVICE, err))
        return -1;
    if (list_has(&draft->functions, problem.declaration.function))
        return error_set(err, "two of the problems have a function called %s",
                         problem.declaration.function);
    list_add(&draft->functions, problem.declaration.function);
    buffer_printf(&draft->parts[SETTINGS], "\n[problem %s]\npoints = %d\nbonus = %g\n", name,
                  points, (double)points / POINTS_FOR_ONE_OF_BONUS);
    student_sources_includes(&problem.declaration, &draft->includes);
    buffer_add_text(&draft->parts[STARTER], "\n");
    student_sources_starter(&problem.declaration, style == STYLE_DEVICE, &draft->parts[STARTER]);
    return add_file(draft, PUBLIC, &problem, "public.ini", err) ||
                   add_file(draft, HIDDEN, &problem, "hidden.ini", err) ||
                   add_file(draft, TEXT, &problem, "README.md", err) ||
                   add_file(draft, SAMPLE, &problem, "wrong/kernels.cu", err) ||
                   add_expected(draft, &problem, err)
               ? -1
               : 0;
}

static int write_part(const struct draft *draft, enum part part, const struct course *course,
                      const char *name, struct error *err)
{
    const char *kind = part == SAMPLE ? "sample.cu" : path_name(PATHS[part]);
    SCOPED_FREE char *head = xasprintf("%s/templates/composed/%s", course->share, kind);
    SCOPED_BUFFER struct buffer text = {0};
    if (template_read(head, name, &text, err))
        return -1;
    for (size_t i = 0; part == STARTER && i < draft->includes.count; i++)
        buffer_printf(&text, "%s%s\n", i ? "" : "\n", draft->includes.items[i]);
    buffer_add_text(&text, buffer_text(&draft->parts[part]));
    SCOPED_FREE char *relative = template_with_name(PATHS[part], name);
    SCOPED_FREE char *path = path_join(course->root, relative);
    printf("    %s\n", relative);
    return file_write(path, text.data, text.length, err);
}

int compose_assignment(const struct course *course, const char *name, const struct list *problems,
                       enum function_style style, struct error *err)
{
    if (start_check_name(course, name, false, err))
        return -1;
    SCOPED(draft_free) struct draft draft = {0};
    buffer_printf(&draft.parts[SETTINGS], "style = %s\n",
                  style == STYLE_DEVICE ? "device" : "host");
    for (size_t i = 0; i < problems->count; i++) {
        int points = (int)(POINTS / problems->count) + (i < POINTS % problems->count);
        if (add_problem(&draft, course, problems->items[i], points, style, err))
            return -1;
    }
    files_shut_others_out();
    for (enum part part = 0; part < (draft.lacks_sample ? SAMPLE : PARTS); part++)
        if (write_part(&draft, part, course, name, err))
            return -1;
    return 0;
}
