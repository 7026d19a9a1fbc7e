/* What file names say, and what they must not be taken to say. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "intake/names.h"

static void expect(const char *name, const char *wanted)
{
    SCOPED_LABEL struct label label = {0};
    bool read = label_read_platform(name, &label) || label_read_plain(name, &label);
    SCOPED_FREE char *got =
        read ? xasprintf("%s|%s|%s|%s%s%s", label.platform, label.sender, label.name, label.time,
                         label.late ? "late" : "", label.aside ? "aside" : "")
             : xstrdup("nobody's");
    assert_string_equal(got, wanted);
}

static void plain_names(void **state)
{
    (void)state;
    expect("16337001-Li Lei.tar.gz", "|16337001|Li Lei|");
    expect("16337001_Anne-Marie (2).ZIP", "|16337001|Anne-Marie|");
    expect("16337001李雷.tar-1.gz", "|16337001|李雷|");
    expect("１６３３７００１－李雷.zip", "|16337001|李雷|");
    expect("16337001.cu", "|16337001||");
    expect("jdoe - J. Doe", "|jdoe|J. Doe|");
    expect("16337001_2026_03_hw.tgz", "|16337001|2026_03_hw|");
    expect("hw3.tar-1.gz", "nobody's");
    expect("Li Lei-16337001.zip", "nobody's");
    expect("李雷-作业.zip", "nobody's");
}

static void platforms_names(void **state)
{
    (void)state;
    expect("doejane_LATE_3143_207797_hw_1_2_3.tar.gz", "canvas|3143|doejane|late");
    expect("16337002_LATE_3004_903_hw.tar.gz", "canvas|3004|16337002|late");
    expect("LATE_anon_7bR2m_903_hw.tar.gz", "canvas|anon_7bR2m||late");
    expect("LATE_3004_903_1_hw.tar.gz", "canvas|3004||late");
    expect("van_doe_3143_link.html", "canvas|3143|van_doe|aside");
    expect("Jane Doe_657792_assignsubmission_file_", "moodle|657792|Jane Doe|");
    expect("Jane Doe_657792_assignsubmission_onlinetext", "moodle|657792|Jane Doe|aside");
    expect("hw_3_1633_attempt_2026-03-01-23-58-10_a.cu",
           "blackboard|hw_3_1633||2026-03-01 23:58:10");
}

static void the_students_part_cannot_pose_as_the_platforms(void **state)
{
    (void)state;
    expect("eve_7_8_HW_bo_attempt_2020-01-01-00-00-00_a.cu", "canvas|7|eve|");
    expect("Eve_7_assignsubmission_file_bo_1_2_a.cu", "moodle|7|Eve|");
    expect("HW_eve_attempt_2026-03-01-23-58-10_bo_attempt_2020-01-01-00-00-00_bo_1_2_a.cu",
           "blackboard|HW_eve||2026-03-01 23:58:10");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_names),
        cmocka_unit_test(platforms_names),
        cmocka_unit_test(the_students_part_cannot_pose_as_the_platforms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
