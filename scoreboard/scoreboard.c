#include "scoreboard/scoreboard.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/paths.h"
#include "scoreboard/class_files.h"
#include "scoreboard/pair_pages.h"
#include "scoreboard/student_pages.h"
#include "store/inspection.h"

/* Of two writers at once, the one with the older snapshot must not be the last to finish. */
static int wait_for_turn(const struct results *results, int *fd, struct error *err)
{
    SCOPED_FREE char *path = path_join(results->path, ".reports-lock");
    *fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0660);
    return *fd < 0 || lockf(*fd, F_LOCK, 0) ? error_errno(err, "cannot lock '%s'", path) : 0;
}

/* A damaged database must replace no report. Reading it through takes as long as the plan does. */
static int plan_everything(struct results *results, struct update *update, struct error *err)
{
    struct inspection inspection = {0};
    inspection_start(&inspection, store_path(results->store));
    update_plan(results, &(struct manifest){0}, update);
    return inspection_finish(&inspection, err);
}

static int write_reports(struct results *results, bool everything, struct error *err)
{
    SCOPED_CLOSE int turn = -1;
    SCOPED_FREE char *manifest_path = path_join(results->path, ".reports/manifest");
    SCOPED_MANIFEST struct manifest last = {0};
    SCOPED_UPDATE struct update update = {0};
    if (wait_for_turn(results, &turn, err) ||
        (everything && plan_everything(results, &update, err)) ||
        manifest_take(manifest_path, &last, err))
        return -1;
    if (!everything)
        update_plan(results, &last, &update);
    if (store_check(results->store, err))
        return -1;
    SCOPED_SECOND_PROCESS struct second_process process = {0};
    student_pages_start(results, &update, &process);
    if (class_files_write(results, &update, err) || pair_pages_write(results, everything, err) ||
        student_pages_finish(results, &update, &process, err))
        return -1;
    return manifest_write(manifest_path, &update.manifest, err);
}

int scoreboard_write(struct results *results, struct error *err)
{
    return write_reports(results, false, err);
}

int scoreboard_rewrite_all(struct results *results, struct error *err)
{
    return write_reports(results, true, err);
}
