/* Steps in which staff decide about a student or an attempt. */
#include "tests/model/play.h"

#include <math.h>
#include <string.h>

#include "gradebook/adjustments.h"
#include "gradebook/amendments.h"
#include "gradebook/extensions.h"
#include "gradebook/marks.h"
#include "gradebook/rulings.h"

const struct actor STAFF = {"ta", "a reason"};

void staff_begin(struct play *play)
{
    store_begin(play->product->results.store);
}

void staff_finish(struct play *play, int status, bool should_succeed, struct step step)
{
    struct product *product = play->product;
    status = status || gradebook_update(&product->gradebook, &product->err) ? -1 : 0;
    play_expect(play, store_finish(product->results.store, status, &product->err), should_succeed);
    play_check(play, step);
}

/* Begins the transaction, and gives the first two arguments of most decisions. */
#define DECIDING(play) (staff_begin(play), (play)->product->results.store), &STAFF
#define ID(play, student) (play)->seen.rows[student].id.text

/* A student whom no roster lists is known only by their uploads. */
static void mention(struct history *history, int student)
{
    for (int i = 0; i < history->upload_count && !model_is_listed(history, student); i++) {
        struct model_upload *upload = &history->uploads[i];
        upload->identifies |= model_owner(upload) == student || upload->file.name.second == student;
    }
}

static struct model_student *decide_on(struct history *history, int student)
{
    mention(history, student);
    history->students[student].is_decided_on = true;
    return &history->students[student];
}

static void finish_about(struct play *play, int status, unsigned students)
{
    staff_finish(play, status, true, (struct step){.concerns = students});
}

/* The name that staff type, and whom it means. Only a roster's team is called by its name. */
static struct label address(const struct play *play, int student, bool whole_team, unsigned *meant)
{
    int team = whole_team ? model_roster_team(&play->history, student) : 0;
    /* A team of dropped students may go by a name that no roster has. */
    team = team < (int)COUNT(COURSE_TEAMS) ? team : 0;
    struct label name = play->seen.rows[student].id;
    *meant = team ? play->seen.rows[student].team : BIT(student);
    if (team)
        memcpy(name.text, COURSE_TEAMS[team], strlen(COURSE_TEAMS[team]) + 1);
    return name;
}

void step_adjust(struct play *play, int student, bool whole_team, struct model_mark mark)
{
    static const enum unit UNITS[] = {UNIT_POINTS, UNIT_PERCENT, UNIT_FACTOR};
    unsigned meant;
    struct label who = address(play, student, whole_team, &meant);
    struct amount amount = {mark.value, UNITS[mark.unit]};
    play_tell(play, "Adjust %s by %g %s", who.text, mark.value, unit_name(amount.unit));
    EACH_STUDENT (member, meant) {
        struct model_student *own = decide_on(&play->history, member);
        own->marks[own->mark_count++] = mark;
    }
    finish_about(play, adjustments_add(DECIDING(play), who.text, amount, &play->product->err),
                 meant);
}

static bool remove_latest_mark(struct model_student *student, bool is_imported)
{
    for (int i = student->mark_count; i-- > 0;)
        if (student->marks[i].is_imported == is_imported) {
            memmove(&student->marks[i], &student->marks[i + 1],
                    (--student->mark_count - i) * sizeof *student->marks);
            return true;
        }
    return false;
}

void step_unadjust(struct play *play, int student, bool whole_team)
{
    unsigned meant;
    struct label who = address(play, student, whole_team, &meant);
    play_tell(play, "Undo the adjustment of %s", who.text);
    bool has_any = false;
    EACH_STUDENT (member, meant)
        has_any |= remove_latest_mark(&play->history.students[member], false);
    staff_finish(play, adjustments_undo(DECIDING(play), who.text, &play->product->err), has_any,
                 (struct step){.concerns = meant});
}

