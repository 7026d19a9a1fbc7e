#include "sandbox/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "base/files.h"

/* The driver and the compilers make many calls, and different ones in each release, so this lists
 * what is forbidden: ways out of the namespaces, and the kernel's most exposed corners. */
static const char FORBIDDEN[] =
    "ptrace process_vm_readv process_vm_writev pidfd_getfd mount umount2 pivot_root chroot "
    "move_mount open_tree fsopen fsmount unshare setns bpf perf_event_open userfaultfd keyctl "
    "add_key request_key io_uring_setup io_setup open_by_handle_at kexec_load init_module "
    "finit_module syslog acct swapon shmget msgget mq_open sched_setaffinity";

/* A stopped runner must stay stopped. These would work on behind it, or send it SIGCONT. */
static const char FORBIDDEN_TO_RUNNERS[] = "fork vfork timer_create";

static int forbid(scmp_filter_ctx filter, const char *names)
{
    SCOPED_LIST struct list calls = {0};
    list_split(&calls, names, " ");
    int failed = 0;
    for (size_t i = 0; i < calls.count; i++)
        failed |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM),
                                   seccomp_syscall_resolve_name(calls.items[i]), 0);
    return failed;
}

static int forbid_if(scmp_filter_ctx filter, int call, unsigned argument, uint32_t mask,
                     uint32_t value)
{
    return seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), call, 1,
                            SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value));
}

static int add_rules(scmp_filter_ctx filter, bool threads_only)
{
    /* clone3 hides its flags in memory. Told that there is none, libc uses clone. */
    int failed = forbid(filter, FORBIDDEN) ||
                 seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) ||
                 forbid_if(filter, SCMP_SYS(clone), 0, CLONE_NEWUSER, CLONE_NEWUSER) ||
                 forbid_if(filter, SCMP_SYS(prctl), 0, UINT32_MAX, PR_SET_PDEATHSIG);
    if (failed || !threads_only)
        return failed;
    return forbid(filter, FORBIDDEN_TO_RUNNERS) ||
           forbid_if(filter, SCMP_SYS(clone), 0, CLONE_THREAD, 0) ||
           forbid_if(filter, SCMP_SYS(fcntl), 1, UINT32_MAX, F_SETSIG);
}

int filter_compile(bool threads_only, struct buffer *program, struct error *err)
{
    SCOPED_CLOSE int fd = memfd_create("filter", MFD_CLOEXEC);
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    bool failed = !filter || add_rules(filter, threads_only) || seccomp_export_bpf(filter, fd);
    seccomp_release(filter);
    if (failed)
        return error_set(err, "cannot build the sandbox's seccomp filter");
    SCOPED_FREE char *path = xasprintf("/proc/self/fd/%d", fd);
    return file_read(path, SIZE_MAX, program, err);
}
