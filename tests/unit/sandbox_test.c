#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"
#include "sandbox/jail.h"
#include "sandbox/ulimit.h"

static struct jail jail;
static struct scratch folder;
static struct error err;

static int open_jail(void **state)
{
    (void)state;
    SCOPED_LIST struct list secret = {0};
    list_add(&secret, "/usr/include");
    return jail_open(&jail, NULL, &secret, &err) || scratch_make(&folder, &err);
}

static int close_jail(void **state)
{
    (void)state;
    jail_close(&jail);
    scratch_remove(&folder);
    return 0;
}

static void expect(struct job job, const char *script, enum ending ending, const char *output)
{
    job.argv = (char *[]){"sh", "-c", (char *)script, NULL};
    job.jail = &jail;
    job.folder = folder.path;
    job.wall_ms = job.wall_ms ? job.wall_ms : 20000;
    SCOPED_OUTCOME struct outcome outcome = {0};
    assert_int_equal(sandbox_run(&job, &outcome, &err), 0);
    assert_int_equal(outcome.ending, ending);
    if (output)
        assert_string_equal(buffer_text(&outcome.output), output);
}

static void a_job_writes_in_its_own_folder_and_nowhere_else(void **state)
{
    (void)state;
    expect((struct job){0},
           "for d in . .. / /usr /usr/include /tmp /dev /dev/shm /etc /proc; do "
           "touch $d/made 2>/dev/null && echo $d; done",
           ENDING_EXITED, ".\n");
    SCOPED_FREE char *made = path_join(folder.path, "made");
    assert_true(file_exists(made));
}

static void a_secret_folder_under_usr_is_empty(void **state)
{
    (void)state;
    assert_true(file_exists("/usr/include/stdio.h"));
    expect((struct job){0}, "ls /usr/include", ENDING_EXITED, "");
}

static void each_limit_ends_the_job_by_name(void **state)
{
    (void)state;
    expect((struct job){.wall_ms = 100}, "sleep 20", ENDING_TIME_LIMIT, NULL);
    expect((struct job){.output_bytes = 1 << 20}, "yes", ENDING_OUTPUT_LIMIT, NULL);
    expect((struct job){.tasks = 16}, "for i in $(seq 40); do sleep 20 & done; wait",
           ENDING_TASK_LIMIT, NULL);
    expect((struct job){.memory_bytes = 32 << 20}, "{ head -c 64M /dev/zero; sleep 20; } | tail",
           ENDING_MEMORY_LIMIT, NULL);
    expect((struct job){.disk_bytes = 4 << 20},
           "for i in 1 2 3; do head -c 2M /dev/urandom >$i; done; sleep 20", ENDING_DISK_LIMIT,
           NULL);
}

static void a_child_does_not_outlive_its_parent(void **state)
{
    (void)state;
    expect((struct job){0}, "setsid sh -c 'sleep 0.2; touch late' & exit", ENDING_EXITED, "");
    usleep(500000);
    SCOPED_FREE char *late = path_join(folder.path, "late");
    assert_false(file_exists(late));
}

static void a_program_that_cannot_start_is_an_error_and_not_an_outcome(void **state)
{
    (void)state;
    for (int jailed = 0; jailed < 2; jailed++) {
        struct job job = {(char *[]){"/no/such", NULL}, jailed ? &jail : NULL, folder.path,
                          .wall_ms = 20000};
        SCOPED_OUTCOME struct outcome outcome = {0};
        assert_int_equal(sandbox_run(&job, &outcome, &err), -1);
        assert_non_null(strstr(err.text, "No such file"));
    }
}

static void folders_are_removed_however_deep_a_job_has_nested_them(void **state)
{
    (void)state;
    expect((struct job){0}, "mkdir -p $(yes deep | head -n 500 | tr '\\n' /)", ENDING_EXITED, "");
    SCOPED_FREE char *deep = path_join(folder.path, "deep");
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, usual.rlim_max});
    folder_remove(deep);
    setrlimit(RLIMIT_NOFILE, &usual);
    assert_false(file_exists(deep));
}

/* For checks that change their process for good. */
static void expect_in_child(bool (*holds)(void))
{
    pid_t pid = fork();
    if (pid == 0)
        _exit(!holds());
    int status = -1;
    waitpid(pid, &status, 0);
    assert_int_equal(status, 0);
}

static int run_script(const char *script, struct outcome *outcome)
{
    struct job job = {(char *[]){"sh", "-c", (char *)script, NULL}, .folder = folder.path};
    outcome_free(outcome);
    return sandbox_run(&job, outcome, &err);
}

static bool lifts_soft_limits_and_names_hard_ones(void)
{
    struct outcome outcome = {0};
    setrlimit(RLIMIT_CPU, &(struct rlimit){100, 200});
    setrlimit(RLIMIT_STACK, &(struct rlimit){2 << 20, 16 << 20});
    return run_script("ulimit -t; ulimit -s", &outcome) == 0 &&
           strcmp(buffer_text(&outcome.output), "200\n8192\n") == 0 &&
           ulimit_check(&(struct job){.wall_ms = 200000}, &err) == 0 &&
           ulimit_check(&(struct job){.wall_ms = 201000}, &err) == -1 &&
           strcmp(err.text, "this shell limits CPU time to 200 s (ulimit -H -t)") == 0;
}

static void the_shells_soft_limits_are_lifted_and_its_hard_ones_named(void **state)
{
    (void)state;
    expect_in_child(lifts_soft_limits_and_names_hard_ones);
}

/* The kernel's counter is a file of the test's, which the jobs raise. */
static bool blames_the_machine_for_its_kills(void)
{
    struct outcome outcome = {0};
    char *counters = path_join(folder.path, "vmstat");
    return run_script("printf 'pgfault 9\\noom_kill 1\\n' >vmstat", &outcome) == 0 &&
           unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           mount(counters, "/proc/vmstat", "", MS_BIND, NULL) == 0 &&
           run_script("kill -9 $$", &outcome) == 0 && outcome.ending == ENDING_SIGNALLED &&
           run_script("printf 'pgfault 9\\noom_kill 2\\n' >vmstat", &outcome) == 0 &&
           run_script("printf 'pgfault 9\\noom_kill 3\\n' >vmstat; exit 1", &outcome) == -1 &&
           strstr(err.text, "the machine was out of memory");
}

static void a_failure_while_the_machine_is_out_of_memory_is_an_error(void **state)
{
    (void)state;
    expect_in_child(blames_the_machine_for_its_kills);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_writes_in_its_own_folder_and_nowhere_else),
        cmocka_unit_test(a_secret_folder_under_usr_is_empty),
        cmocka_unit_test(each_limit_ends_the_job_by_name),
        cmocka_unit_test(a_child_does_not_outlive_its_parent),
        cmocka_unit_test(a_program_that_cannot_start_is_an_error_and_not_an_outcome),
        cmocka_unit_test(folders_are_removed_however_deep_a_job_has_nested_them),
        cmocka_unit_test(the_shells_soft_limits_are_lifted_and_its_hard_ones_named),
        cmocka_unit_test(a_failure_while_the_machine_is_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, open_jail, close_jail);
}
