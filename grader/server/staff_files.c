/* The files of a results folder that staff may fetch. Ours are brought up to date first. A
 * student's is shown only if it begins like a PDF, and is otherwise a download. */
#include "server/staff.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "scoreboard/scoreboard.h"

static const char *folder_of(struct request *request, const char *name)
{
    return arena_printf(&request->arena, "%s/%s", request->served->results.path, name);
}

static int reply_report(struct request *request, const char *folder)
{
    const char *name = request_field(request, "path");
    if (!text_ends(name, ".html"))
        return reply_not_found(request);
    if (scoreboard_write(&request->served->results, &request->err))
        return -1;
    return reply_file(request, CONTENT_REPORT, folder_of(request, folder), name);
}

int staff_report(struct request *request)
{
    return reply_report(request, "staff");
}

int staff_feedback(struct request *request)
{
    return reply_report(request, "feedback");
}

int staff_public_page(struct request *request)
{
    return reply_report(request, "public");
}

int staff_grades(struct request *request)
{
    const char *name = arena_printf(&request->arena, "grades.%s", request_field(request, "kind"));
    if (!text_equal(name, "grades.csv") && !text_equal(name, "grades.json"))
        return reply_not_found(request);
    if (scoreboard_write(&request->served->results, &request->err))
        return -1;
    return reply_file(request, CONTENT_DOWNLOAD, request->served->results.path, name);
}

static bool begins_like_pdf(const char *path)
{
    static const char MAGIC[] = "%PDF-";
    char start[sizeof MAGIC] = "";
    SCOPED_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    return fd >= 0 && read(fd, start, strlen(MAGIC)) > 0 && text_equal(start, MAGIC);
}

static int reply_handed_in(struct request *request, const char *folder_name)
{
    const char *folder = folder_of(request, folder_name), *name = request_field(request, "name");
    bool is_pdf = begins_like_pdf(arena_printf(&request->arena, "%s/%s", folder, name));
    return reply_file(request, is_pdf ? CONTENT_PDF : CONTENT_DOWNLOAD, folder, name);
}

int staff_document(struct request *request)
{
    return reply_handed_in(request, "documents");
}

int staff_upload(struct request *request)
{
    return reply_handed_in(request, "uploads");
}
