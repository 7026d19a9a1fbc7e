/* model-test SEED SEQUENCES [PROCESSES]: plays the sequences whose seeds count up from SEED against
 * the gradebook and the model, and stops at the first that fails. play.h is the place to start. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"
#include "tests/model/play.h"

/* Shared by the processes. */
struct progress {
    _Atomic long next, passed;
    _Atomic bool has_failed;
};

static void work(const char *root, int number, long seed, long count, struct progress *progress)
{
    /* A report that is written in one piece cannot be mixed up with another process's. */
    static char report[1 << 16];
    setvbuf(stderr, report, _IOFBF, sizeof report);
    SCOPED_FREE char *folder = xasprintf("%s/%d", root, number);
    struct product product = {0};
    product_set_up(&product, folder);
    if (setenv("TMPDIR", folder, 1) || !freopen("/dev/null", "w", stdout))
        product_die("cannot set the process up");
    for (long i; !progress->has_failed && (i = progress->next++) < count; progress->passed++)
        play_sequence(&product, seed + i);
    product_tear_down(&product);
}

static long read_number(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    return *end ? 0 : number;
}

static void wait_for_all(struct progress *progress)
{
    for (int status; wait(&status) > 0;)
        if (status)
            progress->has_failed = true;
}

int main(int argc, char **argv)
{
    long seed = argc > 2 ? read_number(argv[1]) : 0, count = argc > 2 ? read_number(argv[2]) : 0;
    long processes = argc > 3 ? read_number(argv[3]) : sysconf(_SC_NPROCESSORS_ONLN);
    if (seed < 1 || count < 1 || processes < 1)
        product_die("usage: model-test SEED SEQUENCES [PROCESSES], each at least 1");
    struct progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    /* Each step waits for the disk, unless there is none. */
    if (access("/dev/shm", W_OK) == 0)
        setenv("TMPDIR", "/dev/shm", 1);
    struct error err;
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (progress == MAP_FAILED || scratch_make(&scratch, &err))
        product_die(progress == MAP_FAILED ? "cannot map memory" : err.text);
    for (int i = 0; i < processes && i < count; i++) {
        pid_t child = fork();
        if (child == 0) {
            work(scratch.path, i, seed, count, progress);
            exit(0);
        }
        if (child < 0)
            progress->has_failed = true;
    }
    wait_for_all(progress);
    printf("%ld of %ld sequences passed.\n", (long)progress->passed, count);
    return progress->has_failed || progress->passed < count;
}
