#include "intake/unpack.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "intake/extract.h"
#include "intake/names.h"

enum { UPLOAD_WALL_MS = 120000, DOWNLOAD_WALL_MS = 3600000, MAX_DOWNLOAD_FILES = 1000000 };
enum { MEMORY_BYTES = 1 << 30, REPORT_BYTES = 32 << 20 };

/* Whatever else ends the unpacker, a full disk or somebody's kill, is not the archive's doing. */
static bool archive_is_to_blame(const struct outcome *outcome)
{
    int code = outcome->code;
    if (outcome->ending == ENDING_SIGNALLED)
        return code == SIGSEGV || code == SIGABRT || code == SIGFPE;
    return outcome->ending != ENDING_EXITED;
}

static void read_report(const char *report, struct unpacked *unpacked)
{
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, report, "\n");
    unpacked->wrong_format = !list_has(&lines, EXTRACT_TAR_GZ);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (text_starts(line, EXTRACT_LINK))
            list_add(&unpacked->links, line + strlen(EXTRACT_LINK));
        else if (text_starts(line, EXTRACT_DAMAGED))
            list_add(&unpacked->damaged, line + strlen(EXTRACT_DAMAGED));
        else if (text_starts(line, EXTRACT_REJECTED) && !unpacked->rejection)
            unpacked->rejection = name_printable(line + strlen(EXTRACT_REJECTED));
    }
}

/* `job` comes with its jail, input and folder. */
static int run_extract(const struct course *course, struct job job, const struct extraction *asked,
                       struct unpacked *unpacked, struct error *err)
{
    if (folder_make(job.folder, err))
        return -1;
    SCOPED_FREE char *folder = realpath(job.folder, NULL);
    if (!folder)
        return error_errno(err, "cannot find '%s'", job.folder);
    job.folder = folder;

    SCOPED_LIST struct list argv = {0}, readable = {0}, environment = {0};
    list_add(&argv, course->program, "extract", "--", asked->file_name);
    list_addf(&argv, "%d", asked->mode);
    list_addf(&argv, "%" PRId64, asked->most_bytes);
    list_addf(&argv, "%" PRId64, asked->most_files);
    list_add(&readable, course->program);
    list_add(&environment, "LSAN_OPTIONS=detect_leaks=0"); /* it needs ptrace, which is forbidden */
    job.argv = argv.items;
    job.readable = &readable;
    job.environment = &environment;
    job.threads_only = true;
    job.wall_ms = asked->mode == EXTRACT_DOWNLOAD ? DOWNLOAD_WALL_MS : UPLOAD_WALL_MS;
    job.memory_bytes = MEMORY_BYTES;
    job.output_bytes = job.kept_bytes = REPORT_BYTES;

    SCOPED_OUTCOME struct outcome outcome = {0};
    if (sandbox_run(&job, &outcome, err))
        return -1;
    if (outcome_succeeded(&outcome)) {
        read_report(buffer_text(&outcome.output), unpacked);
        return 0;
    }
    SCOPED_FREE char *how = outcome_describe(&outcome, &job);
    SCOPED_FREE char *said = name_printable(buffer_text(&outcome.output));
    if (!archive_is_to_blame(&outcome))
        return error_set(err, "the unpacker %s: %s", how, said);
    unpacked->rejection = xasprintf("the archive cannot be read: the unpacker %s", how);
    return 0;
}

int unpack_upload(const struct course *course, const struct jail *jail, const struct limits *limits,
                  const char *upload, const char *file_name, const char *folder,
                  struct unpacked *unpacked, struct error *err)
{
    if (unpacked_begin(unpacked, limits, upload, err))
        return -1;
    if (unpacked->rejection)
        return 0;
    struct job job = {.jail = jail, .input = upload, .folder = folder};
    struct extraction asked = {EXTRACT_UPLOAD, file_name, limits->unpacked_mib << 20,
                               limits->files};
    if (run_extract(course, job, &asked, unpacked, err))
        return -1;
    /* The 1 in hw.tar-1.gz is Canvas's doing and not the student's. */
    SCOPED_FREE char *own_name = name_without_copy_number(file_name);
    unpacked->wrong_format |= !text_ends(own_name, ".tar.gz");
    unpacked->wrong_format &= !text_ends(file_name, "/");
    return 0;
}

int unpack_download(const struct course *course, const struct jail *jail,
                    const struct limits *limits, const char *zip, bool only_names,
                    const char *folder, struct unpacked *unpacked, struct error *err)
{
    *unpacked = (struct unpacked){0};
    struct job job = {.jail = jail, .input = zip, .folder = folder};
    struct extraction asked = {only_names ? EXTRACT_NAMES : EXTRACT_DOWNLOAD, path_name(zip),
                               limits->archive_mib << 20, MAX_DOWNLOAD_FILES};
    return run_extract(course, job, &asked, unpacked, err);
}
