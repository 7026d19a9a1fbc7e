#include "dispatch/slurm/wire.h"

#include <string.h>

#include "base/files.h"

/* Writes the text and returns it, or returns the next one that there is to read. */
static const char *pass(struct wire *wire, const char *text)
{
    if (!wire->reading) {
        buffer_add(&wire->bytes, text, strlen(text) + 1);
        return text;
    }
    wire->ran_out = wire->at >= wire->bytes.length;
    if (wire->ran_out)
        return "";
    text = wire->bytes.data + wire->at;
    wire->at += strlen(text) + 1;
    return text;
}

void wire_text(struct wire *wire, char **text)
{
    const char *passed = pass(wire, *text ? *text : "");
    if (wire->reading)
        *text = xstrdup(passed);
}

double wire_number(struct wire *wire, double value)
{
    SCOPED_FREE char *text = xasprintf("%.17g", value);
    return strtod(pass(wire, text), NULL);
}

bool wire_more(struct wire *wire, bool more)
{
    return *pass(wire, more ? "+" : "");
}

void wire_list(struct wire *wire, struct list *list)
{
    for (size_t i = 0; wire_more(wire, i < list->count); i++) {
        if (wire->reading)
            list_add(list, pass(wire, ""));
        else
            pass(wire, list->items[i]);
    }
}

int wire_save(const char *path, wire_transfer *transfer, void *item, struct error *err)
{
    struct wire wire = {0};
    pass(&wire, CUGRADE_VERSION);
    transfer(&wire, item);
    int status = file_write_durably(path, wire.bytes.data, wire.bytes.length, err);
    buffer_free(&wire.bytes);
    return status;
}

int wire_load(const char *path, wire_transfer *transfer, void *item, struct error *err)
{
    struct wire wire = {.reading = true};
    int status = file_read(path, SIZE_MAX, &wire.bytes, err);
    if (!status && strcmp(pass(&wire, ""), CUGRADE_VERSION) == 0)
        transfer(&wire, item);
    else
        wire.ran_out = true;
    if (!status && (wire.ran_out || wire.at != wire.bytes.length))
        status = error_set(err, "'%s' is damaged, or from another version of cugrade", path);
    buffer_free(&wire.bytes);
    return status;
}
