/* The model of what an attempt is worth: base points, lateness, findings and marks. */
#include "tests/model/model.h"

#include <limits.h>
#include <math.h>

int model_hundredths(double points)
{
    return (int)lround(points * 100 + copysign(1e-6, points));
}

int model_base(const struct history *history, const struct model_run *run, int problem)
{
    struct model_cases cases = model_scored_on(history, run);
    int all = 0, ordinary = 0, trivial = 0;
    for (int i = 0; i < CASES; i++) {
        const struct course_case *test = &COURSE_CASES[i];
        if (test->problem != problem || !cases.shape[i] ||
            (test->is_timed && run->testbed == EMULATOR))
            continue;
        all += test->weight;
        if (run->outcomes[i] == PASSED)
            *(test->is_trivial ? &trivial : &ordinary) += test->weight;
    }
    return ordinary ? model_hundredths((double)PROBLEM_POINTS * (ordinary + trivial) / all) : 0;
}

static int late_days(const struct history *history, int student, int upload)
{
    const struct model_policy *policy = &history->policy;
    if (!policy->due || upload == NONE)
        return 0;
    const struct model_student *own = &history->students[student];
    int due = policy->due + policy->extension_days[student] * DAY;
    if (own->extension_count && own->extensions[own->extension_count - 1] > due)
        due = own->extensions[own->extension_count - 1];
    int late = history->uploads[upload].time - due;
    return late > 0 ? (late + DAY - 1) / DAY : 0;
}

static enum level evidence(const struct history *history, const struct model_entrant *entrant,
                           int student, int upload, enum topic topic)
{
    int run = upload == NONE ? NONE : model_counting_run(history, upload);
    if (run == NONE)
        return CLEAR;
    switch (topic) {
    case LIBRARY:
        return history->runs[run].library;
    case FORMAT:
        return history->uploads[upload].came_as_archive ? CLEAR : DEDUCTION;
    case IDENTICAL:
        return entrant->is_identical[upload] ? REVIEW : CLEAR;
    case LATE:
        return late_days(history, student, upload) ? DEDUCTION : CLEAR;
    default:
        return CLEAR;
    }
}

int model_raised_against(const struct history *history, const struct model_ruling *ruling)
{
    int upload = ruling->team_upload;
    return upload == NONE || history->uploads[upload].is_replaced
               ? ruling->student
               : model_owner(&history->uploads[upload]);
}

static bool applies(const struct history *history, const struct model_ruling *ruling,
                    const struct model_entrant *entrant, int upload)
{
    if (ruling->upload == NONE)
        return entrant->members & BIT(model_raised_against(history, ruling));
    const struct model_upload *ruled = &history->uploads[ruling->upload];
    return upload != NONE && entrant->members & BIT(model_owner(ruled)) &&
           ruled->file.work == history->uploads[upload].file.work &&
           model_counting_run(history, upload) != NONE;
}

struct model_finding model_finding(const struct history *history,
                                   const struct model_entrant *entrant, int student, int upload,
                                   enum topic topic)
{
    enum level found = evidence(history, entrant, student, upload, topic);
    struct model_finding finding = {found, found};
    for (int i = 0; i < history->ruling_count; i++) {
        const struct model_ruling *ruling = &history->rulings[i];
        if (ruling->topic != topic || !applies(history, ruling, entrant, upload))
            continue;
        if (ruling->action == RAISE)
            finding = (struct model_finding){ruling->level, ruling->level};
        else if (ruling->action == CONFIRM && ruling->level >= REVIEW)
            finding = (struct model_finding){found ? found : VIOLATION, VIOLATION};
        else if (ruling->action == CONFIRM)
            finding.standing = finding.found;
        else if (!found || ruling->level == found ||
                 (ruling->level > found && ruling->level == finding.standing))
            finding.standing = CLEAR;
        else if (finding.standing)
            finding.standing = found; /* staff have not seen what is found now */
    }
    return finding;
}

bool model_is_withheld(const struct history *history, const struct model_entrant *entrant,
                       int upload, int problem)
{
    for (enum topic topic = 0; topic < TOPICS; topic++)
        if ((COURSE_TOPICS[topic].problem == problem || COURSE_TOPICS[topic].problem == WHOLE) &&
            model_finding(history, entrant, 0, upload, topic).standing == VIOLATION)
            return true;
    return false;
}

bool model_is_too_late(const struct history *history, const struct model_entrant *entrant,
                       int student, int upload)
{
    return late_days(history, student, upload) > history->policy.max_late_days &&
           model_finding(history, entrant, student, upload, LATE).standing;
}

static void deduct(struct table_row *row, int points)
{
    points = points < row->total ? points : row->total;
    row->deductions += points;
    row->total -= points;
}

static int percent_of(int hundredths, double percent)
{
    return model_hundredths(hundredths * percent / 1e4);
}

