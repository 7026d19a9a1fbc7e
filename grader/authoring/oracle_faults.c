#include "authoring/oracle_faults.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "declared/calls.h"

static char last_words[1024];

/* Several of the oracle's threads may crash at once, and one of them speaks. */
static void report_crash(int number)
{
    static atomic_flag is_reported = ATOMIC_FLAG_INIT;
    (void)number;
    while (atomic_flag_test_and_set(&is_reported))
        pause();
    _exit(write(STDERR_FILENO, last_words, strlen(last_words)) < 0 ? 2 : 1);
}

void oracle_faults_watch(const struct testcase *test)
{
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    fflush(stdout);
    if (test)
        snprintf(last_words, sizeof last_words,
                 "cugrade: the code in '%s' crashed on %s/%s (%s): look for an index out of "
                 "bounds, or a division by 0\n",
                 test->exercise->folder.layers.items[0], test->exercise->name, test->name,
                 test->shape_text);
    for (size_t i = 0; i < COUNT(CRASHES); i++)
        signal(CRASHES[i], test ? report_crash : SIG_DFL);
}

int oracle_faults_find_race(const struct fixture *fixture, struct error *err)
{
    const struct testcase *test = fixture->test;
    /* A large case would take long on one core, and show no more. */
    if (test->exercise->problem->solve != calls_solve || test->gpu_only ||
        calls_items_are_independent(fixture->shape, &fixture->current))
        return 0;
    return error_set(err,
                     "in %s/%s, one item of ORACLE_FOR reads or changes what another writes. Items "
                     "run on all cores at once, so the answer would depend on luck: write ORACLE, "
                     "with a loop in it",
                     test->exercise->name, test->name);
}
