/* A roster reads the same however it was saved, or gets a message that names the cause. */
#include "base/moment.h"
#include "base/sheet.h"
#include "intake/roster.h"
#include "sample_file.h"

static void add_detail(struct buffer *all, const char *name, const char *value)
{
    if (*value)
        buffer_printf(all, " %s:%s", name, value);
}

/* "ID=NAME|" for each student, with whatever else but a login is known of them; or the complaint.
 */
static char *reading_with(void **state, const char *text, const char *encoding,
                          struct roster_options options)
{
    SCOPED_FREE char *path = sample_file(state, "r.csv", text);
    SCOPED_ROSTER struct roster roster = {0};
    struct error err;
    if (roster_read(&roster, path, &options, &(struct assignment){.encoding = encoding}, &err))
        return xstrdup(err.text);
    struct buffer all = {0};
    for (const struct roster_entry *row = roster.entries; row < roster.entries + roster.count;
         row++) {
        SCOPED_FREE char *time = row->has_time ? moment_text(row->time, "UTC") : xstrdup("");
        buffer_printf(&all, "%s=%s", row->id, row->name);
        add_detail(&all, row->platform, row->platform_id);
        add_detail(&all, "email", row->email);
        add_detail(&all, "github", row->alias);
        add_detail(&all, "team", row->team);
        add_detail(&all, "url", row->url);
        add_detail(&all, "branch", row->branch);
        add_detail(&all, "time", time);
        buffer_add_text(&all, "|");
    }
    return buffer_take(&all);
}

static char *reading(void **state, const char *text)
{
    return reading_with(state, text, "", (struct roster_options){0});
}

static void expect_readings(void **state, const char *const (*pairs)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        SCOPED_FREE char *students = reading(state, pairs[i][0]);
        assert_string_equal(students, pairs[i][1]);
    }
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

static void takes_the_right_columns_and_rows(void **state)
{
    const char *const pairs[][2] = {
        {"ID,Student ID,Name\n2,70002,Bo\n1,70001,Ann\n", "70002=Bo|70001=Ann|"},
        {"id,SID,Student no.,name\n70001,70001,,Ann\n", "70001=Ann|"},
        {"Matric No,Name,E-Mail,Submission Date\n70001,Ann,a@example.org,2026/3/1 21:15:07\n",
         "70001=Ann email:a@example.org time:2026-03-01 21:15:07 UTC|"},
        {"name,email,phone\nAnn,a@example.org,5550100\n", "a@example.org=Ann email:a@example.org|"},
        {"学号（必填）,姓,名\r\n７０００１,样,本一\r\n\u202A70002\u200B,样,本二\u3000\r\n合计,2人,"
         "\r\n",
         "70001=样本一|70002=样本二|"},
        {"#,id,name\n1,sum,Su M\n# left\n2,total7,To\n,Mean,\nTotal: 2,,\n", "sum=Su M|total7=To|"},
        {"team,id,name\n#1,7,Ann\n# Red,8,Bo\nTotal,2,\n", "7=Ann team:#1|"},
        {"id,name,team\n1,A,--\n2,B,\u2014\n3,C,/\n4,D,NULL\n5,E,#REF!\n6,F,No\n",
         "1=A|2=B|3=C|4=D|5=E|6=F|"},
        {"id,name,team\n1,A,0\n2,B,0\n3,C,1\n4,D,1\n",
         "1=A team:0|2=B team:0|3=C team:1|4=D team:1|"},
        {"Student ID,Name,Notes\n70001,Ann,\"Moved:\n12, Main St, "
         "70002\"\nstudent_id,name\n70002,Bo\n",
         "70001=Ann|70002=Bo|"},
        {"login,name,notes\nann,Ann,\"Ill.\nAlso, late, twice\"\n", "ann=Ann|"},
        {"id,name,repo,branch,team\n1,Ann,https://example.org/a,hw3,\u2013\n",
         "1=Ann url:https://example.org/a branch:hw3|"},
        {"id,name\n1,A\xC2\x9B"
         "2Jn\u202En\u2066\x1B \u0645\u200C\u06CC\n",
         "1=A2Jnn \u0645\u200C\u06CC|"},
    };
    expect_readings(state, pairs, COUNT(pairs));
}

