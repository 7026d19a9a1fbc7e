/* An .ini file reads the same however it was saved, and each mistake is named with its line. */
#include "config/config.h"
#include "sample_file.h"

struct sample {
    const char *title;
    int64_t size;
    double share;
    bool timed;
    int order;
};

static const struct field fields[] = {
    FIELD_TEXT(struct sample, title, NULL),
    FIELD_INT(struct sample, size, "1", -10, 1e9),
    FIELD_REAL(struct sample, share, "0.5", 0, 1),
    FIELD_BOOL(struct sample, timed, "no"),
    FIELD_WORD(struct sample, order, "up", "up down"),
    {0},
};

/* The values of the section [case], or the complaint. */
static char *reading(void **state, const char *text)
{
    SCOPED_FREE char *path = sample_file(state, "a.ini", text);
    SCOPED(config_free) struct config config = {0};
    struct sample sample;
    struct error err;
    if (config_load(path, &config, &err) ||
        section_bind(config_section(&config, "case"), fields, &sample, NULL, &err))
        return xstrdup(err.text);
    struct buffer values = {0};
    fields_describe(fields, &sample, &values);
    return buffer_take(&values);
}

static void reads_the_same_however_saved(void **state)
{
    const char *const forms[] = {
        "[case]\ntitle = C# 一\nsize = 1027\ntimed = yes\norder = down\n",
        "\xEF\xBB\xBF[case]\r\ntitle = C# 一\r\nsize = 1_027\r\ntimed = on\r\norder = down",
        "[case]\rtitle = C# 一\rsize = 2^10+3\rtimed = 1\rorder = down\r",
        "; a\n [ Case ] # e\n\tTITLE: \"C# 一\" # b\n  Size=1027 ; c\ntimed=TRUE\norder='Down'",
        "[case]\ntitle\u00A0=\u00A0C# 一\n\u00A0size = 1027\u00A0\ntimed = yes\norder = down # d\n",
    };
    for (size_t i = 0; i < COUNT(forms); i++) {
        SCOPED_FREE char *values = reading(state, forms[i]);
        assert_string_equal(values, "title=C# 一 size=1027 share=0.5 timed=yes order=down");
    }
}

static void a_title_keeps_its_number_and_loses_its_comment(void **state)
{
    const char *const titles[][2] = {
        {"Homework #3", "Homework #3"},
        {"Homework #3 # of 5", "Homework #3"},
        {"Homework #3: sums #shown on top", "Homework #3: sums"},
        {"#3 ; of 5", "#3"},
        {"\"a ; b # c\" # or \"d\"", "a ; b # c"},
        {"# none yet", ""},
    };
    for (size_t i = 0; i < COUNT(titles); i++) {
        SCOPED_FREE char *text = xasprintf(
            "[case]\ntitle = %s\nsize =\u30007\u200B #1 of 2\ntimed = yes #2\norder = up\n",
            titles[i][0]);
        SCOPED_FREE char *values = reading(state, text);
        SCOPED_FREE char *wanted =
            xasprintf("title=%s size=7 share=0.5 timed=yes order=up", titles[i][1]);
        assert_string_equal(values, wanted);
    }
}

static void names_each_mistake_with_its_line(void **state)
{
    const char *const mistakes[][2] = {
        {"\n[case]\n", "a.ini:2: [case] needs the key 'title'"},
        {"[case]\ntitle = a\nsise = 1\n", "a.ini:3: [case] has no key 'sise'"},
        {"[case]\ntitle = a\nTitle = b\n", "a.ini:3: "},
        {"[case]\n[case]\n", "a.ini:2: [case] was already given on line 1"},
        {"[case]\ntitle\n", "a.ini:2: expected [section] or key = value"},
        {"[case]\ntitle = a\nshare = 0,5\n", "a.ini:3: share is '0,5'"},
        {"[case]\ntitle = a\nshare = nan\n", "a.ini:3: share is 'nan'"},
        {"[case]\ntitle = a\nsize = 1,000\n", "a.ini:3: size is '1,000'"},
        {"[case]\ntitle = a\nsize = 2^64\n", "a.ini:3: size is '2^64'"},
        {"[case]\ntitle = a\norder = left\n", "must be one of: up down"},
        {"[case]\ntitle = \xD7\xF7\n", "a.ini:2: the line is not UTF-8"},
        {"[case] size = 2\ntitle = a\n", "a.ini:1: 'size = 2' follows a [section]"},
    };
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        SCOPED_FREE char *complaint = reading(state, mistakes[i][0]);
        assert_contains(complaint, mistakes[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(reads_the_same_however_saved),
        FILE_TEST(a_title_keeps_its_number_and_loses_its_comment),
        FILE_TEST(names_each_mistake_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
