#include "base/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "base/text.h"

/* Eight bytes at a step, since every submission reads every answer. Only a file's last piece may
 * have a length that eight does not divide. */
static uint64_t hash_piece(uint64_t hash, const char *bytes, size_t count)
{
    uint64_t word;
    for (; count >= sizeof word; bytes += sizeof word, count -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return fingerprint_bytes(hash, bytes, count);
}

static int hash_file(const char *path, uint64_t *hash, struct error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_errno(err, "cannot open '%s'", path);
    char piece[1 << 16];
    *hash = FINGERPRINT_START;
    for (size_t got; (got = fread(piece, 1, sizeof piece, file));)
        *hash = hash_piece(*hash, piece, got);
    int status = ferror(file) ? error_errno(err, "cannot read '%s'", path) : 0;
    fclose(file);
    return status;
}

static char *sum_path(const char *path)
{
    return xasprintf("%s.sum", path);
}

static char *sum_text(uint64_t hash)
{
    return xasprintf("%016" PRIx64 "\n", hash);
}

static bool sum_is(const char *path, uint64_t hash)
{
    SCOPED_FREE char *sum = sum_path(path), *text = sum_text(hash);
    SCOPED_BUFFER struct buffer kept = {0};
    struct error ignored;
    return file_read(sum, strlen(text), &kept, &ignored) == 0 &&
           text_equal(buffer_text(&kept), text);
}

static int write_sum(const char *path, uint64_t hash, struct error *err)
{
    SCOPED_FREE char *sum = sum_path(path), *text = sum_text(hash);
    return file_write(sum, text, strlen(text), err);
}

bool cache_holds(const char *path)
{
    uint64_t hash;
    struct error ignored;
    return hash_file(path, &hash, &ignored) == 0 && sum_is(path, hash);
}

int cache_keep(const char *from, const char *path, struct error *err)
{
    uint64_t hash;
    if (hash_file(from, &hash, err) || file_copy(from, path, err))
        return -1;
    return write_sum(path, hash, err);
}

bool cache_read(const char *path, size_t max_bytes, struct buffer *content)
{
    struct error ignored;
    if (file_read(path, max_bytes, content, &ignored) == 0 &&
        sum_is(path, hash_piece(FINGERPRINT_START, content->data, content->length)))
        return true;
    buffer_free(content);
    return false;
}

int cache_write(const char *path, const void *bytes, size_t count, struct error *err)
{
    if (file_write(path, bytes, count, err))
        return -1;
    return write_sum(path, hash_piece(FINGERPRINT_START, bytes, count), err);
}

void cache_drop(const char *path)
{
    SCOPED_FREE char *sum = sum_path(path);
    unlink(sum);
}
