#include <signal.h>
#include <stdio.h>

#include "cli/cli.h"

int main(int argc, char **argv)
{
    /* Progress must reach a log or a pipe as it happens. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    /* If our parent ignores it, so do we, and every child would seem to have succeeded. */
    signal(SIGCHLD, SIG_DFL);
    return cli_main(argc, argv);
}
