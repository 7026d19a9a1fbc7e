/* The option --style, of the commands that write a starter. */
#ifndef CUGRADE_STYLE_OPTION_H
#define CUGRADE_STYLE_OPTION_H

#include "base/text.h"
#include "cli/cli.h"

// clang-format off
#define STYLE_OPTION(variable) \
    {"style", "WORD", "the function gets device pointers, or host vectors (device)", &(variable), NULL}
// clang-format on

static inline int cli_style(struct cli *cli, const char *word, enum function_style *style)
{
    *style = word && text_equal(word, "host") ? STYLE_HOST : STYLE_DEVICE;
    if (word && *style == STYLE_DEVICE && !text_equal(word, "device"))
        return error_set(&cli->err, "--style is '%s', but must be device or host", word);
    return 0;
}

#endif
