/* What gpu/gpu.c runs to ask the driver. */
#include "cli/cli.h"
#include "gpu/driver.h"

static int probe(struct cli *cli)
{
    const char *uuid = NULL;
    bool holds = false;
    const struct cli_option options[] = {
        {"busy", "UUID", "say whether this card is in use, and list none", &uuid, NULL},
        {"hold", NULL, "only keep the driver open, until killed", NULL, &holds},
        {0},
    };
    if (cli_parse(cli, options, 0, 0))
        return -1;
    if (holds) {
        driver_hold();
    } else if (uuid) {
        puts(driver_card_is_busy(uuid) ? "busy" : "idle");
    } else if (driver_list_cards(stdout, &cli->err)) {
        fputs(cli->err.text, stdout);
        return 1;
    }
    return 0;
}

COMMAND(probe, "probe", "", NULL)
