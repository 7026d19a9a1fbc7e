#include "course/assignment.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/text.h"
#include "course/cases.h"
#include "course/plugin.h"
#include "course/rubric.h"
#include "course/rules.h"
#include "course/shape.h"

static const struct field assignment_fields[] = {
    FIELD_TEXT(struct assignment, title, NULL),
    FIELD_TEXT(struct assignment, source, "src/kernels.cu"),
    FIELD_BOOL(struct assignment, gpu_rules, "yes"),
    FIELD_BOOL(struct assignment, checks, "yes"),
    FIELD_TEXT(struct assignment, timing, ""),
    FIELD_WORD(struct assignment, style, "host", "host device"),
    FIELD_TEXT(struct assignment, encoding, ""),
    {0},
};

static const struct field program_fields[] = {
    FIELD_TEXT(struct program, name, NULL),   FIELD_TEXT(struct program, input, NULL),
    FIELD_TEXT(struct program, output, NULL), FIELD_TEXT(struct program, clean, "clean"),
    FIELD_TEXT(struct program, build, "all"), {0},
};

static const struct field requirement_fields[] = {
    FIELD_TEXT(struct requirements, files, ""),
    FIELD_TEXT(struct requirements, report, ""),
    FIELD_TEXT(struct requirements, kernel, ""),
    FIELD_BOOL(struct requirements, author, "no"),
    {0},
};

static const struct field exercise_fields[] = {
    FIELD_REAL(struct exercise, points, "50", 0, 1e6),
    FIELD_REAL(struct exercise, bonus, "10", 0, 1e6),
    FIELD_TEXT(struct exercise, allow, ""),
    {0},
};

static const struct field limit_fields[] = {
    FIELD_INT(struct limits, archive_mib, "256", 1, 1 << 16),
    FIELD_INT(struct limits, unpacked_mib, "1024", 1, 1 << 16),
    FIELD_INT(struct limits, files, "20000", 1, 1e7),
    FIELD_REAL(struct limits, compile_s, "180", 0.1, 3600),
    FIELD_INT(struct limits, compile_memory_mib, "4096", 64, 1 << 20),
    FIELD_REAL(struct limits, startup_s, "30", 0.1, 3600),
    FIELD_REAL(struct limits, call_s, "10", 0.01, 3600),
    FIELD_REAL(struct limits, timed_call_s, "2", 0.01, 3600),
    FIELD_INT(struct limits, memory_mib, "4096", 64, 1 << 20),
    FIELD_INT(struct limits, disk_mib, "1024", 1, 1 << 20),
    FIELD_INT(struct limits, output_mib, "16", 1, 1 << 12),
    FIELD_INT(struct limits, tasks, "512", 16, 1 << 15),
    FIELD_INT(struct limits, emulator_instructions, "4_000_000_000", 1, 1e15),
    {0},
};

/* Every section of assignment.ini without a name of its own, whichever module reads it. */
static const char SECTIONS[] = "assignment build program requirements limits scoring deadline "
                               "extensions deductions marks slurm uploads";
static const char PROBLEM_PREFIX[] = "problem ";

static int add_exercise(struct assignment *assignment, const struct course *course,
                        const struct section *section, bool with_hidden, struct error *err)
{
    struct exercise *exercise = ARRAY_ADD(assignment->exercises, assignment->exercise_count);
    exercise->name = section->name + strlen(PROBLEM_PREFIX);
    exercise->name += strspn(exercise->name, " ");
    if (problem_folder_open(&exercise->folder, course, exercise->name, with_hidden, err))
        return section_error(section, section->line, err, "%s", err->text);
    if (section_bind(section, exercise_fields, exercise, NULL, err))
        return -1;
    if (rules_read_allowed(exercise->allow, &exercise->allowed, err))
        return section_error(section, section_setting(section, "allow")->line, err, "%s",
                             err->text);
    return 0;
}

static bool is_known_section(const char *name)
{
    SCOPED_LIST struct list known = {0};
    list_split(&known, SECTIONS, " ");
    for (size_t i = 0; i < known.count; i++)
        if (strcasecmp(known.items[i], name) == 0)
            return true;
    return false;
}

static int read_program(struct assignment *assignment, struct error *err)
{
    const struct section *section = config_section(&assignment->config, "program");
    if (!section)
        return 0;
    if (assignment->exercise_count > 1)
        return section_error(section, section->line, err, "a program solves only one problem");
    if (assignment->style == STYLE_DEVICE)
        return section_error(section, section->line, err,
                             "a whole program gets no device pointers; remove `style = device`");
    for (size_t i = 0; i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        if (!isalnum((unsigned char)*setting->value) || strpbrk(setting->value, "/ "))
            return section_error(section, setting->line, err,
                                 "%s is '%s', but must be a plain name, without slash or space",
                                 setting->key, setting->value);
    }
    return section_bind(section, program_fields, &assignment->program, NULL, err);
}

