#include "scoreboard/private.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

int private_open(struct draft *draft, const char *path, struct error *err)
{
    mode_t usual = files_shut_others_out();
    int status = draft_open(draft, path, 0666, err);
    umask(usual);
    return status;
}

int private_write(const char *path, const struct buffer *content, struct error *err)
{
    SCOPED_DRAFT struct draft draft = {0};
    if (private_open(&draft, path, err))
        return -1;
    draft_add(&draft, content->data, content->length);
    return draft_commit(&draft, false, err);
}

struct private_folder private_folder_at(const char *parent, const char *name, const char *suffix)
{
    return (struct private_folder){.path = path_join(parent, name), .suffix = suffix};
}

char *private_folder_claim(struct private_folder *folder, const char *student_id)
{
    char *path = xasprintf("%s/%s%s", folder->path, student_id, folder->suffix);
    list_add(&folder->claimed, path_name(path));
    return path;
}

int private_folder_write(struct private_folder *folder, const char *student_id,
                         const struct buffer *content, struct error *err)
{
    SCOPED_FREE char *path = private_folder_claim(folder, student_id);
    return private_write(path, content, err);
}

void private_folder_sweep(struct private_folder *folder)
{
    SCOPED_LIST struct list names = {0};
    struct error no_folder;
    folder_list(folder->path, &names, &no_folder);
    list_sort(&folder->claimed);
    const struct list *kept = &folder->claimed;
    for (size_t i = 0, next = 0; i < names.count; i++) {
        while (next < kept->count && strcmp(kept->items[next], names.items[i]) < 0)
            next++;
        bool stays = next < kept->count && text_equal(kept->items[next], names.items[i]);
        if (!stays && text_ends(names.items[i], folder->suffix)) {
            SCOPED_FREE char *path = path_join(folder->path, names.items[i]);
            unlink(path);
        }
    }
}

void private_folder_free(struct private_folder *folder)
{
    free(folder->path);
    list_free(&folder->claimed);
}
