#include "intake/roster.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/moment.h"
#include "base/text.h"
#include "intake/names.h"

static const char ID_HEADINGS[] = "sis user id|id|student id|id number|student number|sid|学号";
static const char LOGIN_HEADINGS[] = "sis login id|username|login|netid|email|email address";
static const char NAME_HEADINGS[] = "name|full name|student name|student|姓名";
static const char URL_HEADINGS[] = "url|repository|repo|repository url|student repository url";
static const char TIME_HEADINGS[] = "time|timestamp|submitted|submitted at|submission time|"
                                    "last modified (submission)|提交时间";

/* Elsewhere than in a platform's own file, a "group" is as likely to be a tutorial group. */
static const char TEAM_HEADINGS[] = "team|team name|team id";

/* What people, their spreadsheets and Moodle write for somebody who is in no team. */
static const char NO_TEAM[] = "-|\u2013|?|none|no team|n/a|#n/a|na|tbd|solo|individual";
static const char NO_GROUP[] = "Not a member of any group|Member of more than one group";

/* How Moodle writes a time in English. */
static const char *const MOODLE_TIMES[] = {
    "%A, %d %B %Y, %I:%M %p",
    "%A, %B %d, %Y, %I:%M %p",
    "%A, %d %B %Y, %H:%M",
};

/* -1 for one that the file lacks. */
struct columns {
    const struct sheet *sheet;
    const struct sheet_row *header;
    const char *platform;
    int id, platform_id, login, name, first_name, last_name, url, time, team;
    bool has_groups; /* the teams are the platform's own */
};

static bool find_columns(const struct sheet *sheet, const struct sheet_row *row,
                         struct columns *columns)
{
    *columns = (struct columns){
        .sheet = sheet,
        .platform = "",
        .header = row,
        .id = sheet_column(row, ID_HEADINGS),
        .platform_id = -1,
        .login = sheet_column(row, LOGIN_HEADINGS),
        .name = sheet_column(row, NAME_HEADINGS),
        .first_name = sheet_column(row, "first name|firstname|given name"),
        .last_name = sheet_column(row, "last name|surname|family name"),
        .url = sheet_column(row, URL_HEADINGS),
        .time = sheet_column(row, TIME_HEADINGS),
        .team = sheet_column(row, TEAM_HEADINGS),
    };
    if (sheet_column(row, "student") >= 0 && sheet_column(row, "id") >= 0 &&
        sheet_column(row, "section|sis user id|sis login id") >= 0) {
        columns->platform = "canvas";
        columns->platform_id = sheet_column(row, "id");
    } else if (sheet_column(row, "canvas user id") >= 0 && sheet_column(row, "group name") >= 0) {
        columns->platform = "canvas";
        columns->platform_id = sheet_column(row, "canvas user id");
        columns->id = sheet_column(row, "user id");
        columns->login = sheet_column(row, "login id");
        columns->team = sheet_column(row, "group name");
    } else if (sheet_column(row, "identifier") >= 0 && sheet_column(row, "grade") >= 0) {
        columns->platform = "moodle";
        columns->platform_id = sheet_column(row, "identifier");
        columns->team = sheet_column(row, "team|group");
    }
    columns->has_groups = columns->team != sheet_column(row, TEAM_HEADINGS);
    bool has_id = columns->id >= 0 || columns->login >= 0;
    return *columns->platform || (has_id && (columns->name >= 0 || columns->last_name >= 0));
}

/* Spreadsheet users keep an id's leading zeros by writing ="007" or '007. */
static char *bare_id(const char *cell)
{
    if (text_starts(cell, "=\"") && text_ends(cell + 2, "\""))
        return xasprintf("%.*s", (int)strlen(cell) - 3, cell + 2);
    return xstrdup(cell + (*cell == '\''));
}

/* Such as 1.6337E+07, 16337001.0 or 16,337,001: what a spreadsheet makes of a long number. */
static bool is_reformatted_number(const char *id)
{
    size_t digits = strspn(id, "0123456789");
    const char *rest = id + digits;
    if (!digits || !*rest || rest[strspn(rest, "0123456789.,Ee+")])
        return false;
    return strchr(rest, '+') || *rest == ',' || (*rest == '.' && !rest[1 + strspn(rest + 1, "0")]);
}

static char *full_name(const struct sheet_row *row, const struct columns *columns)
{
    if (columns->name >= 0)
        return name_printable(sheet_cell(row, columns->name));
    SCOPED_FREE char *name = xasprintf("%s %s", sheet_cell(row, columns->first_name),
                                       sheet_cell(row, columns->last_name));
    return name_printable(name);
}

static char *team_name(const struct sheet_row *row, const struct columns *columns)
{
    const char *cell = sheet_cell(row, columns->team);
    SCOPED_LIST struct list placeholders = {0};
    list_split(&placeholders, columns->has_groups ? NO_GROUP : NO_TEAM, "|");
    for (size_t i = 0; i < placeholders.count; i++)
        if (strcasecmp(cell, placeholders.items[i]) == 0)
            return xstrdup("");
    return name_printable(cell);
}

