#include "dispatch/secret.h"

#include <sodium.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

int secret_make(const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = path_join(results_path, "secret");
    if (file_exists(path))
        return 0;
    struct secret secret;
    char hex[2 * sizeof secret.key + 1];
    randombytes_buf(secret.key, sizeof secret.key);
    sodium_bin2hex(hex, sizeof hex, secret.key, sizeof secret.key);
    hex[sizeof hex - 1] = '\n';
    mode_t usual = files_shut_others_out();
    int status = file_write_durably(path, hex, sizeof hex, err);
    umask(usual);
    return status;
}

int secret_load(struct secret *secret, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = path_join(results_path, "secret");
    SCOPED_BUFFER struct buffer hex = {0};
    size_t bytes = 0;
    if (sodium_init() < 0)
        return error_set(err, "cannot start libsodium");
    if (file_read(path, 1024, &hex, err))
        return -1;
    if (sodium_hex2bin(secret->key, sizeof secret->key, hex.data, hex.length, " \r\n", &bytes,
                       NULL) ||
        bytes != sizeof secret->key)
        return error_set(err, "'%s' must hold 64 hexadecimal digits; restore it from a backup",
                         path);
    return 0;
}

uint64_t secret_derive(const void *secret, const char *label)
{
    const struct secret *own = secret;
    uint64_t hash[2];
    crypto_generichash((unsigned char *)hash, sizeof hash, (const unsigned char *)label,
                       strlen(label), own->key, sizeof own->key);
    return hash[0];
}
