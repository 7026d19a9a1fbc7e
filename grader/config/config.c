#include "config/config.h"

#include <strings.h>

const struct section *config_section(const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->count; i++)
        if (strcasecmp(config->sections[i].name, name) == 0)
            return &config->sections[i];
    return NULL;
}

const struct setting *section_setting(const struct section *section, const char *key)
{
    for (size_t i = 0; section && i < section->count; i++)
        if (strcasecmp(section->settings[i].key, key) == 0)
            return &section->settings[i];
    return NULL;
}

int config_add_section(struct config *config, const char *name, int line, struct error *err)
{
    const struct section *twin = config_section(config, name);
    if (twin)
        return section_error(twin, line, err, "[%s] was already given on line %d", name,
                             twin->line);
    *ARRAY_ADD(config->sections, config->count) =
        (struct section){.path = config->path, .name = xstrdup(name), .line = line};
    return 0;
}

void section_add(struct section *section, const char *key, const char *value, int line)
{
    *ARRAY_ADD(section->settings, section->count) =
        (struct setting){xstrdup(key), xstrdup(value), line};
}

int config_add_setting(struct config *config, const char *key, const char *value, int line,
                       struct error *err)
{
    if (!config->sections)
        return section_error(config, line, err, "'%s' comes before any [section]", key);
    struct section *section = &config->sections[config->count - 1];
    const struct setting *twin = section_setting(section, key);
    if (twin)
        return section_error(section, line, err, "'%s' was already given on line %d", key,
                             twin->line);
    section_add(section, key, value, line);
    return 0;
}

void config_free(struct config *config)
{
    for (size_t i = 0; i < config->count; i++) {
        struct section *section = &config->sections[i];
        for (size_t j = 0; j < section->count; j++) {
            free(section->settings[j].key);
            free(section->settings[j].value);
        }
        free(section->settings);
        free(section->name);
    }
    free(config->sections);
    free(config->path);
    *config = (struct config){0};
}
