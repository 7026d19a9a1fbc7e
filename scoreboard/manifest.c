#include "scoreboard/manifest.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fingerprint.h"
#include "scoreboard/private.h"

enum { MAX_MANIFEST_BYTES = 16 << 20 };

static int compare_facts(const void *a, const void *b)
{
    const struct manifest_student *first = a, *second = b;
    return (first->facts > second->facts) - (first->facts < second->facts);
}

/* The file is a run of hexadecimal numbers, in the order of the structs' members. */
static void parse(char *text, struct manifest *manifest)
{
    manifest->runs_facts = strtoull(text, &text, 16);
    manifest->runs_files = strtoull(text, &text, 16);
    manifest->plotted = strtoull(text, &text, 16);
    for (uint64_t facts; (facts = strtoull(text, &text, 16));) {
        struct manifest_student *student = ARRAY_ADD(manifest->students, manifest->count);
        student->facts = facts;
        student->cases = strtoull(text, &text, 16);
        student->files = strtoull(text, &text, 16);
        student->rank = strtoll(text, &text, 16);
    }
    if (manifest->count)
        qsort(manifest->students, manifest->count, sizeof *manifest->students, compare_facts);
}

int manifest_take(const char *path, struct manifest *manifest, struct error *err)
{
    SCOPED_BUFFER struct buffer text = {0};
    struct error unreadable;
    if (!file_read(path, MAX_MANIFEST_BYTES, &text, &unreadable) && text.length)
        parse(text.data, manifest);
    return unlink(path) && errno != ENOENT ? error_errno(err, "cannot remove '%s'", path) : 0;
}

const struct manifest_student *manifest_find(const struct manifest *manifest, uint64_t facts)
{
    struct manifest_student key = {.facts = facts};
    return manifest->count
               ? bsearch(&key, manifest->students, manifest->count, sizeof key, compare_facts)
               : NULL;
}

int manifest_write(const char *path, const struct manifest *manifest, struct error *err)
{
    SCOPED_BUFFER struct buffer text = {0};
    buffer_printf(&text, "%" PRIx64 " %" PRIx64 " %d\n", manifest->runs_facts, manifest->runs_files,
                  manifest->plotted);
    for (size_t i = 0; i < manifest->count; i++) {
        const struct manifest_student *student = &manifest->students[i];
        buffer_printf(&text, "%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\n", student->facts,
                      student->cases, student->files, (uint64_t)student->rank);
    }
    return private_write(path, &text, err);
}

void manifest_free(struct manifest *manifest)
{
    free(manifest->students);
    *manifest = (struct manifest){0};
}

uint64_t manifest_fingerprint_file(uint64_t so_far, const char *path)
{
    struct stat file;
    if (stat(path, &file))
        return fingerprint_text(so_far, "missing");
    int64_t marks[] = {file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
                       (int64_t)file.st_ino};
    return fingerprint_bytes(so_far, marks, sizeof marks);
}
