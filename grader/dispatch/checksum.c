#include "dispatch/checksum.h"

#include <sodium.h>

#include "base/files.h"

static bool add_piece(void *state, const char *bytes, size_t count)
{
    crypto_hash_sha256_update(state, (const unsigned char *)bytes, count);
    return true;
}

int checksum_file(const char *path, struct checksum *checksum, struct error *err)
{
    crypto_hash_sha256_state state;
    unsigned char bytes[crypto_hash_sha256_BYTES];
    crypto_hash_sha256_init(&state);
    if (file_stream(path, add_piece, &state, err))
        return -1;
    crypto_hash_sha256_final(&state, bytes);
    sodium_bin2hex(checksum->hex, sizeof checksum->hex, bytes, sizeof bytes);
    return 0;
}