void step_mark(struct play *play, int student, int points)
{
    struct product *product = play->product;
    play_tell(play, "Import the mark %d for %s", points, COURSE_STUDENTS[student]);
    bool fits = points <= play->history.policy.mark_maximum;
    if (fits) {
        struct model_student *own = decide_on(&play->history, student);
        remove_latest_mark(own, true);
        own->marks[own->mark_count++] = (struct model_mark){POINTS, true, false, points};
    }
    SCOPED_FREE char *text = xasprintf("id,points\n%s,%d\n", ID(play, student), points);
    product_write(product, MARKS_FILE, text);
    SCOPED_BUFFER struct buffer report = {0};
    staff_begin(play);
    int status = marks_import(&product->gradebook, &STAFF,
                              &(struct marks_file){.path = MARKS_FILE, .most = INFINITY}, &report,
                              &product->err);
    staff_finish(play, status, fits, (struct step){.concerns = BIT(student)});
}

void step_tick(struct play *play, int student, bool whole_team, int choice)
{
    static const char *const ITEMS[TICK_CHOICES] = {"", "none", "slip", "flaw,slip"};
    static const int POINTS_OFF[TICK_CHOICES] = {0, 0, 1, 4};
    unsigned meant;
    struct label who = address(play, student, whole_team, &meant);
    play_tell(play, "Mark %s with the items '%s'", who.text, ITEMS[choice]);
    EACH_STUDENT (member, meant) {
        struct model_student *own = &play->history.students[member];
        if (remove_latest_mark(own, true) || choice)
            decide_on(&play->history, member);
        if (choice)
            own->marks[own->mark_count++] =
                (struct model_mark){POINTS, true, true, -POINTS_OFF[choice]};
    }
    SCOPED_BUFFER struct buffer report = {0};
    staff_begin(play);
    finish_about(play,
                 marks_give(&play->product->gradebook, &STAFF, who.text,
                            &(struct mark){"staff", ITEMS[choice], "", ""}, &report,
                            &play->product->err),
                 meant);
}

bool step_extend(struct play *play, int student, int days)
{
    struct product *product = play->product;
    struct model_student *own = &play->history.students[student];
    int due = play->history.policy.due;
    bool is_possible = days == NONE ? own->extension_count : due;
    SCOPED_FREE char *until = xasprintf("%d days", days);
    play_tell(play, "%s %s%s%s", days == NONE ? "Undo the extension of" : "Extend",
              COURSE_STUDENTS[student], days == NONE ? "" : " by ", days == NONE ? "" : until);
    if (is_possible)
        mention(&play->history, student);
    if (is_possible && days == NONE)
        own->extension_count--;
    else if (is_possible)
        own->extensions[own->extension_count++] = due + days * DAY;
    staff_begin(play);
    const char *id = ID(play, student);
    int status = days == NONE
                     ? extensions_undo(product->results.store, &STAFF, id, &product->err)
                     : extensions_grant(&product->gradebook, &STAFF, id, until, &product->err);
    staff_finish(play, status, is_possible, (struct step){.concerns = BIT(student)});
    return is_possible;
}

void step_excuse(struct play *play, int student, bool excused)
{
    play_tell(play, "%s %s", excused ? "Excuse" : "Undo the excuse of", COURSE_STUDENTS[student]);
    decide_on(&play->history, student)->is_excused = excused;
    finish_about(
        play, adjustments_excuse(DECIDING(play), ID(play, student), excused, &play->product->err),
        BIT(student));
}

static void add_ruling(struct history *history, struct model_ruling ruling)
{
    history->rulings[history->ruling_count++] = ruling;
}

void step_raise(struct play *play, int student, enum topic topic, enum level level)
{
    const struct course_topic *about = &COURSE_TOPICS[topic];
    play_tell(play, "Raise %s as a %s against %s", about->rule, COURSE_LEVELS[level],
              COURSE_STUDENTS[student]);
    bool is_new = !play->expected.rows[student].findings[topic];
    if (is_new) {
        decide_on(&play->history, student);
        const struct model_entrant *entrant = play_entrant(play, student);
        int mates = 0;
        EACH_STUDENT (mate, entrant->members & ~BIT(student))
            mates += play->expected.rows[mate].is_shown;
        add_ruling(&play->history, (struct model_ruling){RAISE, topic, level, student, NONE,
                                                         mates ? entrant->upload : NONE});
    }
    staff_finish(play,
                 rulings_raise(DECIDING(play), ID(play, student), COURSE_PROBLEMS[about->problem],
                               about->rule, COURSE_LEVELS[level], &play->product->err),
                 is_new, (struct step){.concerns = BIT(student)});
}

