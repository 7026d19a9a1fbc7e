/* Decides what an update of the reports has to write, and copies just that from the database.
 *
 * Filling every page of a class of 3,000 takes seconds, yet most commands change one student. So
 * the manifest keeps a fingerprint of what each costly thing was made from, and of the files that
 * came of it. The thing is made again if either differs:
 *
 *   - A student's two pages. They depend on the student's revision, and on what they show of the
 *     class and of this build. The overall rank is left out, since one adjustment can change
 *     thousands: it is a field of fixed width, which is overwritten in the finished page.
 *   - The parts about the class's runs: the grid, the pass rates, the plots, the table of times,
 *     and the verdicts and times in grades.json. They are nine tenths of the files about the class,
 *     and points do not enter into them. They are kept as files of their own.
 *
 * The files about the class are written every time, with those parts copied in. The manifest is
 * removed before the first file changes and written after the last. Without one everything is
 * stale, so a full rewrite and the update after a kill are the same code as any other update. */
#ifndef CUGRADE_UPDATE_H
#define CUGRADE_UPDATE_H

#include "base/list.h"
#include "scoreboard/manifest.h"
#include "store/results.h"

enum pages_state { PAGES_CURRENT, PAGES_RANK_STALE, PAGES_STALE };

/* The snapshot's student N is at index N - 1 of ids, pages and manifest.students. */
struct update {
    struct list ids;
    enum pages_state *pages;
    bool runs_stale;
    struct manifest manifest; /* the next one; whoever writes a file renews its fingerprint */
};

#define SCOPED_UPDATE SCOPED(update_free)

/* Takes the snapshot. `last` says what is on the disk. A failure sticks to the store. */
void update_plan(struct results *results, const struct manifest *last, struct update *update);
void update_free(struct update *update);

#endif
