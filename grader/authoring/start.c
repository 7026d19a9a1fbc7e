#include "authoring/start.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "course/template.h"

enum { MAX_NAME_BYTES = 40 };

static int link_to_cugrade(const struct course *course, struct error *err)
{
    SCOPED_FREE char *link = path_join(course->root, ".cugrade");
    unlink(link);
    return symlink(course->library, link) ? error_errno(err, "cannot make the link '%s'", link) : 0;
}

static int adopt(const struct course *course, const char *kind, const char *name, struct error *err)
{
    SCOPED_FREE char *own = xasprintf("%s/%s/%s", course->root, kind, name);
    if (file_exists(own))
        return 0;
    SCOPED_FREE char *supplied = course_find(course, kind, name, err);
    if (!supplied)
        return -1;
    if (folder_copy(supplied, own, err)) {
        folder_remove(own);
        return -1;
    }
    printf("    %s/%s/\n", kind, name);
    return 0;
}

int start_course(const struct course *course, const char *assignment, struct error *err)
{
    if (text_equal(course->root, course->share))
        return error_set(err, "'%s' is cugrade's own folder; name another", course->root);
    files_shut_others_out();
    SCOPED_FREE char *template = path_join(course->share, "templates/course");
    SCOPED_FREE char *drop = path_join(course->root, "submissions");
    if (folder_make(drop, err) || link_to_cugrade(course, err))
        return -1;
    if (!assignment)
        return 0;
    SCOPED_FREE char *known = course_find(course, "cases", assignment, err);
    if (!known || template_lay_down(template, course->root, assignment, err))
        return -1;
    /* Whoever may not read the installed hidden cases can still set assignments of their own. */
    if (adopt(course, "cases", assignment, err) || adopt(course, "kernels", assignment, err))
        return error_set(err, "the course is started, but without %s: %s\n`make doctor` says more.",
                         assignment, err->text);
    return 0;
}

int start_check_name(const struct course *course, const char *name, bool for_problem,
                     struct error *err)
{
    static const char *const KINDS[] = {"cases", "kernels", "submissions/examples", "reference"};
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    if (!length || name[length] || *name == '-' || length > MAX_NAME_BYTES)
        return error_set(err,
                         "'%s' cannot be a name: use up to %d lower-case letters, digits, dashes "
                         "and underscores",
                         name, MAX_NAME_BYTES);
    if (text_equal(name, "examples") || text_equal(name, "term"))
        return error_set(err, "'%s' is the name of a folder of cugrade's; choose another", name);
    for (size_t i = 0; i < COUNT(KINDS) - !for_problem; i++) {
        SCOPED_FREE char *taken = course_find(course, KINDS[i], name, err);
        if (taken)
            return error_set(err, "'%s' exists already; choose another name", taken);
    }
    return 0;
}

int start_assignment(const struct course *course, const char *name, struct error *err)
{
    files_shut_others_out();
    SCOPED_FREE char *template = path_join(course->share, "templates/problem");
    return start_check_name(course, name, true, err) ||
                   template_lay_down(template, course->root, name, err)
               ? -1
               : 0;
}
