/* A failure on its way to the command that decides what to do about it. The text names action,
 * object, cause and, where there is one, the remedy. */
#ifndef CUGRADE_ERROR_H
#define CUGRADE_ERROR_H

struct error {
    char text[1024];
};

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Both evaluate to -1, for `return error_set(...)`. error_errno appends strerror(errno). The
 * arguments may include err->text itself, to add context. */
#define error_set(err, ...) (error_write(err, 0, __VA_ARGS__), -1)
#define error_errno(err, ...) (error_write(err, 1, __VA_ARGS__), -1)

void error_write(struct error *err, int with_errno, const char *format, ...) PRINTF_LIKE(3);

#endif
