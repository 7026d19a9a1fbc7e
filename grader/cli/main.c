#include <stdio.h>

#include "cli/cli.h"

int main(int argc, char **argv)
{
    /* Progress must reach a log or a pipe as it happens. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    return cli_main(argc, argv);
}