const struct model_entrant *play_entrant(const struct play *play, int student)
{
    const struct model_entrant *entrant = play->class.entrants;
    while (!(entrant->members & BIT(student)))
        entrant++;
    return entrant;
}

static int number_of(const struct model_entrant *entrant, int upload)
{
    int number = 1;
    while (entrant->attempts[number - 1] != upload)
        number++;
    return number;
}

void step_rule(struct play *play, int student, int upload, enum topic topic, bool confirm)
{
    const struct course_topic *about = &COURSE_TOPICS[topic];
    const struct model_entrant *entrant = play_entrant(play, student);
    play_tell(play, "%s %s's %s", confirm ? "Confirm" : "Dismiss", COURSE_STUDENTS[student],
              about->rule);
    if (topic >= COPYING)
        mention(&play->history, student);
    enum level seen = model_finding(&play->history, entrant, student, upload, topic).found;
    struct model_ruling ruling = {.student = student, .upload = upload};
    for (int i = 0; topic >= COPYING && i < play->history.ruling_count; i++) {
        const struct model_ruling *earlier = &play->history.rulings[i];
        if (earlier->topic == topic &&
            entrant->members & BIT(model_raised_against(&play->history, earlier)))
            ruling = *earlier;
    }
    add_ruling(&play->history,
               (struct model_ruling){confirm ? CONFIRM : DISMISS, topic, seen, ruling.student,
                                     ruling.upload, ruling.team_upload});
    int number = upload == entrant->upload || topic >= COPYING ? 0 : number_of(entrant, upload);
    SCOPED_FREE char *name = xasprintf("%s%s%s", COURSE_PROBLEMS[about->problem],
                                       about->problem == WHOLE ? "" : "/", about->rule);
    finish_about(play,
                 rulings_decide(DECIDING(play), ID(play, student),
                                confirm ? DECISION_CONFIRM : DECISION_DISMISS, name, number,
                                &play->product->err),
                 BIT(student));
}

/* Starts the step and its transaction. `id` keeps the amendment's text. */
static struct amendment amend(struct play *play, const char *verb, int upload, bool undo,
                              struct label *id)
{
    int owner = model_owner(&play->history.uploads[upload]);
    int number = number_of(play_entrant(play, owner), upload);
    play_tell(play, "%s %s's attempt %d", verb, COURSE_STUDENTS[owner], number);
    *id = play->seen.rows[owner].id;
    staff_begin(play);
    return (struct amendment){&STAFF, id->text, number, undo};
}

void step_withdraw(struct play *play, int upload, bool undo)
{
    struct product *product = play->product;
    struct label id;
    struct amendment amendment = amend(play, undo ? "Restore" : "Withdraw", upload, undo, &id);
    play->history.uploads[upload].is_withdrawn = !undo;
    finish_about(play, amend_withdraw(product->results.store, &amendment, &product->err),
                 BIT(model_owner(&play->history.uploads[upload])));
}

void step_move(struct play *play, int upload, int to)
{
    struct product *product = play->product;
    struct model_upload *moved = &play->history.uploads[upload];
    struct label id, new_id = play->seen.rows[to == NONE ? 0 : to].id;
    struct amendment amendment = amend(play, "Move", upload, to == NONE, &id);
    play_add(play, " %s%s", to == NONE ? "back" : "to ", to == NONE ? "" : COURSE_STUDENTS[to]);
    int from = model_owner(moved);
    if (to == NONE) {
        moved->move_count--;
    } else {
        mention(&play->history, to);
        moved->moves[moved->move_count++] = to;
    }
    finish_about(play,
                 amend_move(product->results.store, &amendment, to == NONE ? NULL : new_id.text,
                            &product->err),
                 BIT(from) | BIT(model_owner(moved)));
}

void step_received(struct play *play, int upload, int time)
{
    struct product *product = play->product;
    struct label id;
    struct amendment amendment = amend(play, "Give a time to", upload, false, &id);
    play_add(play, ": hour %d", (time - FIRST_DUE) / HOUR);
    play->history.uploads[upload].time = time;
    finish_about(play, amend_time(product->results.store, &amendment, time, &product->err),
                 BIT(model_owner(&play->history.uploads[upload])));
}
