/* Which file of a student's tree is the one to compile. */
#include <unistd.h>

#include "compile/source.h"
#include "sample_file.h"

static struct assignment assignment = {.source = "src/kernels.cu"};

/* `files` is like "a.cu=1 b.cu=2", where what follows = is the content. */
static void expect(void **state, const char *files, const char *path, const char *complaint)
{
    SCOPED_LIST struct list entries = {0};
    list_split(&entries, files, " =");
    folder_remove(*state);
    for (size_t i = 0; i < entries.count; i += 2)
        free(sample_file(state, entries.items[i], entries.items[i + 1]));
    SCOPED_FREE char *found = NULL, *rejection = NULL;
    struct error err;
    assert_int_equal(source_locate(*state, &assignment, &found, &rejection, &err), 0);
    assert_null(path ? rejection : found);
    if (path)
        assert_string_equal(found + strlen(*state) + 1, path);
    else
        assert_contains(rejection, complaint);
}

static void the_standard_place_wins(void **state)
{
    expect(state, "src/kernels.cu=1 kernels.cu=2", "src/kernels.cu", NULL);
    expect(state, "a/src/kernels.cu=1 a/old/src/kernels.cu=2 notes.txt=3", "a/src/kernels.cu",
           NULL);
    expect(state, "a/b/src/kernels.cu=1 a/b/src/old/kernels.cu=2", "a/b/src/kernels.cu", NULL);
}

static void a_lone_candidate_or_twins_will_do(void **state)
{
    expect(state, "hw/Kernels.cu=1 hw/main.cu=2", "hw/Kernels.cu", NULL);
    expect(state, "hw/mine.cu=1 hw/tester/main.cu=2 hw/._mine.cu=3", "hw/mine.cu", NULL);
    expect(state, "kernels.cu=1 hw/src/kernels.cu=1", "hw/src/kernels.cu", NULL);
    expect(state, "src/kernels.c=1 src/main.c=2", "src/kernels.c", NULL);
    expect(state, "kernels.c=1 mine.cu=2", "mine.cu", NULL);
}

static void nothing_is_guessed(void **state)
{
    expect(state, "a/src/kernels.cu=1 b/src/kernels.cu=2", NULL,
           "'a/src/kernels.cu' and 'b/src/kernels.cu'");
    expect(state, "kernels.cu=1 backup/src/kernels.cu=2", NULL, "they differ");
    expect(state, "a/mysrc/kernels.cu=1 a/kernels.cu=2", NULL, "they differ");
    expect(state, "one.cu=1 two.cu=2", NULL, "'one.cu' and 'two.cu'");
    expect(state, "report.pdf=1 .git/kernels.cu=2", NULL,
           "no src/kernels.cu among its 1 file: report.pdf");
}

static void a_working_folder_may_have_links(void **state)
{
    SCOPED_FREE char *real = sample_file(state, "real.txt", "1");
    SCOPED_FREE char *link = path_join(*state, "kernels.cu"), *loop = path_join(*state, "share");
    assert_int_equal(symlink(real, link) || symlink(".", loop), 0);
    SCOPED_FREE char *found = NULL, *rejection = NULL;
    struct error err;
    assert_int_equal(source_locate(*state, &assignment, &found, &rejection, &err), 0);
    assert_string_equal(found, link);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(the_standard_place_wins),
        FILE_TEST(a_lone_candidate_or_twins_will_do),
        FILE_TEST(nothing_is_guessed),
        FILE_TEST(a_working_folder_may_have_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
