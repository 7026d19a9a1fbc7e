/* intake_patch: staff's mended copy of an upload. */
#include "intake/intake.h"

#include <strings.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "compile/source.h"
#include "intake/names.h"
#include "intake/unpack.h"
#include "intake/uploads.h"

/* The file of that name beside the source, or the only one elsewhere. Failing that, a .cu file is
 * the source itself, unless the assignment takes several; any other is new. Free it. */
static char *place_for(const struct assignment *assignment, const char *tree, const char *source,
                       const char *name, struct error *err)
{
    SCOPED_FREE char *folder = path_parent(source);
    SCOPED_FREE char *beside = path_join(folder, name);
    SCOPED_LIST struct list files = {0}, namesakes = {0};
    if (file_exists(beside))
        return xstrdup(beside);
    if (folder_walk(tree, &files, err))
        return NULL;
    for (size_t i = 0; i < files.count; i++)
        if (strcasecmp(path_name(files.items[i]), name) == 0)
            list_add(&namesakes, files.items[i]);
    if (namesakes.count == 1)
        return path_join(tree, namesakes.items[0]);
    if (!namesakes.count)
        return xstrdup(name_is_source(name) && !assignment->build.sources.count ? source : beside);
    error_write(err, 0, "'%s' could replace '%s' or '%s'; mend a copy of the whole folder instead",
                name, namesakes.items[0], namesakes.items[1]);
    return NULL;
}

static int replace_file(const struct intake *intake, const struct upload *original,
                        const char *path, const char *tree, struct error *err)
{
    const struct assignment *assignment = intake->assignment;
    SCOPED_FREE char *upload = intake_upload_path(intake->results, original->sha256);
    SCOPED_UNPACKED struct unpacked unpacked = {0};
    SCOPED_FREE char *source = NULL, *rejection = NULL;
    struct uploads uploads = uploads_of(intake);
    if (*original->sha256 && !uploads_is_whole(&uploads, original->sha256))
        return error_set(
            err, "the kept upload '%s' is damaged or gone; take the original in again first",
            upload);
    if ((*original->sha256 &&
         unpack_upload(intake->course, intake->jail, &assignment->limits, upload,
                       original->name.file_name, tree, &unpacked, err)) ||
        source_locate(tree, assignment, &source, &rejection, err))
        return -1;
    if (!source)
        source = path_join(tree, assignment->source);
    SCOPED_FREE char *place = place_for(assignment, tree, source, path_name(path), err);
    return place ? file_copy(path, place, err) : -1;
}

bool intake_patch_is_whole(const char *path)
{
    return folder_exists(path) || name_is_archive(path);
}

int intake_patch(const struct intake *intake, const struct upload *original, const char *path,
                 struct arena *arena, struct upload *copy, struct error *err)
{
    SCOPED_FREE char *real = realpath(path, NULL);
    if (!real)
        return error_errno(err, "cannot open '%s'", path);
    SCOPED_SCRATCH struct scratch tree = {0};
    bool is_whole = intake_patch_is_whole(path);
    if (!is_whole &&
        (scratch_make(&tree, err) || replace_file(intake, original, path, tree.path, err)))
        return -1;
    struct uploads uploads = uploads_of(intake);
    struct digest digest;
    if (uploads_add(&uploads, is_whole ? path : tree.path, &digest, err))
        return -1;
    const char *origin = arena_take(arena, name_printable(real));
    const char *name =
        arena_printf(arena, "%s%s", path_name(origin), folder_exists(path) ? "/" : "");
    *copy = (struct upload){
        {name, origin, "", "", ""}, arena_text(arena, digest.hex), .trouble = "", .commit = ""};
    return 0;
}
