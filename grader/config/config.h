/* An .ini file, held with its line numbers so that every mistake can be named with its line. */
#ifndef CUGRADE_CONFIG_H
#define CUGRADE_CONFIG_H

#include "base/buffer.h"
#include "base/list.h"
#include "kit/field.h"

struct setting {
    char *key, *value;
    int line;
};

struct section {
    const char *path;
    char *name;
    int line;
    struct setting *settings;
    size_t count;
};

struct config {
    char *path;
    struct section *sections;
    size_t count;
};

/* Reads the file. A section or a key that is given twice is a mistake. */
int config_load(const char *path, struct config *config, struct error *err);
void config_free(struct config *config);

/* The section of that name in any letter case, or NULL. */
const struct section *config_section(const struct config *config, const char *name);

/* The setting of that key in any letter case, or NULL. The section may be NULL. */
const struct setting *section_setting(const struct section *section, const char *key);

/* Fills *target from the section, and gives absent keys their fallbacks. The section may be NULL
 * if no key is required. A key that is neither in `fields` nor in `others`, which may be NULL and
 * is for a second reader of the same section, is a mistake. */
int section_bind(const struct section *section, const struct field *fields, void *target,
                 const struct field *others, struct error *err);

/* The field of that key in any letter case, or NULL. `fields` may be NULL. */
const struct field *fields_find(const struct field *fields, const char *key);

/* Reads one value into *member. On failure, *err says what it should have been. */
int field_parse(const struct field *field, const char *text, void *member, struct error *err);

/* Appends "key=value key=value" for what section_bind put into *target. */
void fields_describe(const struct field *fields, const void *target, struct buffer *text);

/* Evaluates to -1 with "PATH:LINE: ..." in *err. */
#define section_error(section, line, err, format, ...)                                             \
    error_set(err, "%s:%d: " format, (section)->path, line, ##__VA_ARGS__)

/* For the reader behind config_load, and for those who derive one config from others. */
void section_add(struct section *section, const char *key, const char *value, int line);
int config_add_section(struct config *config, const char *name, int line, struct error *err);
int config_add_setting(struct config *config, const char *key, const char *value, int line,
                       struct error *err);

#endif
