/* An e-mail as sendmail reads it. Whatever a name or a subject holds, it stays text. */
#ifndef CUGRADE_MESSAGE_H
#define CUGRADE_MESSAGE_H

#include <stdbool.h>

#include "base/buffer.h"

struct mailbox {
    char *name, *address;
};

#define SCOPED_MAILBOX SCOPED(mailbox_free)

/* Reads `ann@example.org` or `Ann Lee <ann@example.org>`. False unless that is one plain address,
 * which sendmail cannot take for an option, a file, a program or a list. */
bool mailbox_read(const char *text, struct mailbox *mailbox);
void mailbox_free(struct mailbox *mailbox);

struct message {
    const struct mailbox *from, *to;
    const char *subject;
    const struct buffer *text;
    const struct buffer *page; /* attached as feedback.html */
};

void message_write(const struct message *message, struct buffer *out);

#endif
