/* docs/tables.md lists these headings, and says where the platforms' come from. */
#include "base/headings.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static const struct {
    const char *name, *headings;
    bool needs_asking, may_have_remark;
} ROLES[] = {
    [ROLE_ID] =
        {"id",
         "sis user id|id|student id|id number|student number|sid|student no|student id number|"
         "matriculation number|matriculation no|matric number|matric no|matrikelnummer|"
         "registration number|roll number|roll no|学号|學號|学生学号|学生编号|学籍号",
         true, true},
    [ROLE_NUMBER] = {"number", "", false, false},
    [ROLE_LOGIN] = {"login", "sis login id|username|login|netid|用户名|帳號", false, false},
    [ROLE_EMAIL] = {"email",
                    "email|email address|student email|mail|邮箱|电子邮箱|电子邮件|电子邮件地址|"
                    "email地址|電子郵件|電子郵件信箱|電子信箱",
                    false, true},
    [ROLE_GITHUB] = {"github",
                     "github username|github|github user|github login|github account|"
                     "github handle",
                     false, false},
    [ROLE_NAME] = {"name", "name|full name|student name|student|姓名|全名|学生姓名|學生姓名", false,
                   true},
    [ROLE_FIRST_NAME] = {"first_name", "first name|given name|名", false, false},
    [ROLE_LAST_NAME] = {"last_name", "last name|surname|family name|姓|姓氏", false, false},
    /* Elsewhere than in a platform's own file, a "group" is as likely to be a tutorial group. */
    [ROLE_TEAM] = {"team", "team|team name|team id|队名|队伍|团队", false, false},
    [ROLE_URL] =
        {"url", "url|repository|repo|repository url|repo url|student repository url|仓库|仓库地址",
         true, false},
    [ROLE_BRANCH] = {"branch", "branch|分支", false, false},
    [ROLE_TIME] = {"time",
                   "time|timestamp|submitted|submitted at|submitted on|submission time|"
                   "submission date|submission timestamp|date submitted|time submitted|handed in|"
                   "last modified (submission)|提交时间|提交日期|繳交時間",
                   true, false},
    [ROLE_POINTS] = {"points", "points|mark|marks|score|grade|分数|得分|成绩|分數|成績", true,
                     true},
    [ROLE_MAXIMUM] = {"maximum", "", false, false},
    [ROLE_COMMENT] = {"comment", "comment|comments|feedback|评语|反馈|評語|回饋", true, true},
    [ROLE_LABEL] = {"label", "label", false, false},
};

const struct form FORMS[] = {
    {"Canvas's gradebook",
     "canvas",
     ROLE(NUMBER) | ROLE(NAME),
     "section|sis user id|sis login id",
     {[ROLE_ID] = "sis user id", [ROLE_NUMBER] = "id", [ROLE_NAME] = "student"}},
    {"Canvas's gradebook",
     "canvas",
     ROLE(NUMBER) | ROLE(LAST_NAME),
     "sis user id|sis login id",
     {[ROLE_ID] = "sis user id", [ROLE_NUMBER] = "id"}},
    {"Canvas's list of groups",
     "canvas",
     ROLE(NUMBER) | ROLE(TEAM),
     NULL,
     {[ROLE_ID] = "user id",
      [ROLE_NUMBER] = "canvas user id",
      [ROLE_LOGIN] = "login id",
      [ROLE_TEAM] = "group name"}},
    {"GitHub Classroom's list",
     "",
     ROLE(ID) | ROLE(GITHUB),
     NULL,
     /* Its time is a commit's date, which is the student's to choose. */
     {[ROLE_ID] = "identifier|roster identifier",
      [ROLE_TEAM] = "team|group name",
      [ROLE_TIME] = "time",
      [ROLE_POINTS] = "points|points awarded"}},
    {"Moodle's worksheet",
     "moodle",
     ROLE(NUMBER) | ROLE(POINTS),
     NULL,
     {[ROLE_NUMBER] = "identifier|标识符|识别码|識別碼",
      [ROLE_TEAM] = "team|group|小组|群组|群組",
      [ROLE_TIME] = ("time|last modified (submission)|上次修改(作业)|最后修改(学生)|"
                     "最後修改的(作業)|最後修改(學生)"),
      [ROLE_POINTS] = "grade|成绩|成績|分數",
      [ROLE_MAXIMUM] = "maximum grade|最高分|最高成绩|最高成績",
      [ROLE_COMMENT] = "feedback comments|评语反馈|反馈评语|評語回饋|回饋評語"}},
    {NULL, "", 0, NULL, {NULL}},
};

const char *role_name(enum role role)
{
    return ROLES[role].name;
}

const char *role_headings(const struct form *form, enum role role)
{
    return form->headings[role] ? form->headings[role] : ROLES[role].headings;
}

bool role_needs_asking(const struct form *form, enum role role)
{
    return !form->headings[role] && ROLES[role].needs_asking;
}

/* Stops at the end of a heading in a list, too. */
static const char *next_letter(const char *text, bool in_list)
{
    while (*text && isascii(*text) && !isalnum((unsigned char)*text) && !(in_list && *text == '|'))
        text++;
    return text;
}

static bool is_first_of(const char *cell, const char *headings)
{
    for (;; cell++, headings++) {
        cell = next_letter(cell, false);
        headings = next_letter(headings, true);
        if (!*cell || !*headings || *headings == '|')
            return !*cell && (!*headings || *headings == '|');
        if (tolower((unsigned char)*cell) != tolower((unsigned char)*headings))
            return false;
    }
}

int heading_rank(const char *cell, const char *headings)
{
    SCOPED_FREE char *folded = text_fold(cell);
    for (int rank = 0; *headings && *next_letter(folded, false); rank++) {
        if (is_first_of(folded, headings))
            return rank;
        headings += strcspn(headings, "|");
        headings += *headings == '|';
    }
    return -1;
}

int heading_rank_for(const char *cell, const struct form *form, enum role role)
{
    SCOPED_FREE char *bare = text_fold(cell);
    /* "Score (%)" is no column of points. */
    if (role == ROLE_POINTS && strchr(bare, '%'))
        return -1;
    if (!form->title && ROLES[role].may_have_remark && text_ends(bare, ")"))
        bare[strcspn(bare, "(")] = '\0';
    return heading_rank(bare, role_headings(form, role));
}

int heading_find(const struct sheet_row *header, const char *headings)
{
    for (size_t column = 0; column < header->cells.count; column++)
        if (heading_rank(header->cells.items[column], headings) >= 0)
            return (int)column;
    return -1;
}
