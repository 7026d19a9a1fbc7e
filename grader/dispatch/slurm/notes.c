#include "dispatch/slurm/notes.h"

#include <string.h>

#include "base/files.h"
#include "base/text.h"

enum { MOST_NOTE_BYTES = 1 << 16 };

static const char *this_node(void)
{
    const char *name = getenv("SLURMD_NODENAME");
    return name ? name : "";
}

static int write_note(const char *path, bool done, const char *message, struct error *err)
{
    SCOPED_FREE char *text = done ? xasprintf("%s, on %s", message, this_node())
                                  : xasprintf("on %s: %s", this_node(), message);
    return file_write_durably(path, text, strlen(text), err);
}

static char *task_note_path(const char *folder, size_t task, bool done)
{
    return xasprintf("%s/%zu%s", folder, task, done ? NOTE_DONE : NOTE_TROUBLE);
}

int note_task(const char *folder, size_t task, bool done, const char *message, struct error *err)
{
    SCOPED_FREE char *path = task_note_path(folder, task, done);
    return write_note(path, done, message, err);
}

int note_unfit_node(const char *folder, const char *message, struct error *err)
{
    SCOPED_FREE char *path = xasprintf("%s/%s" NOTE_UNFIT, folder, this_node());
    return *this_node() ? write_note(path, false, message, err) : 0;
}

bool note_says_done(const char *folder, size_t task)
{
    SCOPED_FREE char *path = task_note_path(folder, task, true);
    return file_exists(path);
}

char *note_read(const char *path)
{
    SCOPED_BUFFER struct buffer text = {0};
    struct error ignored;
    if (file_read(path, MOST_NOTE_BYTES, &text, &ignored))
        return NULL;
    return text_from_bytes(text.data, text.length);
}
