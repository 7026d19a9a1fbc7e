#include "server/staff.h"

#include "gradebook/appeals.h"
#include "scoreboard/scoreboard.h"

int student_appeal(struct request *request)
{
    struct store *store = request->store;
    struct error *err = &request->err, obstacle;
    const char *text = request_field(request, "text");
    struct gradebook gradebook;
    if (request_gradebook(request, &gradebook))
        return -1;
    store_begin(store);
    int outcome = appeals_open(store, request->person.id, text, &obstacle);
    if (outcome) {
        int failed = store_check(store, err);
        store_rollback(store);
        return failed ? -1
                      : reply_refuse(request, outcome > 0 ? HTTP_CONFLICT : HTTP_BAD_REQUEST,
                                     "Your appeal was not sent: %s.\n\n%s", obstacle.text, text);
    }
    if (store_finish(store, gradebook_update(&gradebook, err), err) ||
        scoreboard_write(gradebook.results, err))
        return -1;
    return reply_redirect(request, "#appeals");
}
