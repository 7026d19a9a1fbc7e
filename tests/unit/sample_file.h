/* Files for a test to read. FILE_TEST gives the test a folder of its own as its state. */
#ifndef CUGRADE_SAMPLE_FILE_H
#define CUGRADE_SAMPLE_FILE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/files.h"
#include "base/scratch.h"

#define FILE_TEST(test) cmocka_unit_test_setup_teardown(test, sample_begin, sample_end)

static struct scratch sample_folder;

static inline int sample_begin(void **state)
{
    struct error err;
    int status = scratch_make(&sample_folder, &err);
    *state = sample_folder.path;
    return status;
}

static inline int sample_end(void **state)
{
    *state = NULL;
    scratch_remove(&sample_folder);
    return 0;
}

/* Writes the file and returns its path, to free. */
static inline char *sample_file(void **state, const char *name, const char *content)
{
    char *path = path_join(*state, name);
    struct error err;
    assert_int_equal(file_write(path, content, strlen(content), &err), 0);
    return path;
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("'%s' is not in '%s'", part, text ? text : "NULL");
}

#endif