static void knows_the_platforms_own_files(void **state)
{
    const char *const pairs[][2] = {
        {"LastName,FirstName,ID,SIS User ID,Section,Quiz (9)\n  Points Possible,,,,,10\n"
         "Sample,Ann,31,70001,A,\nSample,Bo,32,,A,\nStudent,Test,33,,A,\n",
         "70001=Ann Sample canvas:31|32=Bo Sample canvas:32|"},
        {"LastName,FirstName,ID,Section,Quiz (9)\nPoints Possible,,,,10\nSample,Ann,31,A,\n",
         "31=Ann Sample canvas:31|"},
        {"LastName,FirstName,ID,Section\nSample,Ann,31,A\n", "31=Ann Sample|"},
        {"Identifier,Full name,Grade,Last modified (submission)\n"
         "Participant 7,Ann,,\"Sunday, 1 March 2026, 9:15\u202FPM\"\n",
         "7=Ann moodle:7 time:2026-03-01 21:15:00 UTC|"},
        {"标识符,全名,学号,小组,成绩,上次修改（作业）\n参与人7,样本一,70001,红队,,2026年03月1日 "
         "星期日 21:15\n"
         "参与人8,样本二,,不是任何小组的成员,,-\n",
         "70001=样本一 moodle:7 team:红队 time:2026-03-01 21:15:00 UTC|8=样本二 moodle:8|"},
        {"識別碼,全名,群組,成績,最後修改的(作業)\n參與者7,樣本,紅隊,,2026年 03月 1日(週日.) "
         "21:15\n",
         "7=樣本 moodle:7 team:紅隊 time:2026-03-01 21:15:00 UTC|"},
        {"identifier,github_username,github_id,name,group_name\n70001,ann-s,551234,Ann,None\n"
         "70002,,,,\n,cy-s,551235,,\n",
         "70001=Ann github:ann-s team:None|70002=|cy-s="
         " github:cy-s|"},
        {"github_username,roster_identifier,student_repository_url,submission_timestamp\n"
         "ann-s,70001,https://example.org/a,2026-03-01 10:00:00 UTC\n",
         "70001= github:ann-s url:https://example.org/a|"},
    };
    expect_readings(state, pairs, COUNT(pairs));
}

static void asks_where_two_could_be_meant_and_takes_the_answer(void **state)
{
    const char *const tables[][4] = {
        {"ID,Student ID,Name\n31,70001,Ann\n", "both 'ID' (column 1) and 'Student ID' (column 2)",
         "id=student id", "70001=Ann|"},
        {"id,name,name\n1,Ann,Annie\n", "--columns 'name=3'", "name=3", "1=Annie|"},
        {"Login,Name,\"Nr, lang\"\nann,Ann,U70001\n", "both 'Login' (column 1) and 'Nr, lang'",
         "id=Nr, lang, name=Login", "U70001=ann|"},
        {"ID,Name,Kennung\n1,Ann,70001\n", "'Kennung' (column 3) could be the id", "id=ID",
         "1=Ann|"},
        {"id,name,time,submitted\n1,Ann,2026-03-01 10:00,2026-03-02 10:00\n", "could be the time",
         "time=submitted", "1=Ann time:2026-03-02 10:00:00 UTC|"},
        {"id,name,time\n1,Ann,Tue 10:00\n", "say --columns time=", "time=", "1=Ann|"},
        {"Nummer,Naam\n1,Ann\n", "line 1 has 'Nummer', 'Naam'", "id=Nummer,name=Naam", "1=Ann|"},
        {"Kennung,Person,Bewertung\nTeilnehmer/in7,Ann,\n", "--columns",
         "number=Kennung,name=Person", "7=Ann moodle:7|"},
    };
    for (size_t i = 0; i < COUNT(tables); i++) {
        SCOPED_FREE char *question = reading(state, tables[i][0]);
        assert_contains(question, tables[i][1]);
        SCOPED_FREE char *students =
            reading_with(state, tables[i][0], "", (struct roster_options){.columns = tables[i][2]});
        assert_string_equal(students, tables[i][3]);
    }
}

