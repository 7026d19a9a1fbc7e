/* The model of docs/intake.md: uploads, rosters, teams and the order of attempts. */
#include "tests/model/model.h"

#include <string.h>

static bool same_name(struct model_name a, struct model_name b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static unsigned named_by(struct model_name name)
{
    return BIT(name.first) | (name.second == NONE ? 0 : BIT(name.second));
}

/* The latest upload with the file's name and bytes, and if possible its date; or NONE. */
static int find_same(const struct history *history, const struct model_file *file)
{
    int found = NONE;
    for (int i = 0; i < history->upload_count; i++) {
        const struct model_upload *upload = &history->uploads[i];
        if (!upload->is_replaced && upload->file.work == file->work &&
            same_name(upload->file.name, file->name) &&
            (found == NONE || upload->file.date == file->date ||
             history->uploads[found].file.date != file->date))
            found = i;
    }
    return found;
}

static bool is_in_folder(const struct history *history, int upload)
{
    for (int i = 0; i < history->file_count; i++)
        if (find_same(history, &history->folder[i]) == upload)
            return true;
    return false;
}

static int find_renamed(const struct history *history, const struct model_file *file)
{
    int i = history->upload_count;
    while (i-- > 0)
        if (file->work && history->uploads[i].file.work == file->work &&
            history->uploads[i].file.date == file->date && !is_in_folder(history, i))
            break;
    return i;
}

static bool had_that_name(const struct history *history, const struct model_file *file)
{
    for (int i = 0; i < history->upload_count; i++)
        for (int j = 0; j < history->uploads[i].former_name_count; j++)
            if (history->uploads[i].file.work == file->work &&
                same_name(history->uploads[i].former_names[j], file->name))
                return true;
    return false;
}

static unsigned add_upload(struct history *history, struct model_file file)
{
    /* Of those that arrive together, the newer file is the later. */
    int at = history->upload_count++;
    for (; at && !history->uploads[at - 1].submission_id &&
           history->uploads[at - 1].first_date > file.date;
         at--)
        history->uploads[at] = history->uploads[at - 1];
    history->uploads[at] =
        (struct model_upload){file, file.date, .came_as_archive = file.name.is_archive};
    return named_by(file.name);
}

static unsigned see_file(struct history *history, const struct model_file *file)
{
    unsigned changed = 0;
    const struct model_file link = {file->name, 0, 0};
    int unread = find_same(history, &link);
    for (int each = unread; each != NONE && file->work; each = find_same(history, &link)) {
        history->uploads[each].is_replaced = true;
        changed |= named_by(file->name) | BIT(model_owner(&history->uploads[each]));
    }
    int known = find_same(history, file);
    bool is_unchanged = known != NONE && history->uploads[known].file.date == file->date;
    if (!is_unchanged && find_renamed(history, file) != NONE) {
        known = find_renamed(history, file);
        struct model_upload *renamed = &history->uploads[known];
        renamed->renamed_date = file->date;
        renamed->former_names[renamed->former_name_count++] = renamed->file.name;
        changed |= named_by(renamed->file.name) | named_by(file->name) | BIT(model_owner(renamed));
    }
    if (known != NONE)
        history->uploads[known].file = *file;
    else if (!had_that_name(history, file))
        changed |= add_upload(history, *file);
    known = find_same(history, file);
    if (unread != NONE && known != NONE)
        history->uploads[known].identifies |= history->uploads[unread].identifies;
    return changed;
}

/* The earlier upload that has been handed in again in place of the entrant's latest, or NONE. */
static int find_returned(const struct history *history, const struct model_entrant *entrant)
{
    int last = entrant->attempt_count ? entrant->attempts[entrant->attempt_count - 1] : NONE;
    if (last == NONE || is_in_folder(history, last) || history->uploads[last].is_withdrawn)
        return NONE;
    const struct model_upload *latest = &history->uploads[last];
    int returned = NONE, date = latest->first_date;
    for (int i = 0; i < entrant->attempt_count; i++) {
        const struct model_upload *upload = &history->uploads[entrant->attempts[i]];
        if (is_in_folder(history, entrant->attempts[i]) && !upload->is_withdrawn &&
            !upload->move_count && upload->file.work != latest->file.work &&
            upload->first_date <= latest->first_date && upload->file.date > date &&
            upload->file.date != upload->renamed_date) {
            returned = entrant->attempts[i];
            date = upload->file.date;
        }
    }
    return returned;
}

unsigned model_scan(struct history *history)
{
    unsigned changed = 0, looked_at = 0;
    for (int i = 0; i < history->file_count; i++)
        changed |= see_file(history, &history->folder[i]);
    EACH_STUDENT (student, EVERYBODY & ~looked_at) {
        struct model_entrant entrant = model_entrant(history, student);
        int returned = find_returned(history, &entrant);
        looked_at |= entrant.members;
        if (returned == NONE)
            continue;
        struct model_file file = history->uploads[returned].file;
        history->uploads[returned].file.date = history->uploads[returned].first_date;
        changed |= add_upload(history, file);
    }
    return changed;
}

void model_load_roster(struct history *history, struct model_roster roster)
{
    for (int i = 0; i < history->roster_count; i++) {
        roster.earlier = history->rosters[i].earlier;
        if (memcmp(&roster, &history->rosters[i], sizeof roster) == 0) {
            history->roster = i;
            return;
        }
    }
    roster.earlier = history->roster;
    history->roster = history->roster_count++;
    history->rosters[history->roster] = roster;
}

int model_owner(const struct model_upload *upload)
{
    return upload->move_count ? upload->moves[upload->move_count - 1] : upload->file.name.first;
}

bool model_is_enrolled(const struct history *history, int student)
{
    return history->roster == NONE || history->rosters[history->roster].zeros[student] != NONE;
}

bool model_is_listed(const struct history *history, int student)
{
    return history->roster != NONE && model_is_enrolled(history, student);
}

bool model_is_in_class(const struct history *history, int student)
{
    for (int i = 0; i < history->upload_count; i++) {
        const struct model_upload *upload = &history->uploads[i];
        unsigned owners =
            upload->move_count ? BIT(model_owner(upload)) : named_by(upload->file.name);
        if (!upload->is_replaced && owners & BIT(student))
            return true;
    }
    return history->students[student].is_decided_on || model_is_listed(history, student);
}

struct label model_id(const struct history *history, int student)
{
    for (int i = history->roster; i != NONE; i = history->rosters[i].earlier)
        if (history->rosters[i].zeros[student] != NONE)
            return course_id(student, history->rosters[i].zeros[student]);
    return (struct label){""};
}

/* The latest roster that lists the student and has a column for teams, or NONE. */
static int teamed_by(const struct history *history, int student)
{
    int i = history->roster;
    while (i != NONE &&
           !(history->rosters[i].has_teams && history->rosters[i].zeros[student] != NONE))
        i = history->rosters[i].earlier;
    return i;
}

static bool is_in(const struct model_roster *roster, int student, int team)
{
    return roster->has_teams && roster->zeros[student] != NONE && roster->team[student] == team;
}

/* Somebody who was dropped goes with their mates, or else stays apart from a later namesake. */
static int team_today(const struct history *history, int student)
{
    int last = teamed_by(history, student), common = NONE;
    int team = last == NONE ? 0 : history->rosters[last].team[student];
    if (!team || model_is_listed(history, student))
        return team;
    EACH_STUDENT (mate, EVERYBODY) {
        if (!is_in(&history->rosters[last], mate, team) ||
            (!model_is_listed(history, mate) && teamed_by(history, mate) == last))
            continue;
        int theirs = team_today(history, mate);
        if (theirs == team)
            return team;
        common = common == NONE || common == theirs ? theirs : 0;
    }
    EACH_STUDENT (other, EVERYBODY)
        if (model_is_listed(history, other) && team_today(history, other) == common &&
            history->rosters[last].zeros[other] != NONE && history->rosters[last].team[other] &&
            history->rosters[last].team[other] != team)
            common = 0;
    if (common > 0)
        return common;
    for (int i = history->roster; i != last; i = history->rosters[i].earlier)
        EACH_STUDENT (other, EVERYBODY)
            if (is_in(&history->rosters[i], other, team))
                return team + MOST * (last + 1);
    return team;
}

int model_roster_team(const struct history *history, int student)
{
    return model_is_in_class(history, student) ? team_today(history, student) : 0;
}

static int roster_team_among(const struct history *history, unsigned students)
{
    EACH_STUDENT (student, students)
        if (model_roster_team(history, student))
            return model_roster_team(history, student);
    return 0;
}

unsigned model_team(const struct history *history, int student)
{
    unsigned teams[STUDENTS] = {0};
    int said[STUDENTS] = {0};
    EACH_STUDENT (one, EVERYBODY)
        said[one] = model_roster_team(history, one);
    EACH_STUDENT (one, EVERYBODY) {
        EACH_STUDENT (other, EVERYBODY)
            if (other == one || (said[one] && said[one] == said[other]))
                teams[one] |= BIT(other);
    }
    for (int i = 0; i < history->upload_count; i++) {
        const struct model_upload *upload = &history->uploads[i];
        struct model_name name = upload->file.name;
        if (name.second == NONE || upload->is_withdrawn || upload->is_replaced ||
            upload->move_count ||
            (roster_team_among(history, teams[name.first]) &&
             roster_team_among(history, teams[name.second])))
            continue;
        unsigned joined = teams[name.first] | teams[name.second];
        EACH_STUDENT (member, joined)
            teams[member] = joined;
    }
    return teams[student];
}

struct model_entrant model_entrant(const struct history *history, int student)
{
    struct model_entrant entrant = {model_team(history, student), .upload = NONE, .run = NONE};
    int times[MOST], latest = 0;
    for (int i = 0; i < history->upload_count; i++) {
        const struct model_upload *upload = &history->uploads[i];
        if (upload->is_replaced || !(entrant.members & BIT(model_owner(upload))))
            continue;
        /* One without a time follows all that arrived before it. */
        int time = upload->time ? upload->time : latest, at = entrant.attempt_count++;
        latest = time > latest ? time : latest;
        for (; at && times[at - 1] > time; at--) {
            times[at] = times[at - 1];
            entrant.attempts[at] = entrant.attempts[at - 1];
        }
        times[at] = time;
        entrant.attempts[at] = i;
    }
    return entrant;
}
