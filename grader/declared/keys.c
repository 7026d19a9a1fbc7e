#include "declared/keys.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "declared/signature.h"

static bool is_among(const char *name, const char *words)
{
    SCOPED_LIST struct list choices = {0};
    list_split(&choices, words, " ");
    for (size_t i = 0; i < choices.count; i++)
        if (strcasecmp(choices.items[i], name) == 0)
            return true;
    return false;
}

bool keys_is_common(const char *name)
{
    return is_among(name, "type oracle timed ranked gpu_only audit trivial weight");
}

static struct key *add_key(struct declaration *declaration, const char *name, struct error *err)
{
    if (declaration->key_count == PROBLEM_MAX_ARGS) {
        (void)error_set(err, "a problem may have %d keys at most", PROBLEM_MAX_ARGS);
        return NULL;
    }
    struct key *key = &declaration->keys[declaration->key_count++];
    *key = (struct key){.name = arena_text(&declaration->arena, name), .kind = FIELD_KIND_INT};
    return key;
}

static bool is_name(const char *text)
{
    return *text && !text[signature_name_length(text)];
}

static int read_words(struct arena *arena, struct key *key, const char *text, struct error *err)
{
    SCOPED_LIST struct list words = {0};
    list_split(&words, text, "| \t");
    for (size_t i = 0; i < words.count; i++)
        if (!is_name(words.items[i]))
            return error_set(err, "'%s' must be a name in C, such as all_equal", words.items[i]);
    if (key->parameter || !words.count)
        return error_set(err, "%s must be a number", key->name);
    key->kind = FIELD_KIND_WORD;
    key->words = arena_take(arena, list_join(&words, " "));
    key->fallback = arena_text(arena, words.items[0]);
    return 0;
}

static int read_default(struct declaration *declaration, const struct setting *setting,
                        struct error *err)
{
    const struct key *known = declaration_key(declaration, setting->key);
    struct key *key = known ? &declaration->keys[known - declaration->keys]
                            : add_key(declaration, setting->key, err);
    if (!key)
        return -1;
    if (key->computed)
        return error_set(err, "the signature computes %s, so it has no default", key->name);
    if (strchr(setting->value, '|'))
        return read_words(&declaration->arena, key, setting->value, err);
    if (!key->parameter && strpbrk(setting->value, ".eE"))
        key->kind = FIELD_KIND_REAL;
    key->fallback = *setting->value ? arena_text(&declaration->arena, setting->value) : NULL;
    union declared_value value;
    struct field field = {key->name, key->kind, 0, NULL, -INFINITY, INFINITY, NULL};
    if (key->fallback && field_parse(&field, key->fallback, &value, err))
        return error_set(err, "%s is '%s', but must be %s, or words such as `random | sorted`",
                         key->name, key->fallback,
                         key->kind == FIELD_KIND_INT ? "a whole number" : "a number");
    return 0;
}

static bool is_word(const struct declaration *declaration, const char *name)
{
    for (size_t i = 0; i < declaration->key_count; i++)
        if (declaration->keys[i].words && is_among(name, declaration->keys[i].words))
            return true;
    return false;
}

/* A name that is neither called, a type, a key nor a key's word is one more key. */
static int add_names_in(struct declaration *declaration, const char *expression, struct error *err)
{
    for (const char *at = expression; *at;) {
        size_t length = signature_name_length(at);
        SCOPED_FREE char *name = xasprintf("%.*s", (int)length, at);
        if (isdigit((unsigned char)*at))
            at += strspn(at, "0123456789abcdefABCDEFxXpPuUlL.");
        else
            at += length ? length : 1;
        if (!length || at[strspn(at, " ")] == '(' || text_equal(name, "T") || element_find(name) ||
            is_word(declaration, name))
            continue;
        const struct key *known = declaration_key(declaration, name);
        if ((!known || !text_equal(known->name, name)) && !add_key(declaration, name, err))
            return -1;
    }
    return 0;
}

static bool is_real(const struct declaration *declaration, const struct parameter *scalar)
{
    for (size_t i = 0; i < declaration->type_count; i++)
        if (element_is_real(declaration_type_of(declaration, scalar, i)))
            return true;
    return false;
}

static int check_names(const struct declaration *declaration, struct error *err)
{
    SCOPED_BUFFER struct buffer seen = {0};
    size_t keys = declaration->key_count;
    for (size_t i = 0; i < keys + declaration->parameter_count; i++) {
        if (i >= keys && declaration->parameters[i - keys].role == ROLE_SCALAR)
            continue;
        const char *name =
            i < keys ? declaration->keys[i].name : declaration->parameters[i - keys].name;
        if (!is_name(name) || text_equal(name, "T") || is_among(name, "seed why tolerance") ||
            (i < keys && keys_is_common(name)))
            return error_set(err, "'%s' cannot be a name here; choose another", name);
        if (is_among(name, buffer_text(&seen)))
            return error_set(err, "two things are called '%s', letter case aside; rename one",
                             name);
        buffer_printf(&seen, "%s ", name);
    }
    return 0;
}

static int add_unlisted(struct declaration *declaration, struct error *err)
{
    for (size_t i = 0; i < declaration->parameter_count; i++) {
        const struct parameter *parameter = &declaration->parameters[i];
        for (size_t j = 0; j < parameter->size_count; j++)
            if (add_names_in(declaration, parameter->sizes[j], err))
                return -1;
        const char *computed =
            parameter->key < 0 ? NULL : declaration->keys[parameter->key].computed;
        if (computed && add_names_in(declaration, computed, err))
            return -1;
    }
    return check_names(declaration, err);
}

int keys_read(struct declaration *declaration, const struct section *defaults, struct error *err)
{
    for (size_t i = 0; i < declaration->key_count; i++) {
        struct key *key = &declaration->keys[i];
        key->kind = is_real(declaration, key->parameter) ? FIELD_KIND_REAL : FIELD_KIND_INT;
    }
    for (size_t i = 0; defaults && i < defaults->count; i++)
        if (read_default(declaration, &defaults->settings[i], err))
            return section_error(defaults, defaults->settings[i].line, err, "%s", err->text);
    if (add_unlisted(declaration, err))
        return section_error(declaration, declaration->function_line, err, "%s", err->text);
    return 0;
}