static int read_settings(struct assignment *assignment, const struct course *course,
                         bool with_hidden, struct error *err)
{
    const struct config *config = &assignment->config;
    for (size_t i = 0; i < config->count; i++) {
        const struct section *section = &config->sections[i];
        if (strncasecmp(section->name, PROBLEM_PREFIX, strlen(PROBLEM_PREFIX)) == 0) {
            if (add_exercise(assignment, course, section, with_hidden, err))
                return -1;
        } else if (!is_known_section(section->name) && !rubric_is_section(section)) {
            return section_error(
                section, section->line, err,
                "[%s] is not a section; there are [problem NAME], [rubric LABEL] and: %s",
                section->name, SECTIONS);
        }
    }
    const struct section *general = config_section(config, "assignment");
    if (!general || !assignment->exercise_count)
        return error_set(err, "%s: needs the section [assignment] and at least one [problem NAME]",
                         config->path);
    if (section_bind(general, assignment_fields, assignment, NULL, err) ||
        read_program(assignment, err) ||
        build_settings_load(&assignment->build, config, course, assignment->name, err) ||
        section_bind(config_section(config, "requirements"), requirement_fields,
                     &assignment->requirements, NULL, err))
        return -1;
    if (!*assignment->timing)
        assignment->timing = assignment->style == STYLE_DEVICE
                                 ? "one call's launches and kernels, without copies"
                                 : "the whole call";
    if (encoding_check(assignment->encoding, err))
        return section_error(general, section_setting(general, "encoding")->line, err, "%s",
                             err->text);
    return section_bind(config_section(config, "limits"), limit_fields, &assignment->limits, NULL,
                        err);
}

static void stamp_version(struct assignment *assignment)
{
    SCOPED_BUFFER struct buffer facts = {0};
    buffer_printf(&facts, "%s %d ", assignment->source, assignment->gpu_rules);
    if (*assignment->encoding)
        buffer_printf(&facts, "encoding=%s ", assignment->encoding);
    if (!assignment->checks)
        buffer_add_text(&facts, "checks=no ");
    if (assignment->style == STYLE_DEVICE)
        buffer_add_text(&facts, "style=device ");
    buffer_printf(&facts, "build=%" PRIx64 " ", assignment->build.version);
    fields_describe(limit_fields, &assignment->limits, &facts);
    fields_describe(requirement_fields, &assignment->requirements, &facts);
    if (assignment->program.name)
        fields_describe(program_fields, &assignment->program, &facts);
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        const struct exercise *exercise = &assignment->exercises[i];
        buffer_printf(&facts, "\n%s %" PRIx64, exercise->name, exercise->version);
        for (size_t j = 0; j < exercise->allowed.count; j++)
            buffer_printf(&facts, " %s", exercise->allowed.items[j]);
        for (size_t j = 0; j < exercise->case_count; j++) {
            const struct testcase *test = &exercise->cases[j];
            buffer_printf(&facts, "\n%s %d%d%d%d%d %s", test->name, test->hidden, test->timed,
                          test->ranked, test->gpu_only, test->audit, test->shape_text);
        }
    }
    snprintf(assignment->version, sizeof assignment->version, "%016" PRIx64,
             fingerprint_text(FINGERPRINT_START, facts.data));
}

static int load_problems(struct assignment *assignment, const struct course *course,
                         struct error *err)
{
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (plugin_load(&assignment->exercises[i], course, assignment->style, err))
            return -1;
    return 0;
}

static int load_file(const struct assignment *assignment, const char *name, struct config *config,
                     struct error *err)
{
    SCOPED_FREE char *path = path_join(assignment->folder, name);
    return config_load(path, config, err);
}

int assignment_load(struct assignment *assignment, const struct course *course, const char *name,
                    bool with_hidden, struct error *err)
{
    *assignment = (struct assignment){.name = xstrdup(name)};
    assignment->folder = course_find(course, "cases", name, err);
    if (!assignment->folder || load_file(assignment, "assignment.ini", &assignment->config, err) ||
        read_settings(assignment, course, with_hidden, err) ||
        load_problems(assignment, course, err) ||
        load_file(assignment, "public.ini", &assignment->public_cases, err) ||
        cases_add(assignment, &assignment->public_cases, false, err))
        return -1;
    if (with_hidden && (load_file(assignment, "hidden.ini", &assignment->hidden_cases, err) ||
                        cases_add(assignment, &assignment->hidden_cases, true, err)))
        return -1;
    stamp_version(assignment);
    return 0;
}

const struct testcase *assignment_case(const struct assignment *assignment, const char *problem,
                                       const char *name)
{
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        const struct exercise *exercise = &assignment->exercises[i];
        for (size_t j = 0; j < exercise->case_count; j++)
            if (text_equal(exercise->name, problem) && text_equal(exercise->cases[j].name, name))
                return &exercise->cases[j];
    }
    return NULL;
}

void assignment_free(struct assignment *assignment)
{
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        struct exercise *exercise = &assignment->exercises[i];
        for (size_t j = 0; j < exercise->case_count; j++)
            shape_free(&exercise->cases[j]);
        free(exercise->cases);
        plugin_free(exercise);
        problem_folder_close(&exercise->folder);
        list_free(&exercise->allowed);
    }
    free(assignment->exercises);
    build_settings_free(&assignment->build);
    free(assignment->name);
    free(assignment->folder);
    config_free(&assignment->config);
    config_free(&assignment->public_cases);
    config_free(&assignment->hidden_cases);
    for (size_t i = 0; i < COUNT(assignment->crossed_cases); i++)
        config_free(&assignment->crossed_cases[i]);
    *assignment = (struct assignment){0};
}
