/* The section [build] and tester/: what is refused, what the version notices, and which of a
 * student's files they have compiled. */
#include "compile/compiler.h"
#include "compile/gather.h"
#include "compile/source.h"
#include "sample_file.h"

static struct error err;

/* The test's folder is both the course and cugrade's share. */
static int load(void **state, const char *lines, struct build_settings *build)
{
    SCOPED_FREE char *text = xasprintf("[build]\n%s\n", lines);
    SCOPED_FREE char *path = sample_file(state, "cases/hw/assignment.ini", text);
    struct config config;
    assert_int_equal(config_load(path, &config, &err), 0);
    struct course course = {.root = *state, .share = *state};
    int status = build_settings_load(build, &config, &course, "hw", &err);
    config_free(&config);
    return status;
}

static void expect_refusal(void **state, const char *line, const char *complaint)
{
    SCOPED(build_settings_free) struct build_settings build = {0};
    assert_int_equal(load(state, line, &build), -1);
    assert_contains(err.text, "assignment.ini:2: ");
    assert_contains(err.text, complaint);
}

static void what_cannot_work_is_refused_with_its_line(void **state)
{
    expect_refusal(state, "flags = -O3 -arch=sm_80", "leave out '-arch=sm_80'");
    expect_refusal(state, "flags = -fopenmp", "-Xcompiler -fopenmp");
    expect_refusal(state, "flags = -dc", "-rdc=true");
    expect_refusal(state, "flags = -I$(CUTLASS)", "no variable is expanded");
    expect_refusal(state, "flags = -I /opt/cutlass", "cannot see '/opt/cutlass'");
    expect_refusal(state, "flags = -I/usr/../home", "cannot see");
    expect_refusal(state, "flags = -L../lib", "cannot see '../lib'");
    expect_refusal(state, "flags = -Xcompiler '-Wall", "not closed");
    expect_refusal(state, "flags = -O3\n[program]", "Makefile");
    expect_refusal(state, "sources = ../*.cu", "'../*.cu'");
    expect_refusal(state, "sources = src/*", "'src/*'");
    expect_refusal(state, "sources = tester/main.cu", "of the student's");
    expect_refusal(state, "flag = -O3", "no key 'flag'");
}

static void expect_flags(void **state, const char *line, const char *expected, bool is_relocatable)
{
    struct assignment assignment = {0};
    struct toolkit toolkit = {0};
    SCOPED_LIST struct list flags = {0};
    assert_int_equal(load(state, line, &assignment.build), 0);
    list_add(&toolkit.flags, "-std=c++17", "-O2", "-lineinfo");
    compiler_add_flags(&(struct compiler){.assignment = &assignment, .toolkit = &toolkit}, &flags);
    SCOPED_FREE char *joined = list_join(&flags, "|");
    assert_string_equal(joined, expected);
    assert_int_equal(assignment.build.is_relocatable, is_relocatable);
    build_settings_free(&assignment.build);
    toolkit_free(&toolkit);
}

static void the_assignments_flags_win_over_the_usual_ones(void **state)
{
    expect_flags(state, "flags = -O3 --std c++20 -G", "-O3|--std|c++20|-G", false);
    expect_flags(state, "flags = -Xptxas -O1 -rdc true -Xcompiler -fopenmp",
                 "-std=c++17|-O2|-lineinfo|-Xptxas|-O1|-rdc|true|-Xcompiler|-fopenmp", true);
    expect_flags(state, "flags = -Xcompiler \"-Wall -Wextra\" --relocatable-device-code=true",
                 "-std=c++17|-O2|-lineinfo|-Xcompiler|-Wall -Wextra|--relocatable-device-code=true",
                 true);
}

/* After writing the file, unless it is NULL. */
static uint64_t version_of(void **state, const char *lines, const char *file, const char *content)
{
    SCOPED(build_settings_free) struct build_settings build = {0};
    if (file)
        free(sample_file(state, file, content));
    assert_int_equal(load(state, lines, &build), 0);
    return build.version;
}

static void the_version_follows_settings_headers_and_harness(void **state)
{
    const uint64_t versions[] = {
        version_of(state, "", "grader/harness/serve.cpp", "1"),
        version_of(state, "flags = -O3", NULL, NULL),
        version_of(state, "sources = src/*.cu", NULL, NULL),
        version_of(state, "", "grader/harness/serve.cpp", "2"),
        version_of(state, "", "kernels/hw/tester/utils.h", "1"),
        version_of(state, "", "kernels/hw/tester/utils.h", "2"),
        version_of(state, "", "kernels/hw/tester/parts/more.inc", ""),
    };
    for (size_t i = 0; i < COUNT(versions); i++)
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(versions[i], versions[j]);
    const char *const harmless[] = {"kernels/hw/tester/utils.h~", "kernels/hw/tester/.utils.h.swp",
                                    "kernels/hw/tester/tester.o", "kernels/hw/src/kernels.cu"};
    for (size_t i = 0; i < COUNT(harmless); i++)
        assert_int_equal(version_of(state, "", harmless[i], "1"), versions[COUNT(versions) - 1]);
}

