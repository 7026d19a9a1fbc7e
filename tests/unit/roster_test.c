/* A roster reads the same however it was saved, or gets a message that names the cause. */
#include "intake/roster.h"
#include "sample_file.h"

/* "ID=NAME|" for each student, or the complaint. */
static char *reading(void **state, const char *text)
{
    SCOPED_FREE char *path = sample_file(state, "r.csv", text);
    SCOPED_ROSTER struct roster roster = {0};
    struct error err;
    if (roster_read(&roster, path, "UTC", &err))
        return xstrdup(err.text);
    struct buffer all = {0};
    for (size_t i = 0; i < roster.count; i++)
        buffer_printf(&all, "%s=%s|", roster.entries[i].id, roster.entries[i].name);
    return buffer_take(&all);
}

static void reads_the_same_however_saved(void **state)
{
    const char *const forms[] = {
        "id,name\n007,\"Doe, \"\"JJ\"\" Jane\"\n8,李雷\n",
        "\xEF\xBB\xBFID;Name\r\n\r\n007;\"Doe, \"\"JJ\"\" Jane\"\r\n;\r\n8;李雷",
        "Name;Student_ID\nDoe, \"JJ\" Jane;007\n李雷;8\n",
        "学号\t姓名\t\r'007\tDoe, \"JJ\" Jane\t\r8\t李雷\t\r",
        "sep=,\nCS 101,\n id , name \n=\"007\", \"Doe, \"\"JJ\"\" Jane\" \n8,李雷 \n",
        "id;name\n007;Doe, \"JJ\" Jane\nid;name\n\u00A08;李雷\n",
        "Last Name,First Name,Username\nJane,\"Doe, \"\"JJ\"\"\",007\n李雷,,8\n",
    };
    for (size_t i = 0; i < COUNT(forms); i++) {
        SCOPED_FREE char *students = reading(state, forms[i]);
        assert_string_equal(students, "007=Doe, \"JJ\" Jane|8=李雷|");
    }
}

static void names_the_cause(void **state)
{
    const char *const mistakes[][2] = {
        {"id,name\n1,\xC0\xEE\xC0\xD7\n", "it is not UTF-8 text"},
        {"id,name\n1,Ann\n2,\"Bo\n3,Cy\n", "r.csv:3: a quotation mark is never closed"},
        {"id,name\n1,\"Ann\nA\"\n2,Doe, Jane\n", "r.csv:4: the row has more cells than the header"},
        {"id,name\n,Ann\n", "r.csv:2: the row has no id"},
        {"id,name\n1,Ann\nOne student\n", "r.csv:3: the row has only one cell"},
        {"id,name\n1.6337E+07,Ann\n", "r.csv:2: the id '1.6337E+07' has been turned into a number"},
        {"id,name,time\n1,Ann,1/3/2026 10:00\n", "r.csv:2: '1/3/2026 10:00' is not a date"},
        {"1,Ann\n2,Bo\n", "no row has the headings id and name"},
        {"id,name\n", "it lists nobody"},
    };
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        SCOPED_FREE char *complaint = reading(state, mistakes[i][0]);
        assert_contains(complaint, mistakes[i][1]);
    }
}

static void notes_how_a_sheet_was_saved(void **state)
{
    SCOPED_FREE char *path =
        sample_file(state, "s.csv", "\xEF\xBB\xBFx;y\r\n\r\n\"1\r\n2\";0,5\r\n3;\r\n");
    SCOPED_SHEET struct sheet sheet = {0};
    struct error err;
    assert_int_equal(sheet_read(path, &sheet, &err), 0);
    assert_true(sheet.bom && sheet.crlf && sheet.delimiter == ';');
    assert_int_equal(sheet.count, 3);
    assert_string_equal(sheet_cell(&sheet.rows[1], 0), "1\n2");
    assert_string_equal(sheet_cell(&sheet.rows[1], sheet_column(sheet.rows, "z|Y")), "0,5");
    assert_int_equal(sheet.rows[2].line, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(reads_the_same_however_saved),
        FILE_TEST(names_the_cause),
        FILE_TEST(notes_how_a_sheet_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
