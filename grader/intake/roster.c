#include "intake/roster.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "base/id.h"
#include "base/map.h"
#include "base/moment.h"
#include "base/table.h"
#include "base/text.h"
#include "course/policy.h"
#include "intake/names.h"

static const unsigned ROLES = ROLES_OF_IDS | ROLE(NAME) | ROLE(FIRST_NAME) | ROLE(LAST_NAME) |
                              ROLE(TEAM) | ROLE(URL) | ROLE(BRANCH) | ROLE(TIME);

/* What people, their spreadsheets and Moodle write for somebody who is in no team. */
static const char NO_TEAM[] =
    "none|no|no team|n/a|#n/a|#ref!|#value!|na|nan|null|false|tbd|unassigned|solo|alone|individual|"
    "无|無|个人|個人|单人|單人";
static const char NO_GROUP[] = "Not a member of any group|Member of more than one group|"
                               "不是任何小组的成员|多个小组的成员|不屬於任何群組|"
                               "你不是任何一个群组的成员,请联系你的老师。|你同时属于不同群组的成员|"
                               "你同時是屬於不同的群組的成員";
static const char NO_TIME[] = "n/a|#n/a";

struct reading {
    struct table table;
    struct roster *roster;
    const char *zone;
    enum date_order order;
};

static void reading_free(struct reading *reading)
{
    table_free(&reading->table);
}

static bool is_one_of(const char *cell, const char *words)
{
    SCOPED_FREE char *folded = text_fold(cell);
    SCOPED_LIST struct list list = {0};
    list_split(&list, words, "|");
    for (size_t i = 0; i < list.count; i++)
        if (strcasecmp(folded, list.items[i]) == 0)
            return true;
    return false;
}

static bool starts_in_chinese(const char *text)
{
    return (unsigned char)*text >= 0xE4 && (unsigned char)*text <= 0xE9;
}

static char *one_line(const char *text)
{
    SCOPED_FREE char *plain = text_with_plain_spaces(text);
    return name_printable(plain);
}

static char *full_name(const struct table *table, const struct sheet_row *row)
{
    if (table_has(table, ROLE_NAME))
        return one_line(table_cell(table, row, ROLE_NAME));
    const char *first = table_cell(table, row, ROLE_FIRST_NAME);
    const char *last = table_cell(table, row, ROLE_LAST_NAME);
    SCOPED_FREE char *name = starts_in_chinese(first) && starts_in_chinese(last)
                                 ? xasprintf("%s%s", last, first)
                                 : xasprintf("%s %s", first, last);
    return one_line(name);
}

/* Such as -, --, / or ?. */
static bool is_filler(const char *cell)
{
    SCOPED_FREE char *folded = text_fold(cell);
    return !folded[strspn(folded, "-_/\\?. ")];
}

/* A platform's own groups may have any name, such as "None". */
static char *team_name(const struct table *table, const struct sheet_row *row)
{
    const char *cell = table_cell(table, row, ROLE_TEAM);
    bool is_group =
        table->form->title && heading_rank(table_cell(table, table->header, ROLE_TEAM), "team") < 0;
    bool is_none =
        is_group ? is_one_of(cell, NO_GROUP) : is_one_of(cell, NO_TEAM) || is_filler(cell);
    return name_printable(is_none ? "" : cell);
}

static int read_time(const struct reading *reading, const struct sheet_row *row,
                     struct roster_entry *entry, struct error *err)
{
    const struct table *table = &reading->table;
    const char *text = table_cell(table, row, ROLE_TIME);
    entry->has_time = !is_filler(text) && !is_one_of(text, NO_TIME);
    if (!entry->has_time ||
        moment_parse_in_order(text, reading->zone, reading->order, &entry->time, err) == 0)
        return 0;
    struct date date;
    struct error ignored;
    date_read(text, reading->order, &date, &ignored);
    if (date.needs_order)
        return sheet_error(
            &table->sheet, row, err,
            "%s, or say --dates dmy or --dates mdy, or to make ROSTER_DATES=", err->text);
    return sheet_error(
        &table->sheet, row, err,
        "%s. If the column '%s' does not say when work was handed in, say --columns time=",
        err->text, table_cell(table, table->header, ROLE_TIME));
}

/* A remark under the table is often the only cell in its row. */
static int check_row(const struct table *table, const struct sheet_row *row, struct error *err)
{
    size_t filled = 0;
    const char *cell = "";
    for (size_t i = 0; i < row->cells.count; i++)
        if (*row->cells.items[i] && !filled++)
            cell = row->cells.items[i];
    if (row->cells.count == 1 || (filled == 1 && !table->form->title && strchr(cell, ' ')))
        return sheet_error(
            &table->sheet, row, err,
            "the row has only one cell, so it is no student's; delete it, or start it with #");
    return table_check_width(table, row, err);
}

static const char *folded_cell(const struct reading *reading, const struct sheet_row *row,
                               enum role role)
{
    return arena_take(&reading->roster->arena, text_fold(table_cell(&reading->table, row, role)));
}