/* `files` is like "a.cu|b.cu=TEXT". Expects the units, a semicolon and all files; or a rejection.
 */
static void expect_build(void **state, const char *lines, const char *files, const char *expected)
{
    SCOPED_LIST struct list entries = {0}, gathered = {0}, units = {0};
    SCOPED_FREE char *tree = path_join(*state, "tree"), *folder = path_join(*state, "build");
    folder_remove(tree);
    folder_remove(folder);
    list_split(&entries, files, "|");
    for (size_t i = 0; i < entries.count; i++) {
        char *content = entries.items[i];
        SCOPED_FREE char *name = path_join("tree", strsep(&content, "="));
        free(sample_file(state, name, content ? content : name));
    }
    struct assignment assignment = {.source = "src/kernels.cu", .encoding = ""};
    SCOPED_FREE char *source = NULL, *rejection = NULL, *doubt = NULL;
    assert_int_equal(load(state, lines, &assignment.build), 0);
    assert_int_equal(source_locate(tree, &assignment, &source, &rejection, &err), 0);
    if (source)
        assert_int_equal(
            gather_sources(tree, source, folder, &assignment, &gathered, &units, &doubt, &err), 0);
    build_settings_free(&assignment.build);
    SCOPED_FREE char *compiled = list_join(&units, " "), *all = list_join(&gathered, " ");
    SCOPED_FREE char *found = xasprintf("%s; %s", compiled, all);
    if (rejection)
        assert_contains(rejection, expected);
    else
        assert_string_equal(found, expected);
}

static void patterns_find_the_sources_however_the_archive_is_laid_out(void **state)
{
    static const char ALL[] = "sources = src/*.cu";
    static const char BOTH[] = "src/kernels.cu src/a.cu; src/kernels.cu src/a.cu";
    expect_build(state, "", "src/kernels.cu|src/a.cu", "src/kernels.cu; src/kernels.cu");
    expect_build(state, ALL, "src/kernels.cu|src/a.cu|src/._a.cu|src/a.cu~|old/b.cu", BOTH);
    expect_build(state, ALL, "hw/1/src/kernels.cu|hw/1/src/a.cu", BOTH);
    expect_build(state, ALL, "kernels.cu|a.cu", BOTH);
    expect_build(state, ALL, "hw/src/a.cu|hw/src/b.cu|hw/src/old/a.cu|hw/0.cu",
                 "src/a.cu src/b.cu; src/a.cu src/b.cu");
    expect_build(state, ALL, "a.cu|b.cu", "src/a.cu src/b.cu; src/a.cu src/b.cu");
    expect_build(state, ALL, "one/src/a.cu|two/src/a.cu", "they differ");
    expect_build(state, "sources = cuda/*.cu lib/*/*.cpp", "w/cuda/a.cu|w/lib/x/b.cpp|w/lib/c.cpp",
                 "cuda/a.cu lib/x/b.cpp; cuda/a.cu lib/x/b.cpp");
    expect_build(state, "sources = */*.cu", "src/kernels.cu|tester/main.cu",
                 "src/kernels.cu; src/kernels.cu");
}

static void a_source_that_another_includes_is_not_compiled_twice(void **state)
{
    static const char ALL[] = "sources = src/*.cu";
    expect_build(state, ALL, "src/kernels.cu=#include \"a.cu\"|src/a.cu",
                 "src/kernels.cu; src/kernels.cu src/a.cu");
    expect_build(state, ALL, "src/kernels.cu=// #include \"a.cu\"|src/a.cu",
                 "src/kernels.cu src/a.cu; src/kernels.cu src/a.cu");
}

static void headers_come_from_include_folders_and_not_from_a_copy_of_tester(void **state)
{
    free(sample_file(state, "kernels/hw/tester/course.h", ""));
    expect_build(state, "flags = -Iinclude,tester",
                 "src/kernels.cu=#include <a.h>\n#include \"course.h\"\n#include \"mine.h\"|"
                 "include/a.h|include/unused.h|tester/course.h|tester/mine.h",
                 "src/kernels.cu; src/kernels.cu include/a.h tester/mine.h");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(what_cannot_work_is_refused_with_its_line),
        FILE_TEST(the_assignments_flags_win_over_the_usual_ones),
        FILE_TEST(the_version_follows_settings_headers_and_harness),
        FILE_TEST(patterns_find_the_sources_however_the_archive_is_laid_out),
        FILE_TEST(a_source_that_another_includes_is_not_compiled_twice),
        FILE_TEST(headers_come_from_include_folders_and_not_from_a_copy_of_tester),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