void model_add_up(const struct history *history, const struct model_entrant *entrant, int student,
                  int upload, const double bonuses[PROBLEMS], struct table_row *row)
{
    int run = upload == NONE ? NONE : model_counting_run(history, upload);
    row->base = row->bonus = row->deductions = 0;
    for (int problem = 0; run != NONE && problem < PROBLEMS; problem++)
        if (!model_is_withheld(history, entrant, upload, problem)) {
            row->base += model_base(history, &history->runs[run], problem);
            row->bonus += model_hundredths(bonuses[problem]);
        }
    int earned = row->total = row->base + row->bonus;
    int late_percent = model_is_too_late(history, entrant, student, upload)
                           ? 100
                           : late_days(history, student, upload) * history->policy.late_percent;
    const int costs[TOPICS] = {[FORMAT] = FORMAT_POINTS * 100,
                               [LATE] = percent_of(earned, late_percent),
                               [STYLE] = percent_of(earned, STYLE_PERCENT)};
    for (enum topic topic = 0; topic < TOPICS; topic++)
        if (model_finding(history, entrant, student, upload, topic).standing == DEDUCTION)
            deduct(row, costs[topic]);
}

static void change_total(struct table_row *row, int change)
{
    if (change < 0) {
        deduct(row, -change);
    } else {
        row->base += change;
        row->total += change;
    }
}

void model_add_marks(const struct history *history, int student, struct table_row *row)
{
    const struct model_student *own = &history->students[student];
    int earned = row->base + row->bonus;
    for (int sign = 1; sign >= -1; sign -= 2)
        for (int i = 0; i < own->mark_count; i++) {
            struct model_mark mark = own->marks[i];
            if (mark.by_items)
                mark.value = fmax(0, history->policy.mark_maximum + mark.value);
            if (mark.is_imported)
                mark.value = fmin(mark.value, history->policy.mark_maximum);
            if (mark.unit != FACTOR && mark.value * sign > 0)
                change_total(row, mark.unit == POINTS ? model_hundredths(mark.value)
                                                      : percent_of(earned, mark.value));
        }
    for (int i = 0; i < own->mark_count; i++)
        if (own->marks[i].unit == FACTOR)
            change_total(row, percent_of(row->total, 100 * (own->marks[i].value - 1)));
}

/* Below 1, and higher for more times, and then for faster ones. */
static double speed(const struct history *history, const struct model_run *run)
{
    struct model_cases cases = model_scored_on(history, run);
    double sum = 0;
    for (int i = 0; i < CASES; i++)
        if (cases.shape[i] && run->ms[i])
            sum += 30 - log(run->ms[i]);
    return sum / 100;
}

struct worth {
    int least, sum;
};

/* Base points less deductions, over the members. */
static struct worth worth(const struct history *history, const struct model_entrant *entrant,
                          int upload)
{
    struct worth worth = {INT_MAX, 0};
    EACH_STUDENT (student, entrant->members) {
        struct table_row row;
        model_add_up(history, entrant, student, upload, (double[PROBLEMS]){0}, &row);
        worth.least = row.total < worth.least ? row.total : worth.least;
        worth.sum += row.total;
    }
    return worth;
}

/* Under `best`, a number that is higher for the better attempt. */
static long double merit(const struct history *history, const struct model_entrant *entrant,
                         int upload)
{
    int run = model_counting_run(history, upload);
    if (run == NONE)
        return -1;
    struct worth points = worth(history, entrant, upload);
    return 1e10L * (history->runs[run].testbed != EMULATOR) + 1e5L * points.least + points.sum +
           speed(history, &history->runs[run]);
}

static bool is_on_time(const struct history *history, const struct model_entrant *entrant,
                       int upload)
{
    EACH_STUDENT (student, entrant->members)
        if (late_days(history, student, upload))
            return false;
    return true;
}

static bool is_preferred(const struct history *history, const struct model_entrant *entrant,
                         int later, int earlier)
{
    switch (history->policy.attempt) {
    case FIRST:
        return false;
    case BEST:
        return merit(history, entrant, later) >= merit(history, entrant, earlier) - 1e-7;
    case LAST_ON_TIME:
        return is_on_time(history, entrant, later) || !is_on_time(history, entrant, earlier);
    default:
        return true;
    }
}

int model_counting_upload(const struct history *history, const struct model_entrant *entrant)
{
    int chosen = NONE;
    for (int i = 0; i < entrant->attempt_count; i++) {
        int upload = entrant->attempts[i];
        if (!history->uploads[upload].is_withdrawn &&
            (chosen == NONE || is_preferred(history, entrant, upload, chosen)))
            chosen = upload;
    }
    /* Under `best`, a 0 waits for the attempts that are not judged. */
    if (history->policy.attempt != BEST || chosen == NONE || worth(history, entrant, chosen).least)
        return chosen;
    for (int i = 0; i < entrant->attempt_count; i++)
        if (!history->uploads[entrant->attempts[i]].is_withdrawn &&
            model_counting_run(history, entrant->attempts[i]) == NONE)
            chosen = entrant->attempts[i];
    return chosen;
}

bool model_could_count(const struct history *history, const struct model_entrant *entrant,
                       int upload)
{
    return upload == entrant->upload ||
           (history->policy.attempt == BEST && !history->uploads[upload].is_withdrawn);
}