static int add_entry(const struct reading *reading, const struct sheet_row *row, struct error *err)
{
    const struct table *table = &reading->table;
    if (check_row(table, row, err))
        return -1;
    SCOPED_FREE char *number = table_number(table, row, err);
    SCOPED_FREE char *id = number ? table_id(table, row, err) : NULL;
    if (!id)
        return -1;
    struct roster *roster = reading->roster;
    struct arena *arena = &roster->arena;
    struct roster_entry *entry = ARENA_ADD(arena, roster->entries, roster->count);
    *entry = (struct roster_entry){
        .id = arena_take(arena, name_safe_id(id)),
        .name = arena_take(arena, full_name(table, row)),
        .login = folded_cell(reading, row, table_has(table, ROLE_LOGIN) ? ROLE_LOGIN : ROLE_EMAIL),
        .email = folded_cell(reading, row, ROLE_EMAIL),
        .alias = folded_cell(reading, row, ROLE_GITHUB),
        .url = arena_text(arena, table_cell(table, row, ROLE_URL)),
        .branch = arena_text(arena, table_cell(table, row, ROLE_BRANCH)),
        .platform = *number ? table->form->platform : "",
        .platform_id = arena_text(arena, *table->form->platform ? number : ""),
        .team = arena_take(arena, team_name(table, row)),
        .line = row->line,
    };
    entry->alias += *entry->alias == '@';
    return read_time(reading, row, entry, err);
}

/* A word for "no team" that is not in the list above makes one team of strangers, who then share a
 * grade. It shows as the largest team. A spreadsheet's look-up writes 0 for an empty cell. */
static int describe_teams(struct roster *roster, const char *path, struct buffer *text,
                          struct error *err)
{
    struct map sizes = {.arena = &roster->arena};
    const struct roster_entry *largest = NULL;
    size_t most = 0, most_but_zero = 0, alone = 0;
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *entry = &roster->entries[i];
        if (!*entry->team) {
            alone++;
            continue;
        }
        const char *key = arena_take(&roster->arena, id_team_key(entry->team));
        size_t *size = map_get(&sizes, key);
        if (!size)
            map_set(&sizes, key, size = arena_alloc(&roster->arena, sizeof *size));
        if (++*size > most) {
            most = *size;
            largest = entry;
        }
        if (!text_equal(key, "0"))
            most_but_zero = MAX(most_but_zero, *size);
    }
    if (most > MAX(most_but_zero, 1))
        return error_set(err,
                         "%s:%d: is '%s' the largest team, or no team? Give it another name, or "
                         "empty those %zu cells",
                         path, largest->line, largest->team, most);
    if (largest)
        buffer_printf(
            text, "  Teams: %zu, of which the largest is '%s' with %zu. Students in none: %zu.\n",
            sizes.count, largest->team, most, alone);
    return 0;
}

static int read_order(const char *word, enum date_order *order, struct error *err)
{
    if (!word)
        return 0;
    if (strcasecmp(word, "dmy") != 0 && strcasecmp(word, "mdy") != 0)
        return error_set(err, "--dates is '%s', but must be dmy or mdy", word);
    *order = strcasecmp(word, "dmy") == 0 ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
    return 0;
}

int roster_read(struct roster *roster, const char *path, const struct roster_options *options,
                const struct assignment *assignment, struct error *err)
{
    *roster = (struct roster){0};
    SCOPED(reading_free)
    struct reading reading = {.roster = roster, .zone = policy_zone(&assignment->config)};
    const struct table *table = &reading.table;
    struct table_request request = {
        .path = path,
        .encoding = assignment->encoding,
        .purpose = "a roster",
        .columns = options->columns,
        .variable = "ROSTER_COLUMNS",
        .roles = ROLES,
        .who = ROLES_OF_IDS & ~ROLE(NUMBER),
        .what = ROLE(NAME) | ROLE(LAST_NAME),
    };
    if (read_order(options->dates, &reading.order, err) ||
        table_read(&reading.table, &request, err))
        return -1;
    roster->has_urls = table_has(table, ROLE_URL);
    roster->has_teams = table_has(table, ROLE_TEAM);
    for (size_t i = 0; i < table->count; i++)
        if (add_entry(&reading, table->people[i], err))
            return -1;
    if (!roster->count)
        return error_set(err, "cannot use '%s' as a roster: it lists nobody%s", path,
                         table->passed_over.count
                             ? ", since rows that start with # are comments and totals are nobody's"
                             : "");
    SCOPED_FREE char *columns = table_describe(table);
    SCOPED_BUFFER struct buffer teams = {0};
    if (describe_teams(roster, path, &teams, err))
        return -1;
    if (options->log)
        fprintf(options->log, "%s%s", columns, buffer_text(&teams));
    return 0;
}

void roster_free(struct roster *roster)
{
    arena_free(&roster->arena);
    *roster = (struct roster){0};
}
