#include "doctor/doctor.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/statvfs.h>

#include "base/files.h"
#include "sandbox/ulimit.h"

enum { ENOUGH_MIB = 1024 };

static void print_indented(const char *first, const char *text)
{
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        printf("%-28s%s\n", i ? "" : first, lines.items[i]);
}

void doctor_report(struct checks *checks, const char *subject, enum health health,
                   const char *finding, const char *remedy)
{
    static const char *const WORDS[] = {"ok", "no", "BROKEN"};
    SCOPED_FREE char *head = xasprintf("%-8s%s", WORDS[health], subject);
    print_indented(head, finding);
    if (remedy)
        print_indented("          to mend it:", remedy);
    checks->faults += health == HEALTH_BROKEN;
}

static void check_programs(struct checks *checks)
{
    static const char *const NEEDED[] = {"gcc", "ld", "nm", "objcopy", "make", "tar", "gzip"};
    SCOPED_LIST struct list found = {0}, missing = {0};
    for (size_t i = 0; i < COUNT(NEEDED); i++) {
        SCOPED_FREE char *path = path_search(NEEDED[i]);
        list_add(path ? &found : &missing, NEEDED[i]);
    }
    SCOPED_FREE char *names = list_join(missing.count ? &missing : &found, ", ");
    SCOPED_FREE char *finding = xasprintf("%s%s", missing.count ? "not on PATH: " : "", names);
    doctor_report(checks, "programs", missing.count ? HEALTH_BROKEN : HEALTH_OK, finding,
                  missing.count ? "Install them; ld, nm and objcopy are part of binutils." : NULL);
}

/* Programs are run, or loaded, from both of the folders that this checks. */
static void check_folder(struct checks *checks, const char *subject, const char *path,
                         const char *remedy)
{
    struct statvfs disk = {0};
    statvfs(path, &disk);
    size_t free_mib = disk.f_bavail * disk.f_frsize >> 20;
    const char *trouble = disk.f_flag & ST_NOEXEC ? ", but is mounted noexec"
                          : free_mib < ENOUGH_MIB ? ", and should have 1 GiB"
                                                  : "";
    SCOPED_FREE char *finding =
        xasprintf("%s has %.1f GiB free%s", path, (double)free_mib / 1024, trouble);
    doctor_report(checks, subject, *trouble ? HEALTH_BROKEN : HEALTH_OK, finding,
                  *trouble ? remedy : NULL);
}

static bool check_disk(struct checks *checks)
{
    static const char REMEDY[] = "Set TMPDIR to another folder of yours.";
    check_folder(checks, "cache", checks->course->cache, "Work in a folder on another disk.");
    struct error err;
    if (scratch_make(&checks->scratch, &err)) {
        doctor_report(checks, "temporary files", HEALTH_BROKEN, err.text, REMEDY);
        return false;
    }
    SCOPED_FREE char *parent = scratch_parent();
    check_folder(checks, "temporary files", parent, REMEDY);
    return true;
}

/* Whether one is too low depends on the assignment, so any is named. */
static void check_ulimit(struct checks *checks)
{
    struct job endless = {.wall_ms = 1e12, .memory_bytes = SIZE_MAX, .disk_bytes = SIZE_MAX};
    struct error err;
    if (ulimit_check(&endless, &err))
        doctor_report(checks, "ulimit", HEALTH_LACKING, err.text,
                      "Work on a compute node. Grading refuses less than the assignment's\n"
                      "[limits], and CUDA and the emulator reserve far more virtual memory.");
}

bool doctor_examine(const struct course *course)
{
    struct checks checks = {.course = course};
    check_programs(&checks);
    check_ulimit(&checks);
    if (check_disk(&checks)) {
        doctor_check_cuda(&checks);
        doctor_check_grading(&checks);
    }
    if (checks.faults)
        puts("\nMend what is BROKEN, and ask again.");
    else if (checks.slot.gpu)
        puts("\nThis machine can run and time every case.");
    else
        puts("\nThis machine can run the small cases in the emulator. The large ones, and all "
             "timing, need a GPU.");
    buffer_free(&checks.host_version);
    slot_close(&checks.slot);
    machine_close(&checks.machine);
    scratch_remove(&checks.scratch);
    return !checks.faults;
}
