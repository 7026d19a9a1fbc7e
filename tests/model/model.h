/* The model: docs/scoring.md, appeals.md and intake.md as the plainest code that would do. It
 * shares no code with the product, and includes none of its headers. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "tests/model/table.h"

struct model_entrant {
    unsigned members;
    int attempts[MOST], attempt_count; /* uploads, in the order of their numbers */
    int upload, run;                   /* that count, or NONE */
    bool is_identical[MOST];           /* for each upload */
    struct model_rank ranks[CASES];
    bool is_incomparable; /* one of its times cannot be ranked with the class's */
};

/* model_people.c: who is who, and who handed in what. */

/* Looks at the drop folder. Returns the students whose uploads that changed. */
unsigned model_scan(struct history *history);
void model_load_roster(struct history *history, struct model_roster roster);

int model_owner(const struct model_upload *upload);
bool model_is_enrolled(const struct history *history, int student);
bool model_is_listed(const struct history *history, int student);
bool model_is_in_class(const struct history *history, int student);

/* As the latest roster that lists them spells it; "" if there is none. */
struct label model_id(const struct history *history, int student);
int model_roster_team(const struct history *history, int student);
unsigned model_team(const struct history *history, int student);

/* The student's entrant, with its members and attempts. */
struct model_entrant model_entrant(const struct history *history, int student);

/* model_runs.c: which run counts. */

/* The runs that the attempt has or shares, oldest first. Returns how many. */
int model_runs(const struct history *history, int upload, int runs[MOST_RUNS]);
int model_counting_run(const struct history *history, int upload);
bool model_is_waiting(const struct history *history, int upload, int run);
struct model_cases model_scored_on(const struct history *history, const struct model_run *run);
bool model_same_cases(struct model_cases a, struct model_cases b);

/* 1 + the number of the last `make grade` up to the release that had these; or 0. `cases` may be
 * NULL for any. */
int model_last_grading(const struct history *history, int testbed, const struct model_cases *cases);

/* model_points.c: what one attempt is worth. */

int model_hundredths(double points);
int model_base(const struct history *history, const struct model_run *run, int problem);
bool model_is_too_late(const struct history *history, const struct model_entrant *entrant,
                       int student, int upload);

/* A finding as it was found or raised, and as it stands after the rulings. */
struct model_finding {
    enum level found, standing;
};

struct model_finding model_finding(const struct history *history,
                                   const struct model_entrant *entrant, int student, int upload,
                                   enum topic topic);
int model_raised_against(const struct history *history, const struct model_ruling *ruling);
bool model_is_withheld(const struct history *history, const struct model_entrant *entrant,
                       int upload, int problem);

/* Sets the row's base, bonus, deductions and total, without or with the student's marks. */
void model_add_up(const struct history *history, const struct model_entrant *entrant, int student,
                  int upload, const double bonuses[PROBLEMS], struct table_row *row);
void model_add_marks(const struct history *history, int student, struct table_row *row);

/* Whether the attempt counts, or could once it is judged. */
bool model_could_count(const struct history *history, const struct model_entrant *entrant,
                       int upload);

/* The attempt that the policy chooses, or NONE. */
int model_counting_upload(const struct history *history, const struct model_entrant *entrant);

/* model_ranks.c: the class. */

struct model_class {
    struct model_entrant entrants[STUDENTS];
    int count;
};

/* Whether the student has a share in their entrant's ranks. */
bool model_competes(const struct history *history, const struct model_entrant *entrant,
                    int student);
bool model_awaits_ranking(const struct history *history, int number);
bool model_may_rank(const struct history *history, const struct model_entrant *entrant, int test);
void model_rank_cases(struct history *history, struct model_class *class);
void model_rank_totals(struct history *history, const struct model_class *class,
                       struct table *table);
void model_let_ranks_go(struct history *history);

/* model_grades.c: all of it. After the release this holds the ranks that it gives. */
void model_grade(struct history *history, struct model_class *class, struct table *table);

#endif
