#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_write(struct error *err, int with_errno, const char *format, ...)
{
    const char *cause = strerror(errno);
    struct error next;
    va_list args;
    va_start(args, format);
    vsnprintf(next.text, sizeof next.text, format, args);
    va_end(args);
    size_t used = strlen(next.text);
    if (with_errno)
        snprintf(next.text + used, sizeof next.text - used, ": %s", cause);
    *err = next;
}
