/* Which sources that are not UTF-8 are converted, and which put a failure in doubt. */
#include "compile/recode.h"
#include "sample_file.h"

/* 功 in Big5. Its second byte is a backslash. */
#define GONG "\xA5\\"
/* 中 in GBK. */
#define ZHONG "\xD6\xD0"

struct example {
    const char *name, *bytes, *encoding;
    const char *text;  /* NULL if the file stays as it is */
    const char *doubt; /* a part of it, or NULL */
};

static void expect(void **state, const struct example *example, size_t count)
{
    SCOPED_FREE char *path = path_join(*state, example->name), *doubt = NULL;
    SCOPED_BUFFER struct buffer after = {0};
    struct error err;
    assert_int_equal(file_write(path, example->bytes, count, &err), 0);
    assert_int_equal(recode_file(*state, example->name, example->encoding, &doubt, &err), 0);
    assert_int_equal(file_read(path, SIZE_MAX, &after, &err), 0);
    assert_string_equal(buffer_text(&after), example->text ? example->text : example->bytes);
    if (example->doubt)
        assert_contains(doubt, example->doubt);
    else
        assert_null(doubt);
}

static void only_bytes_that_the_compiler_could_misread_raise_a_doubt(void **state)
{
    const char *key = "[assignment] encoding";
    const struct example examples[] = {
        {"a.cu", "", "", NULL, NULL},
        {"a.cu", "// 中\\\nf(\"中\");\n", "Big5", NULL, NULL},
        {"a.cu", "f('\"', \"\\\"\"); // " ZHONG "\r\n/* " GONG "*/", "", NULL, NULL},
        {"a.cu", "#define A /* " ZHONG " */ \\\n1\n", "", NULL, NULL},
        {"a.cu", "\xEF\xBB\xBFint a; // " ZHONG, "", NULL, NULL},
        {"a.cu", "\xEF\xBB\xBFint a; // " ZHONG, "GB18030", "int a; // 中", NULL},
        {"Makefile", "# " ZHONG "\n", "", NULL, NULL},
        {"Makefile", "# " GONG "\nall:\n", "", NULL, key},
        {"a.cu", "// " GONG " \r\nf();\n", "", NULL, key},
        {"a.cu", "f(\"// " ZHONG "\");\n", "", NULL, key},
        {"a.cu", "f(R\"(\n// " ZHONG "\n)\");\n", "", NULL, key},
        {"a.cu", "// " GONG "\nf();\n", "Big5", "// 功\nf();\n", NULL},
        {"a.cu", "f(\"" ZHONG "\\n\");\n", "GB18030", "f(\"中\\n\");\n", NULL},
        {"a.cu", "f(\"\xE9\");\n", "Windows-1252", "f(\"é\");\n", NULL},
        {"a.cu", "// " GONG "\nf();\n", "Windows-1252", "// ¥\\\nf();\n", "nor Windows-1252"},
        {"a.cu", "f(\"\xE9\");\n", "GB18030", NULL, "nor GB18030"},
        {"a.cu", "// " ZHONG "\n", "UTF-16", NULL, NULL},
    };
    for (size_t i = 0; i < COUNT(examples); i++)
        expect(state, &examples[i], strlen(examples[i].bytes));
}

static void utf16_is_read_or_named(void **state)
{
    static const char WIDE[] = "\xFF\xFEx\0;\0";
    expect(state, &(struct example){"a.h", WIDE, "UTF-16", "x;", NULL}, sizeof WIDE - 1);
    expect(state, &(struct example){"a.h", WIDE, "", NULL, "such as UTF-16"}, sizeof WIDE - 1);
    expect(state, &(struct example){"a.h", WIDE, "Windows-1252", NULL, "as UTF-16 has"},
           sizeof WIDE - 1);
}

static void a_converted_makefile_finds_the_file_that_it_names(void **state)
{
    SCOPED_FREE char *makefile = sample_file(state, "Makefile", "all: " ZHONG ".cu\n");
    SCOPED_FREE char *source = sample_file(state, ZHONG ".cu", "// " ZHONG);
    SCOPED_FREE char *copy = path_join(*state, "中.cu"), *doubt = NULL;
    SCOPED_BUFFER struct buffer both = {0};
    struct error err;
    assert_int_equal(recode_folder(*state, "GB18030", &doubt, &err), 0);
    assert_false(file_read(makefile, SIZE_MAX, &both, &err) ||
                 file_read(copy, SIZE_MAX, &both, &err));
    assert_string_equal(both.data, "all: 中.cu\n// 中");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(only_bytes_that_the_compiler_could_misread_raise_a_doubt),
        FILE_TEST(utf16_is_read_or_named),
        FILE_TEST(a_converted_makefile_finds_the_file_that_it_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
