#include <stdio.h>

#include "cli/cli.h"
#include "server/people.h"

static int links(struct cli *cli)
{
    const char *folder = "results";
    bool revoke = false;
    const struct cli_option options[] = {
        {"results", "DIR", "as the server was given it (results)", &folder, NULL},
        {"revoke", NULL, "end the links of those ids, and print new ones", NULL, &revoke},
        {0},
    };
    struct error *err = &cli->err;
    if (cli_parse(cli, options, 0, SIZE_MAX))
        return -1;
    if (revoke && !cli->operands.count)
        return error_set(err, "say whose link to revoke, as in: cugrade links --revoke 16337001");
    SCOPED_SITE struct site site = {0};
    SCOPED_BUFFER struct buffer csv = {0};
    if (course_open(&cli->course, cli->course_path, cli->cache_path, err) ||
        site_open(&site, &cli->course, folder, err) || site_recall(&site, err) ||
        site_connect(&site, err))
        return -1;
    store_begin(site.store);
    for (size_t i = 0; revoke && i < cli->operands.count; i++)
        links_revoke(&site, cli->operands.items[i]);
    if (store_finish(site.store, links_list(&site, &cli->operands, &csv, err), err))
        return -1;
    fputs(buffer_text(&csv), stdout);
    return 0;
}

COMMAND(links, "links", "[ID...]", "print the server's personal links as CSV")
