/* Steps by which uploads and rosters come in. */
#include "tests/model/play.h"

#include <string.h>

#include "gradebook/arrivals.h"

static int find_file(const struct history *history, struct model_name name)
{
    for (int i = 0; i < history->file_count; i++)
        if (memcmp(&history->folder[i].name, &name, sizeof name) == 0)
            return i;
    return NONE;
}

bool folder_has(const struct play *play, struct model_name name)
{
    return find_file(&play->history, name) != NONE;
}

static void remove_file(struct history *history, int at)
{
    product_remove_file(history->folder[at].name);
    memmove(&history->folder[at], &history->folder[at + 1],
            (--history->file_count - at) * sizeof *history->folder);
}

void folder_put(struct play *play, struct model_name name, int work)
{
    struct history *history = &play->history;
    play_add(play, "\n      '%s' %s ", course_file_name(name).text,
             folder_has(play, name) ? "is replaced by" : "comes with");
    if (work)
        play_add(play, "the bytes %d", work);
    else
        play_add(play, "a link to nowhere");
    if (folder_has(play, name))
        remove_file(history, find_file(history, name));
    struct model_file *file = &history->folder[history->file_count++];
    *file = (struct model_file){name, work, ++play->last_date};
    product_put_file(play->product, file);
}

void folder_rename(struct play *play, struct model_name from, struct model_name to)
{
    play_add(play, " '%s' is renamed", course_file_name(from).text);
    play_add(play, " '%s'", course_file_name(to).text);
    play->history.folder[find_file(&play->history, from)].name = to;
    product_rename_file(from, to);
}

void folder_empty(struct play *play)
{
    play_add(play, " the drop folder is emptied");
    while (play->history.file_count)
        remove_file(&play->history, 0);
}

void step_scan(struct play *play)
{
    unsigned changed = model_scan(&play->history);
    struct arrival arrival = {.submissions = DROP_FOLDER, .actor = STAFF};
    play_expect(play, arrivals_take(&play->product->gradebook, &arrival, &play->product->err),
                true);
    play_check(play, (struct step){.concerns = changed});
}

static void tell_roster(struct play *play, const struct model_roster *roster, bool has_reason)
{
    play_tell(play, "A roster%s%s:", roster->has_teams ? " with teams" : "",
              has_reason ? ", with a reason" : "");
    EACH_STUDENT (student, EVERYBODY)
        if (roster->zeros[student] != NONE)
            play_add(play, " %s %s %s;", course_id(student, roster->zeros[student]).text,
                     COURSE_STUDENTS[student], COURSE_TEAMS[roster->team[student]]);
}

static unsigned who_would_fall(const struct play *play, struct model_roster roster)
{
    SCOPED_FREE struct history *trial = xcalloc(1, sizeof *trial);
    struct model_class class;
    struct table table;
    *trial = play->history;
    model_load_roster(trial, roster);
    model_grade(trial, &class, &table);
    unsigned fallen = 0;
    EACH_STUDENT (student, EVERYBODY)
        if (table_worth(&table.rows[student]) < table_worth(&play->seen.rows[student]))
            fallen |= BIT(student);
    return fallen;
}

void step_roster(struct play *play, struct model_roster roster, bool has_reason)
{
    tell_roster(play, &roster, has_reason);
    unsigned fallen = play->history.released_at ? who_would_fall(play, roster) : 0;
    bool is_taken = has_reason || !fallen;
    if (is_taken)
        model_load_roster(&play->history, roster);
    product_write_roster(play->product, &roster);
    struct arrival arrival = {.roster = ROSTER_FILE,
                              .actor = {STAFF.name, has_reason ? STAFF.reason : NULL}};
    play_expect(play, arrivals_take(&play->product->gradebook, &arrival, &play->product->err),
                is_taken);
    play_check(play, (struct step){.concerns = has_reason ? fallen : 0});
}
