#include "doctor/doctor.h"
#include "cli/cli.h"

static int doctor(struct cli *cli)
{
    if (cli_parse(cli, NULL, 0, 0) ||
        course_open(&cli->course, cli->course_path, cli->cache_path, &cli->err))
        return -1;
    return !doctor_examine(&cli->course);
}

COMMAND(doctor, "doctor", "", "say what this machine can do, and how to mend what it cannot")
