/* Whatever a file is called, ids are safe file names, names are text, and paths stay inside. */
#include <string.h>

#include "base/text.h"
#include "compile/source.h"
#include "intake/names.h"
#include "intake/tree.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void check_label(struct label *label)
{
    SCOPED_FREE char *id = name_safe_id(label->sender);
    require(*label->sender && *id && !strchr(".-", *id) && !strpbrk(id, "/\\<>\"' "));
    require(text_is_utf8(id, strlen(id)) && text_is_utf8(label->name, strlen(label->name)));
    require(label->serial >= 0);
    label_free(label);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCOPED_FREE char *name = memcpy(xcalloc(size + 1, 1), data, size);
    struct label label = {0};
    for (enum name_form form = 0; form < FORM_COUNT; form++)
        if (label_read_form(form, name, &label))
            check_label(&label);
    if (label_read_plain(name, &label))
        check_label(&label);

    SCOPED_FREE char *unnumbered = name_without_copy_number(name);
    require(name_is_source(unnumbered) == name_is_source(name));

    SCOPED_FREE char *path = tree_path("", name, NULL), *framed = xasprintf("/%s/", path);
    require(*path != '/' && !strstr(framed, "/../") && !strchr(path, '\n'));
    require(source_is_clutter(framed) == source_is_clutter(path));
    return 0;
}