static void reads_the_stated_encoding_and_no_other(void **state)
{
    const char *const tables[][3] = {
        {"id,name\n1,\xC0\xEE\xC0\xD7\n", "GB18030", "1=李雷|"},
        {"id,name\n1,李雷\n", "GB18030", "1=李雷|"},
        {"id,name\n1,Zo\xEB\n", "Windows-1252", "1=Zoë|"},
        {"id,name\n1,Zo\xEB\n", "GB18030", "neither UTF-8 text nor GB18030"},
        {"id,name\n1,Zo\xEB\n", "UTF-16", "neither UTF-8 text nor UTF-16"},
        {"id,name\n1,Zo\xEB\n", "", "set [assignment] encoding"},
        {"PK\3\4\x14", "Windows-1252", "it is a workbook"},
    };
    for (size_t i = 0; i < COUNT(tables); i++) {
        SCOPED_FREE char *said =
            reading_with(state, tables[i][0], tables[i][1], (struct roster_options){0});
        assert_contains(said, tables[i][2]);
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
        {"id,name\n103+104,Red\n", "r.csv:2: the id '103+104' is a team's"},
        {"id,name,time\n1,Ann,1/3/2026 10:00\n", "r.csv:2: '1/3/2026 10:00' is not a date"},
        {"1,Ann\n2,Bo\n", "no row has the headings id and name"},
        {"id,name\n#N/A,Ann\n", "r.csv:2: the id '#N/A' is a spreadsheet's error"},
        {"id,name\n1,Ann\nPrinted in May,\n", "r.csv:3: the row has only one cell"},
        {"id,name,time\n1,Ann,2026-03-01\n", "it lacks the time of day"},
        {"id,name,time\n1,Ann,46082.885\n", "a spreadsheet's count of days"},
        {"id,name\n1,Ann\nname,id\nBo,2\n", "r.csv:3: this is a second header"},
        {"id,name,team,url\n1,Ann\nid,name,url,team\n2,Bo\n", "r.csv:3: this is a second header"},
        {"id,name\n11,\"Ann\n12,\"Bo\"\n", "r.csv:2: the quotation mark under 'name' runs on"},
        {"login,name\nann,\"Ann\nbo,Bo\"\n", "r.csv:2: the quotation mark under 'name' runs on"},
        {"name,id\n\"Ann,11\n\"Bo\",12\n", "r.csv:2: the quotation mark under 'name' runs on"},
        {"id,name,team\n1,A,0\n2,B,Red\n3,C,0\n", "r.csv:4: is '0' the largest team, or no team?"},
        {"id,name\n#1,Ann\n", "rows that start with # are comments"},
        {"", "it is empty"},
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
    assert_int_equal(sheet_read(path, "", &sheet, &err), 0);
    assert_true(sheet.bom && sheet.crlf && sheet.delimiter == ';');
    assert_int_equal(sheet.count, 3);
    assert_string_equal(sheet_cell(&sheet.rows[1], 0), "1\n2");
    assert_string_equal(sheet_cell(&sheet.rows[1], 1), "0,5");
    assert_int_equal(sheet.rows[2].line, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(reads_the_same_however_saved),
        FILE_TEST(takes_the_right_columns_and_rows),
        FILE_TEST(knows_the_platforms_own_files),
        FILE_TEST(asks_where_two_could_be_meant_and_takes_the_answer),
        FILE_TEST(reads_the_stated_encoding_and_no_other),
        FILE_TEST(names_the_cause),
        FILE_TEST(notes_how_a_sheet_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
