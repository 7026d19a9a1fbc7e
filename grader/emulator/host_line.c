/* From the host's stack to a line of the student's source. */
#include "emulator/line_table.h"
#include "emulator/place.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>

/* The linker's names for the ends of the program's code. */
extern const char __executable_start[], __etext[];

struct walk {
    struct host_trace trace;
    size_t count;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    struct walk *walk = data;
    int is_interrupted = 0;
    uintptr_t position = _Unwind_GetIPInfo(context, &is_interrupted);
    uintptr_t start = (uintptr_t)__executable_start;
    /* A return address may already belong to the next line. */
    position -= !is_interrupted;
    if (position >= start && position < (uintptr_t)__etext)
        walk->trace.frames[walk->count++] =
            (struct host_frame){_Unwind_GetRegionStart(context) - start, position - start};
    return walk->count < COUNT_OF(walk->trace.frames) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct host_trace host_trace_now(void)
{
    struct walk walk = {0};
    _Unwind_Backtrace(visit_frame, &walk);
    return walk.trace;
}

static struct text section_named(const char *image, const char *name)
{
    const ElfW(Ehdr) *header = (const void *)image;
    const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum; i++)
        if (!(sections[i].sh_flags & SHF_COMPRESSED) &&
            strcmp(image + sections[header->e_shstrndx].sh_offset + sections[i].sh_name, name) == 0)
            return (struct text){image + sections[i].sh_offset, sections[i].sh_size};
    return text_of("");
}

/* The loader leaves debugging sections in the file. They stay mapped, for the names in places. */
static const struct line_table *own_lines(void)
{
    static struct line_table table;
    static bool is_read;
    if (is_read)
        return &table;
    is_read = true;
    int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return &table;
    struct stat about;
    const char *image =
        fstat(fd, &about) ? MAP_FAILED : mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (image != MAP_FAILED)
        table = (struct line_table){section_named(image, ".debug_line"),
                                    section_named(image, ".debug_line_str")};
    return &table;
}

static bool holds(struct text text, const char *part)
{
    return memmem(text.start, text.length, part, strlen(part));
}

/* Not the toolkit's, the C++ library's, ours, or what nvcc generates. */
static bool is_students(struct text folder, struct text name)
{
    static const char *const FOREIGN[] = {"/include",       "grader/emulator", "grader/harness",
                                          ".cudafe1.stub.", "tmpxft_",         "<"};
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
        if (holds(folder, FOREIGN[i]) || holds(name, FOREIGN[i]))
            return false;
    return true;
}

static struct place look_up(const struct host_trace *trace)
{
    const ElfW(Ehdr) *header = (const void *)__executable_start;
    uint64_t linked_at = header->e_type == ET_DYN ? 0 : (uintptr_t)__executable_start;
    struct place place = {0};
    for (size_t i = 0; i < COUNT_OF(trace->frames) && trace->frames[i].position; i++) {
        struct host_frame frame = trace->frames[i];
        struct line line = line_table_find(own_lines(), linked_at + frame.function,
                                           linked_at + frame.position, is_students);
        if (line.number)
            return (struct place){line.file, line.number};
        place.line = place.line * 31 + frame.position;
    }
    return place;
}

/* A loop may make the same few bad calls again and again. */
struct place host_trace_place(const struct host_trace *trace)
{
    static struct known {
        struct host_trace trace;
        struct place place;
    } known[8];
    static size_t lookups;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (memcmp(&known[i].trace, trace, sizeof *trace) == 0)
            return known[i].place;
    return (known[lookups++ % COUNT_OF(known)] = (struct known){*trace, look_up(trace)}).place;
}

struct place host_place_of_call(void *return_address)
{
    const char *function = _Unwind_FindEnclosingFunction(return_address);
    return host_trace_place(&(struct host_trace){
        {{function - __executable_start, (char *)return_address - 1 - __executable_start}}});
}

struct place host_place_now(void)
{
    struct host_trace trace = host_trace_now();
    return host_trace_place(&trace);
}