static int read_time(const char *text, const char *zone, struct roster_entry *entry,
                     struct error *err)
{
    entry->has_time = *text && !text_equal(text, "-");
    char iso[32];
    for (size_t i = 0; i < COUNT(MOODLE_TIMES); i++) {
        struct tm clock = {0};
        const char *rest = strptime(text, MOODLE_TIMES[i], &clock);
        if (rest && !*rest && strftime(iso, sizeof iso, "%F %R", &clock))
            return moment_parse(iso, zone, &entry->time, err);
    }
    return entry->has_time ? moment_parse(text, zone, &entry->time, err) : 0;
}

/* Canvas has rows for the points possible and for the way grades are posted, and a test student.
 * Lists that were pasted together repeat their header. */
static bool is_nobody(const struct sheet_row *row, const struct columns *columns)
{
    if (text_equal(columns->platform, "canvas"))
        return !isdigit((unsigned char)*sheet_cell(row, columns->platform_id)) ||
               text_equal(sheet_cell(row, columns->name), "Student, Test");
    return *row->cells.items[0] == '#' ||
           (*row->cells.items[0] &&
            strcasecmp(sheet_cell(row, 0), sheet_cell(columns->header, 0)) == 0 &&
            strcasecmp(sheet_cell(row, 1), sheet_cell(columns->header, 1)) == 0);
}

static int check_width(const struct sheet *sheet, const struct sheet_row *row,
                       const struct sheet_row *header, struct error *err)
{
    if (row->cells.count == 1)
        return sheet_error(sheet, row, err, "the row has only one cell, so it is no student's");
    for (size_t i = header->cells.count; i < row->cells.count; i++)
        if (*row->cells.items[i])
            return sheet_error(sheet, row, err,
                               "the row has more cells than the header; a name that holds '%c' "
                               "needs quotation marks around it",
                               sheet->delimiter);
    return 0;
}

static int add_entry(struct roster *roster, const struct sheet_row *row,
                     const struct columns *columns, const char *zone, struct error *err)
{
    const struct sheet *sheet = columns->sheet;
    if (check_width(sheet, row, columns->header, err))
        return -1;
    const char *number = sheet_cell(row, columns->platform_id);
    number += strcspn(number, "0123456789");
    const char *login = sheet_cell(row, columns->login), *cell = sheet_cell(row, columns->id);
    SCOPED_FREE char *id = bare_id(*cell ? cell : *number ? number : login);
    if (!*id)
        return sheet_error(sheet, row, err, "the row has no id");
    const char *spoilt = is_reformatted_number(number) ? number : id;
    if (is_reformatted_number(spoilt))
        return sheet_error(sheet, row, err,
                           "the id '%s' has been turned into a number; format the column as text",
                           spoilt);
    struct arena *arena = &roster->arena;
    struct roster_entry *entry = ARENA_ADD(arena, roster->entries, roster->count);
    *entry = (struct roster_entry){
        .id = arena_take(arena, name_safe_id(id)),
        .name = arena_take(arena, full_name(row, columns)),
        .login = arena_text(arena, login),
        .url = arena_text(arena, sheet_cell(row, columns->url)),
        .branch = arena_text(arena, sheet_cell(row, sheet_column(columns->header, "branch"))),
        .alias =
            arena_text(arena, sheet_cell(row, sheet_column(columns->header, "github username"))),
        .platform = *number ? columns->platform : "",
        .platform_id = arena_text(arena, number),
        .team = arena_take(arena, team_name(row, columns)),
        .line = row->line,
    };
    if (read_time(sheet_cell(row, columns->time), zone, entry, err))
        return sheet_error(sheet, row, err, "%s", err->text);
    return 0;
}

int roster_read(struct roster *roster, const char *path, const char *zone, struct error *err)
{
    *roster = (struct roster){0};
    SCOPED_SHEET struct sheet whole = {0};
    const struct sheet *sheet = &whole;
    if (sheet_read(path, &whole, err))
        return -1;
    struct columns columns;
    size_t at = 0;
    while (at < sheet->count && !find_columns(sheet, &sheet->rows[at], &columns))
        at++;
    if (at == sheet->count)
        return error_set(err,
                         "cannot use '%s' as a roster: no row has the headings id and name, nor "
                         "those of Canvas's gradebook or of Moodle's worksheet in English",
                         path);
    roster->has_urls = columns.url >= 0;
    roster->has_teams = columns.team >= 0;
    while (++at < sheet->count)
        if (!is_nobody(&sheet->rows[at], &columns) &&
            add_entry(roster, &sheet->rows[at], &columns, zone, err))
            return -1;
    return roster->count ? 0 : error_set(err, "cannot use '%s' as a roster: it lists nobody", path);
}

void roster_free(struct roster *roster)
{
    arena_free(&roster->arena);
    *roster = (struct roster){0};
}
