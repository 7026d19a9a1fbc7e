// Seeded operands, and a digest of results, for modes whose output is compared with a card's.
#pragma once

#include "modes.cuh"

#include <cstdint>
#include <string>

inline uint32_t random_word()
{
    static uint64_t state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state >> 32;
}

// With EVERY_WORD set, prints the words themselves, so that a difference can be found.
inline void show_words(const std::string &name, const void *results, size_t count)
{
    const uint32_t *words = static_cast<const uint32_t *>(results);
    uint32_t digest = 0;
    for (size_t i = 0; i < count; i++) {
        digest = ((digest << 5 | digest >> 27) ^ words[i]) * 16777619;
        if (getenv("EVERY_WORD"))
            printf("%s [%zu] %08x\n", name.c_str(), i, words[i]);
    }
    printf("%s: %08x\n", name.c_str(), digest);
}
