/* Times on the clocks of a zone, above all when those clocks change. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/memory.h"
#include "base/moment.h"

static const char NEW_YORK[] = "America/New_York";
enum { HOUR_S = 3600 };

static struct error err;

static int64_t at(const char *text, const char *zone)
{
    int64_t moment = 0;
    if (moment_parse(text, zone, &moment, &err))
        fail_msg("%s", err.text);
    return moment;
}

static void every_spelling_gives_the_same_moment(void **state)
{
    (void)state;
    const char *spellings[] = {"2026-03-01 18:58",
                               "2026-03-01T18:58:00",
                               "2026-3-1 18:58",
                               "2026-03-01T23:58:00Z",
                               "2026-03-01T23:58:00.250Z",
                               "2026-03-02 07:58 +08:00",
                               "2026-03-01 15:58:00 -0800",
                               "2026/3/1 18:58:00",
                               "2026.03.01 6:58pm",
                               "2026-03-01 23:58 UTC",
                               "2026/03/02 7:58:00 AM GMT+8",
                               "Sunday, 1 March 2026, 6:58\u202FPM",
                               "Sunday, March 1, 2026, 6:58 PM",
                               "Mar 1, 2026 at 6:58 p.m.",
                               "01-Mar-2026 18:58",
                               "2026年03月1日 星期日 18:58",
                               "2026年 03月 1日(週日.) 18:58",
                               "2026/3/1 下午 06：58",
                               "２０２６－０３－０１　１８：５８"};
    for (size_t i = 0; i < COUNT(spellings); i++)
        assert_int_equal(at(spellings[i], NEW_YORK), 1772409480);
}

static void what_could_be_misread_is_refused(void **state)
{
    (void)state;
    const char *mistakes[] = {"",
                              "03/01/2026 12:00",
                              "26-03-01 12:00",
                              "2026-03-01",
                              "2026-02-30 12:00",
                              "2026-03-01 25:00",
                              "2026-03-01 20:00 AM",
                              "13/03/26 12:00",
                              "2026-03-011:30",
                              "2026-03-01 12:00 CST",
                              "2026-03-01 11:30.5",
                              "2026-03-08 02:30"};
    int64_t moment;
    for (size_t i = 0; i < COUNT(mistakes); i++)
        assert_int_equal(moment_parse(mistakes[i], NEW_YORK, &moment, &err), -1);
    assert_non_null(strstr(err.text, "the clocks skip it"));
    const char *zones[] = {"", "America", "New York", "UTC+8", "../zoneinfo/UTC", "leapseconds"};
    for (size_t i = 0; i < COUNT(zones); i++)
        assert_int_equal(moment_check_zone(zones[i], &err), -1);
}

static void a_day_and_a_month_are_never_told_apart_by_guessing(void **state)
{
    (void)state;
    int64_t moment;
    assert_int_equal(moment_parse("1/3/2026 12:00", "UTC", &moment, &err), -1);
    assert_non_null(strstr(err.text, "1 March 2026 or 3 January 2026"));
    assert_int_equal(at("13.03.2026 12:05 AM", "UTC"), at("2026-03-13 00:05", "UTC"));
    assert_int_equal(at("3/13/2026 12:05 PM", "UTC"), at("2026-03-13 12:05", "UTC"));
    assert_int_equal(moment_parse_in_order("1/3/2026 9:00", "UTC", DATE_DAY_FIRST, &moment, &err),
                     0);
    assert_int_equal(moment, at("2026-03-01 09:00", "UTC"));
    assert_int_equal(moment_parse_in_order("1/3/26 9:00", "UTC", DATE_MONTH_FIRST, &moment, &err),
                     0);
    assert_int_equal(moment, at("2026-01-03 09:00", "UTC"));
    assert_int_equal(
        moment_parse_in_order("13/3/2026 9:00", "UTC", DATE_MONTH_FIRST, &moment, &err), -1);
    assert_non_null(strstr(err.text, "with the month first"));
}

static void doubt_goes_in_the_students_favour(void **state)
{
    (void)state;
    int64_t due;
    assert_int_equal(moment_parse_due("2026-11-01 01:30", NEW_YORK, &due, &err), 0);
    assert_int_equal(due - at("2026-11-01 01:30", NEW_YORK), HOUR_S);
    assert_int_equal(moment_parse_due("2026-11-01", NEW_YORK, &due, &err), 0);
    assert_int_equal(due, at("2026-11-01 23:59:59", NEW_YORK));
}

static void a_late_day_ends_at_the_deadlines_time_of_day(void **state)
{
    (void)state;
    int64_t due = at("2026-10-31 20:00", NEW_YORK);
    assert_int_equal(moment_days_after(due, due, NEW_YORK), 0);
    assert_int_equal(moment_days_after(due + 1, due, NEW_YORK), 1);
    assert_int_equal(moment_days_after(at("2026-11-01 19:30", NEW_YORK), due, NEW_YORK), 1);
    assert_int_equal(moment_days_after(due + 25 * HOUR_S, due, NEW_YORK), 1);
    assert_int_equal(moment_days_after(due + 25 * HOUR_S + 1, due, NEW_YORK), 2);

    due = at("2026-03-07 20:00", NEW_YORK);
    assert_int_equal(moment_add_days(due, 1, NEW_YORK) - due, 23 * HOUR_S);
    assert_int_equal(moment_days_after(at("2027-03-07 20:00", NEW_YORK), due, NEW_YORK), 365);
}

static void the_machines_own_zone_is_left_alone(void **state)
{
    (void)state;
    setenv("TZ", "Asia/Tokyo", 1);
    SCOPED_FREE char *text = moment_text(1772409480, NEW_YORK);
    assert_string_equal(text, "2026-03-01 18:58:00 EST");
    assert_string_equal(getenv("TZ"), "Asia/Tokyo");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_moment),
        cmocka_unit_test(what_could_be_misread_is_refused),
        cmocka_unit_test(a_day_and_a_month_are_never_told_apart_by_guessing),
        cmocka_unit_test(doubt_goes_in_the_students_favour),
        cmocka_unit_test(a_late_day_ends_at_the_deadlines_time_of_day),
        cmocka_unit_test(the_machines_own_zone_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
