#include "base/text.h"
#include "cli/cli.h"
#include "selfcheck/standalone.h"

/* Cuts off what follows `--`, which the options' parser would mix with the files. */
static void take_arguments(struct cli *cli, struct list *arguments)
{
    for (int i = 1; i < cli->argc; i++)
        if (text_equal(cli->argv[i], "--")) {
            list_add_all(arguments, (const char *const *)cli->argv + i + 1);
            cli->argv[cli->argc = i] = NULL;
        }
}

static int run(struct cli *cli)
{
    const char *words = "";
    bool profile = false, verbose = false;
    const struct cli_option options[] = {
        {"flags", "TEXT", "more for nvcc, such as '-DN=64 -lcublas'", &words, NULL},
        {"profile", NULL, "count what makes it slow, in place of the checks", NULL, &profile},
        {"verbose", NULL, "show every kernel and line of the profile", NULL, &verbose},
        {0},
    };
    SCOPED_LIST struct list arguments = {0}, flags = {0};
    SCOPED_STANDALONE struct standalone tools = {0};
    take_arguments(cli, &arguments);
    if (cli_parse(cli, options, 1, SIZE_MAX) ||
        course_open(&cli->course, cli->course_path, cli->cache_path, &cli->err) ||
        standalone_open(&tools, &cli->course, &cli->err))
        return -1;
    list_split(&flags, words, " \t\n");
    struct standalone_run wanted = {&cli->operands, &flags, &arguments, profile, verbose};
    return standalone_run(&tools, &wanted, &cli->err);
}

COMMAND(run, "run", "FILE.cu... [-- ARGUMENT...]",
        "build any CUDA program, and run it under the emulator's checks")

/* Only --cache and --help are ours, and only at the start. The rest is for the tool. */
static int stand_in(struct cli *cli)
{
    int ours = 1;
    if (cli->argc > 2 && text_equal(cli->argv[1], "--cache"))
        ours += 2;
    if (cli->argc > ours && text_equal(cli->argv[ours], "--help"))
        ours++;
    SCOPED_LIST struct list argv = {0};
    SCOPED_STANDALONE struct standalone tools = {0};
    list_add(&argv, cli->command->name);
    list_add_all(&argv, (const char *const *)cli->argv + ours);
    cli->argv[cli->argc = ours] = NULL;
    if (cli_parse(cli, NULL, 0, 0) ||
        course_open(&cli->course, cli->course_path, cli->cache_path, &cli->err) ||
        standalone_open(&tools, &cli->course, &cli->err))
        return -1;
    return standalone_build(&tools, &argv, &cli->err);
}

static int make(struct cli *cli)
{
    return stand_in(cli);
}

COMMAND(make, "make", "[ARGUMENT...]", "run your own Makefile, building for the emulator's checks")
COMMAND(stand_in, "nvcc", "ARGUMENT...", "stand in for nvcc, building for the emulator's checks")
