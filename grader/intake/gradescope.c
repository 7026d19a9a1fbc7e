/* The metadata are YAML as Ruby writes it:
 *
 *     submission_216975964:
 *       :submitters:
 *       - :name: Jane Doe
 *         :sid: '0012'
 *         :email: jdoe@example.edu
 *       :created_at: 2026-03-02 04:58:07.938335000 Z
 *
 * They also hold all that an autograder printed for every attempt, so they are read as a stream. */
#include "intake/gradescope.h"

#include <stdio.h>
#include <string.h>
#include <yaml.h>

#include "base/buffer.h"
#include "base/text.h"

enum { AT_FOLDER = 1, AT_FIELD, AT_SUBMITTERS, AT_SUBMITTER, MAX_DEPTH = 200 };

struct submission {
    const char *senders, *names, *time;
};

struct reading {
    struct map *submissions;
    struct list *folders;
    int depth;
    struct {
        bool is_mapping;
        const char *key; /* of the value that is being read; NULL while a key is due */
    } levels[MAX_DEPTH + 1];
    struct submission submission;
    const char *name, *sid, *email;
};

int64_t gradescope_number(const char *name)
{
    static const char prefix[] = "submission_";
    const char *digits = text_starts(name, prefix) ? name + strlen(prefix) : "";
    size_t count = strspn(digits, "0123456789");
    return count < 19 && text_equal(digits + count, "/") ? strtoll(digits, NULL, 10) : 0;
}

static bool is_under(const struct reading *reading, int depth, const char *key)
{
    const char *own = reading->depth >= depth ? reading->levels[depth].key : NULL;
    return own && text_equal(own, key);
}

/* Without the signs that part one submitter from the next. */
static const char *plain(struct arena *arena, const char *text, const char *signs)
{
    char *copy = arena_take(arena, name_printable(text));
    for (char *sign = copy; (sign = strpbrk(sign, signs));)
        *sign = '_';
    return copy;
}

/* The time without its fraction of a second, and without a space before its offset. */
static const char *whole_seconds(struct arena *arena, const char *text)
{
    int length = (int)strnlen(text, strlen("2026-03-02 04:58:07"));
    return arena_printf(arena, "%.*s%s", length, text,
                        text + length + strspn(text + length, ".0123456789 "));
}

static void take_value(struct reading *reading, const char *text)
{
    struct arena *arena = reading->submissions->arena;
    if (reading->depth == AT_FIELD && is_under(reading, AT_FIELD, ":created_at"))
        reading->submission.time = whole_seconds(arena, text);
    if (reading->depth != AT_SUBMITTER || !is_under(reading, AT_FIELD, ":submitters"))
        return;
    if (is_under(reading, AT_SUBMITTER, ":name"))
        reading->name = plain(arena, text, "<>");
    else if (is_under(reading, AT_SUBMITTER, ":sid"))
        reading->sid = plain(arena, text, "+");
    else if (is_under(reading, AT_SUBMITTER, ":email"))
        reading->email = plain(arena, text, "<>");
}

static void end_submitter(struct reading *reading)
{
    struct arena *arena = reading->submissions->arena;
    struct submission *submission = &reading->submission;
    const char *id = *reading->sid ? reading->sid : plain(arena, reading->email, "+");
    if (!*id)
        return;
    submission->senders =
        arena_printf(arena, "%s%s%s", submission->senders, *submission->senders ? "+" : "", id);
    submission->names = arena_printf(arena, "%s%s%s <%s>", submission->names,
                                     *submission->names ? " " : "", reading->name, reading->email);
}

static void enter(struct reading *reading, bool is_mapping)
{
    reading->levels[++reading->depth].is_mapping = is_mapping;
    reading->levels[reading->depth].key = NULL;
    if (reading->depth == AT_FIELD)
        reading->submission = (struct submission){"", "", ""};
    if (reading->depth == AT_SUBMITTER)
        reading->name = reading->sid = reading->email = "";
}

static void leave(struct reading *reading)
{
    const char *folder = reading->levels[AT_FOLDER].key;
    if (reading->depth == AT_SUBMITTER && is_under(reading, AT_FIELD, ":submitters"))
        end_submitter(reading);
    if (reading->depth == AT_FIELD && folder && *reading->submission.senders) {
        struct submission *kept = ARENA_NEW(reading->submissions->arena, struct submission, 1);
        *kept = reading->submission;
        map_set(reading->submissions, folder, kept);
        list_add(reading->folders, folder);
    }
    reading->levels[--reading->depth].key = NULL;
}

static void take_scalar(struct reading *reading, const char *text)
{
    const char **key = &reading->levels[reading->depth].key;
    if (reading->levels[reading->depth].is_mapping && !*key) {
        *key = reading->depth <= AT_SUBMITTER ? arena_text(reading->submissions->arena, text) : "";
        return;
    }
    take_value(reading, text);
    *key = NULL;
}

static void take_event(struct reading *reading, const yaml_event_t *event)
{
    if (event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT)
        enter(reading, event->type == YAML_MAPPING_START_EVENT);
    else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
        leave(reading);
    else if (event->type == YAML_SCALAR_EVENT)
        take_scalar(reading, (const char *)event->data.scalar.value);
    else if (event->type == YAML_ALIAS_EVENT)
        take_scalar(reading, "");
}

/* Gradescope may end a document between two submissions, and start no new one. */
static int give_line(void *file, unsigned char *bytes, size_t room, size_t *count)
{
    *count = 0;
    for (int byte = 0; *count < room && byte != '\n' && (byte = getc(file)) != EOF;)
        bytes[(*count)++] = byte;
    if (*count >= 4 && *count <= 5 && !memcmp(bytes, "...", 3) && strchr("\r\n", bytes[3]))
        memset(bytes, '#', 3);
    return !ferror(file);
}

int gradescope_read(const char *path, struct gradescope_metadata *metadata, struct error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_errno(err, "cannot open it");
    struct reading reading = {.submissions = &metadata->submissions, .folders = &metadata->folders};
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input(&parser, give_line, file);
    bool has_ended = false;
    for (yaml_event_t event;
         !has_ended && reading.depth < MAX_DEPTH && yaml_parser_parse(&parser, &event);) {
        has_ended = event.type == YAML_STREAM_END_EVENT;
        take_event(&reading, &event);
        yaml_event_delete(&event);
    }
    if (!has_ended)
        (void)error_set(err, "line %zu is no sound YAML: %s", parser.problem_mark.line + 1,
                        parser.problem ? parser.problem : "it nests too deep");
    yaml_parser_delete(&parser);
    fclose(file);
    return has_ended ? 0 : -1;
}

bool gradescope_complete(const struct gradescope_metadata *metadata, struct label *label)
{
    SCOPED_FREE char *folder =
        xasprintf("%.*s", (int)strcspn(label->file_name, "/"), label->file_name);
    const struct submission *submission = map_get(&metadata->submissions, folder);
    if (!submission)
        return false;
    free(label->sender);
    free(label->name);
    label->sender = xstrdup(submission->senders);
    label->name = xstrdup(submission->names);
    snprintf(label->time, sizeof label->time, "%s", submission->time);
    return true;
}
