#include "course/term.h"

#include <string.h>
#include <strings.h>

#include "base/paths.h"

static const struct field term_fields[] = {
    FIELD_TEXT(struct term, title, "The term"),
    FIELD_INT(struct term, late_days, "0", 0, 3650),
    {0},
};

struct part_keys {
    double weight, out_of;
    const char *results;
};

static const struct field part_fields[] = {
    FIELD_REAL(struct part_keys, weight, NULL, 0, 1e6),
    FIELD_REAL(struct part_keys, out_of, "0", 0, 1e9),
    FIELD_TEXT(struct part_keys, results, ""),
    {0},
};

static const char PART_PREFIX[] = "assignment ";

int term_open(struct term *term, const char *path, struct error *err)
{
    if (config_load(path, &term->config, err))
        return -1;
    return section_bind(config_section(&term->config, "term"), term_fields, term, NULL, err);
}

static int add_part(struct term *term, const struct section *section, struct error *err)
{
    const char *name = section->name + strlen(PART_PREFIX);
    name += strspn(name, " ");
    struct part_keys keys;
    if (section_bind(section, part_fields, &keys, NULL, err))
        return -1;
    SCOPED_FREE char *course = path_parent(section->path);
    SCOPED_FREE char *given = *keys.results ? xstrdup(keys.results) : path_join("results", name);
    *ARRAY_ADD(term->parts, term->count) = (struct term_part){
        section, name, keys.weight, keys.out_of, path_join(*given == '/' ? "" : course, given)};
    return 0;
}

int term_read_parts(struct term *term, struct error *err)
{
    for (size_t i = 0; i < term->config.count; i++) {
        const struct section *section = &term->config.sections[i];
        if (strncasecmp(section->name, PART_PREFIX, strlen(PART_PREFIX)) == 0) {
            if (add_part(term, section, err))
                return -1;
        } else if (strcasecmp(section->name, "term") != 0) {
            return section_error(section, section->line, err,
                                 "[%s] is not a section; there are [term] and [assignment NAME]",
                                 section->name);
        }
    }
    return 0;
}

void term_close(struct term *term)
{
    for (size_t i = 0; i < term->count; i++)
        free(term->parts[i].results);
    free(term->parts);
    config_free(&term->config);
}
