/* Builds a file into the program as a string, so that SQL, CSS and page templates can live in
 * files of their own kind. The path is relative to the root of the checkout. */
#ifndef CUGRADE_EMBED_H
#define CUGRADE_EMBED_H

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.global " #name "\n" #name ":\n.incbin \"" path "\"\n"          \
            ".byte 0\n.popsection");                                                               \
    extern const char name[]
// NOLINTEND(bugprone-macro-parentheses)

#endif
