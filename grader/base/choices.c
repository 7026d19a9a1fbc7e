/* choices_read: the value of --columns. */
#include "base/columns.h"

#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/text.h"

/* The role of a text that starts with "ROLE=", or -1. */
static int role_at(const char *text)
{
    text += strspn(text, " ");
    for (int role = 0; role < ROLE_COUNT; role++) {
        size_t length = strlen(role_name(role));
        if (strncasecmp(text, role_name(role), length) == 0 &&
            text[length + strspn(text + length, " ")] == '=')
            return role;
    }
    return -1;
}

static int refuse(const struct table_request *request, const char *text, struct error *err)
{
    SCOPED_BUFFER struct buffer roles = {0};
    for (int role = 0; role < ROLE_COUNT; role++)
        if (request->roles & 1U << role)
            buffer_printf(&roles, " %s", role_name(role));
    return error_set(err,
                     "--columns has '%s', but takes ROLE=HEADING, as in 'id=Student ID'; the roles "
                     "in %s are:%s",
                     text, request->purpose, buffer_text(&roles));
}

int choices_read(struct choices *choices, const struct table_request *request, struct error *err)
{
    if (request->points)
        choices->headings[ROLE_POINTS] = text_trim(request->points);
    for (const char *text = request->columns; text && *text;) {
        int role = role_at(text);
        if (role < 0 || !(request->roles & 1U << role))
            return refuse(request, text, err);
        /* A heading may hold commas, so it ends at the last one before the next equals sign. */
        const char *start = strchr(text, '=') + 1, *next = strchr(start, '=');
        const char *end = next ? memrchr(start, ',', next - start) : NULL;
        end = end ? end : strchr(start, '\0');
        SCOPED_FREE char *heading = xasprintf("%.*s", (int)(end - start), start);
        free(choices->headings[role]);
        choices->headings[role] = text_trim(heading);
        text = end + (*end == ',');
    }
    return 0;
}

void choices_free(struct choices *choices)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        free(choices->headings[role]);
}
