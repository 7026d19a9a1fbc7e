/* layout_check_scale: whether the gradebook's column is on the scale of the points. */
#include "scoreboard/platform_layout.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"

/* Staff round a maximum up when they raise it to make room for the bonus. */
static const double MOST_ROOM_ABOVE_REACH = 1.25;

/* A bonus may pass the column's maximum, but the base points were meant for another scale if they
 * do. A column that no total comes near may be meant to hold more. Canvas's columns for extra
 * credit are worth 0. */
int layout_check_scale(const struct layout *layout, const struct export *export,
                       struct store *store, struct error *err)
{
    const struct table *table = &layout->table;
    const char *heading = table_cell(table, table->header, ROLE_POINTS);
    double maximum = layout_points(layout->maximum);
    if (export->cap && !(maximum > 0))
        return error_set(err, "cannot cap the grades: '%s' states no maximum above 0 for '%s'",
                         export->gradebook, heading);
    SCOPED_QUERY struct query *scale = store_query(store, "export_scale");
    if (!query_next(scale) || !isnan(export->out_of) || !(maximum > 0))
        return 0;
    double full_base = query_real(scale, "full_base"), highest = query_real(scale, "highest");
    if (export->part && text_equal(export->part, "bonus"))
        return export->cap || highest <= maximum
                   ? 0
                   : error_set(
                         err,
                         "cannot export into '%s' of '%s': it is worth %g, but a bonus here is "
                         "%g. Say what full base points are worth there with --out-of; "
                         "--out-of %g leaves the points as they are",
                         heading, export->gradebook, maximum, highest, full_base);
    if (maximum > MOST_ROOM_ABOVE_REACH * query_real(scale, "reach"))
        fprintf(stderr,
                "Warning: '%s' is worth %g, but full base points here are %g. The points are "
                "written as they are; --out-of %g would scale them.\n",
                heading, maximum, full_base, maximum);
    if (maximum >= full_base)
        return 0;
    return error_set(
        err,
        "cannot export into '%s' of '%s': it is worth %g, but full base points here are "
        "%g. Say what they are worth there, as in --out-of %g, or to make OUT_OF=%g; "
        "--out-of %g leaves the points as they are",
        heading, export->gradebook, maximum, full_base, maximum, maximum, full_base);
}
