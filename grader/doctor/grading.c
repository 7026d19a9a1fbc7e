/* doctor_check_grading: SQLite, the sandbox and the hidden cases. */
#include "doctor/doctor.h"

#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "sandbox/jail.h"
#include "store/library.h"

static const struct {
    const char *setting, *value, *remedy;
} OBSTACLES[] = {
    {"user/max_user_namespaces", "0\n", "As root: sysctl user.max_user_namespaces=15000"},
    {"kernel/unprivileged_userns_clone", "0\n",
     "As root: sysctl kernel.unprivileged_userns_clone=1"},
    {"kernel/apparmor_restrict_unprivileged_userns", "1\n",
     "AppArmor limits user namespaces here, as on Ubuntu since 24.04. As root, write\n"
     "    abi <abi/4.0>,\n"
     "    profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }\n"
     "into /etc/apparmor.d/bwrap, and run: apparmor_parser -r /etc/apparmor.d/bwrap"},
};

static const char *sandbox_remedy(void)
{
    for (size_t i = 0; i < COUNT(OBSTACLES); i++) {
        SCOPED_FREE char *path = path_join("/proc/sys", OBSTACLES[i].setting);
        SCOPED_BUFFER struct buffer value = {0};
        struct error absent;
        file_read(path, SIZE_MAX, &value, &absent);
        if (text_equal(buffer_text(&value), OBSTACLES[i].value))
            return OBSTACLES[i].remedy;
    }
    return "The kernel's settings allow user namespaces, so a container or a chroot is likely\n"
           "in the way. Grade outside it, or start it with the right to make namespaces.";
}

static int try_same_compiler(struct checks *checks, const struct jail *jail, struct error *err)
{
    SCOPED_BUFFER struct buffer version = {0};
    if (doctor_try_host_compiler(checks, jail, &version, err))
        return -1;
    if (!text_equal(buffer_text(&version), buffer_text(&checks->host_version)))
        return error_set(err, "the host compiler is of version %s in it, and %s outside",
                         buffer_text(&version), buffer_text(&checks->host_version));
    return 0;
}

static void check_sandbox(struct checks *checks)
{
    const struct toolkit *toolkit = &checks->machine.toolkit;
    SCOPED_FREE char *bwrap = path_search("bwrap");
    SCOPED_JAIL struct jail jail = {0};
    struct error err;
    if (jail_open(&jail, &toolkit->folders, NULL, &err)) {
        doctor_report(checks, "sandbox", HEALTH_BROKEN, err.text, bwrap ? sandbox_remedy() : NULL);
        return;
    }
    list_extend(&jail.environment, &toolkit->host.environment);
    if (checks->compiles && try_same_compiler(checks, &jail, &err))
        doctor_report(checks, "sandbox", HEALTH_BROKEN, err.text,
                      "Of your variables it has only PATH and LD_LIBRARY_PATH. Put a gcc that\n"
                      "needs no other first on PATH: the program itself, and not a wrapper.");
    else if (checks->compiles && checks->slot.gpu && doctor_run_canary(checks, &jail, &err))
        doctor_report(checks, "sandbox", HEALTH_BROKEN, err.text,
                      "The GPU works only outside it. The driver's libraries must lie under /usr\n"
                      "or on LD_LIBRARY_PATH. For MIG, /proc/driver/nvidia/capabilities must list\n"
                      "the instance. An MPS server cannot be reached from it.");
    else
        doctor_report(checks, "sandbox", HEALTH_OK, bwrap, NULL);
}

static void check_sqlite(struct checks *checks)
{
    struct error err;
    if (sqlite_check_library(&err))
        doctor_report(checks, "SQLite", HEALTH_BROKEN, err.text, NULL);
    else
        doctor_report(checks, "SQLite", HEALTH_OK, sqlite_loaded_version(), NULL);
}

static void check_hidden_cases(struct checks *checks)
{
    SCOPED_FREE char *cases = path_join(checks->course->share, "cases");
    SCOPED_LIST struct list assignments = {0};
    folder_match(cases, "*", &assignments);
    for (size_t i = 0; i < assignments.count; i++) {
        SCOPED_FREE char *path = path_join(assignments.items[i], "hidden.ini");
        if (file_exists(path) && access(path, R_OK)) {
            doctor_report(checks, "hidden cases", HEALTH_LACKING,
                          "you may not read those that come with cugrade, so you cannot grade them",
                          "Have it installed with STAFF_GROUP= set to a group of yours.");
            return;
        }
    }
}

void doctor_check_grading(struct checks *checks)
{
    check_sqlite(checks);
    check_sandbox(checks);
    check_hidden_cases(checks);
}
