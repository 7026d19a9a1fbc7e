#include "sandbox/watch.h"

#include <ftw.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

/* Each entry counts at least this much, so that empty files cannot use up the disk's inodes. */
enum { ENTRY_BYTES = 4096 };

struct usage {
    size_t memory_bytes, tasks;
};

/* Reads as empty once the process is gone. */
static void read_proc(const char *folder, const char *name, struct buffer *content)
{
    SCOPED_FREE char *path = path_join(folder, name);
    struct error ignored;
    file_read(path, SIZE_MAX, content, &ignored);
}

static void list_threads(pid_t pid, struct list *folders)
{
    SCOPED_FREE char *tasks = xasprintf("/proc/%d/task", pid);
    folder_match(tasks, "*", folders);
}

static size_t resident_bytes(const char *thread)
{
    SCOPED_BUFFER struct buffer statm = {0};
    read_proc(thread, "statm", &statm);
    const char *second = strchr(buffer_text(&statm), ' ');
    return second ? strtoul(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static void add_usage(pid_t pid, size_t most_tasks, struct usage *usage)
{
    SCOPED_LIST struct list threads = {0};
    list_threads(pid, &threads);
    usage->tasks += threads.count;
    /* Threads share their memory, but one that has exited shows none. */
    size_t memory_bytes = 0;
    for (size_t i = 0; i < threads.count && usage->tasks <= most_tasks; i++) {
        if (!memory_bytes)
            memory_bytes = resident_bytes(threads.items[i]);
        SCOPED_BUFFER struct buffer children = {0};
        read_proc(threads.items[i], "children", &children);
        char *rest = (char *)buffer_text(&children);
        for (long child; usage->tasks <= most_tasks && (child = strtol(rest, &rest, 10)) > 0;)
            add_usage((pid_t)child, most_tasks, usage);
    }
    usage->memory_bytes += memory_bytes;
}

/* nftw passes its callback no context. */
static _Thread_local int64_t disk_bytes_left;

static int count_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
    (void)path, (void)where;
    disk_bytes_left -= ENTRY_BYTES + (type == FTW_F ? status->st_blocks * 512 : 0);
    return disk_bytes_left < 0;
}

enum ending watch_limits(pid_t pid, const struct job *job)
{
    struct usage usage = {0};
    size_t most_tasks = job->tasks ? job->tasks : SIZE_MAX;
    if (job->tasks || job->memory_bytes)
        add_usage(pid, most_tasks, &usage);
    if (usage.tasks > most_tasks)
        return ENDING_TASK_LIMIT;
    if (job->memory_bytes && usage.memory_bytes > job->memory_bytes)
        return ENDING_MEMORY_LIMIT;
    disk_bytes_left = (int64_t)job->disk_bytes;
    if (job->disk_bytes && nftw(job->folder, count_entry, 16, FTW_PHYS) > 0)
        return ENDING_DISK_LIMIT;
    return ENDING_NONE;
}

size_t watch_oom_kills(void)
{
    static const char KEY[] = "\noom_kill ";
    SCOPED_BUFFER struct buffer counters = {0};
    read_proc("/proc", "vmstat", &counters);
    const char *found = strstr(buffer_text(&counters), KEY);
    return found ? strtoul(found + strlen(KEY), NULL, 10) : 0;
}

bool watch_is_still(pid_t pid)
{
    SCOPED_LIST struct list threads = {0};
    list_threads(pid, &threads);
    for (size_t i = 0; i < threads.count; i++) {
        SCOPED_BUFFER struct buffer stat = {0};
        read_proc(threads.items[i], "stat", &stat);
        /* The state follows the name, which the thread chooses and which may hold ") T". */
        const char *name_end = strrchr(buffer_text(&stat), ')');
        if (name_end && !strchr("TtZX", name_end[2]))
            return false;
    }
    /* One that was still running may have made another after the list was read. */
    SCOPED_LIST struct list after = {0};
    list_threads(pid, &after);
    for (size_t i = 0; i < after.count; i++)
        if (!list_has(&threads, after.items[i]))
            return false;
    return true;
}
