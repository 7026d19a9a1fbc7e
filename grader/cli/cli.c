#include "cli/cli.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

enum { MAX_COMMANDS = 64, MAX_OPTIONS = 32 };

static const struct command *commands[MAX_COMMANDS];
static size_t command_count;

void cli_register(const struct command *command)
{
    size_t at = command_count++;
    for (; at && strcmp(commands[at - 1]->name, command->name) > 0; at--)
        commands[at] = commands[at - 1];
    commands[at] = command;
}

static void print_commands(FILE *stream)
{
    fputs("cugrade grades CUDA coursework.\n\nUsage: cugrade COMMAND [OPTION...]\n\n", stream);
    for (size_t i = 0; i < command_count; i++)
        if (commands[i]->summary)
            fprintf(stream, "  %-11s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`cugrade COMMAND --help` lists a command's options.\n", stream);
}

static void print_usage(const struct command *command, const struct cli_option *options)
{
    printf("Usage: cugrade %s [OPTION...] %s\n\n%s\n\n", command->name, command->operands,
           command->summary ? command->summary : "cugrade runs this command itself.");
    for (; options->name; options++) {
        SCOPED_FREE char *form =
            xasprintf("--%s %s", options->name, options->argument ? options->argument : "");
        printf("  %-22s %s\n", form, options->help);
    }
}

static int read_options(struct cli *cli, const struct cli_option *options)
{
    struct option table[MAX_OPTIONS] = {0};
    for (size_t i = 0; options[i].name; i++)
        table[i] = (struct option){options[i].name, options[i].argument != NULL, NULL, 0};

    opterr = 0;
    for (int index, found; (found = getopt_long(cli->argc, cli->argv, ":", table, &index)) >= 0;) {
        if (found)
            return error_set(&cli->err, "'%s' %s; see `cugrade %s --help`",
                             cli->argv[optind - (found == ':' || !optopt)],
                             found == ':' ? "needs a value" : "is not an option",
                             cli->command->name);
        if (options[index].given)
            *options[index].given = true;
        if (options[index].value && *optarg)
            *options[index].value = optarg;
    }
    list_add_all(&cli->operands, (const char *const *)cli->argv + optind);
    return 0;
}

/* From the line `ASSIGNMENT ?= NAME`, which `cugrade init` writes and staff edit. */
static char *read_usual_assignment(const char *course_path)
{
    static const char KEY[] = "ASSIGNMENT";
    SCOPED_FREE char *path = path_join(course_path, "Makefile");
    SCOPED_BUFFER struct buffer text = {0};
    SCOPED_LIST struct list lines = {0};
    struct error ignored;
    file_read_start(path, 1 << 16, &text, &ignored);
    list_split(&lines, buffer_text(&text), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        SCOPED_LIST struct list words = {0};
        lines.items[i][strcspn(lines.items[i], "#")] = '\0';
        list_split(&words, lines.items[i], " \r?:=");
        if (words.count == 2 && text_equal(words.items[0], KEY) && !strchr(words.items[1], '$'))
            return xstrdup(words.items[1]);
    }
    return NULL;
}

int cli_parse(struct cli *cli, const struct cli_option *options, size_t fewest, size_t most)
{
    bool help = false;
    const struct cli_option common[] = {
        {"assignment", "NAME", "a folder in cases/ (as in the course's Makefile)",
         &cli->assignment_name, NULL},
        {"course", "DIR", "where the course's own cases/ lies (.)", &cli->course_path, NULL},
        {"cache", "DIR", "for compiled harnesses (~/.cache/cugrade)", &cli->cache_path, NULL},
        {"help", NULL, "show this", NULL, &help},
    };
    struct cli_option all[MAX_OPTIONS] = {0};
    size_t count = 0;
    for (; options && options[count].name; count++)
        all[count] = options[count];
    memcpy(all + count, common, sizeof common);

    if (read_options(cli, all))
        return -1;
    if (help) {
        print_usage(cli->command, all);
        exit(0);
    }
    if (cli->operands.count < fewest || cli->operands.count > most)
        return error_set(&cli->err, "usage: cugrade %s [OPTION...] %s", cli->command->name,
                         cli->command->operands);
    cli->usual_assignment = read_usual_assignment(cli->course_path);
    return 0;
}

const char *cli_assignment_name(const struct cli *cli)
{
    if (cli->assignment_name)
        return cli->assignment_name;
    return cli->usual_assignment ? cli->usual_assignment : CLI_FIRST_ASSIGNMENT;
}

int cli_load_assignment(struct cli *cli, bool with_hidden)
{
    if (course_open(&cli->course, cli->course_path, cli->cache_path, &cli->err))
        return -1;
    return assignment_load(&cli->assignment, &cli->course, cli_assignment_name(cli), with_hidden,
                           &cli->err);
}

int cli_number(struct cli *cli, const char *what, const char *text, double min, double max,
               double *number)
{
    char *end;
    *number = strtod(text, &end);
    if (end == text || *end || !(*number >= min && *number <= max))
        return error_set(&cli->err, "%s is '%s', but must be a number from %g to %g", what, text,
                         min, max);
    return 0;
}

static int run_command(const struct command *command, int argc, char **argv)
{
    struct cli cli = {.command = command, .argc = argc, .argv = argv, .course_path = "."};
    int status = command->run(&cli);
    fflush(stdout);
    if (status < 0) {
        SCOPED_FREE char *message = text_from_bytes(cli.err.text, strlen(cli.err.text));
        fprintf(stderr, "cugrade: %s\n", message);
    }
    assignment_free(&cli.assignment);
    course_close(&cli.course);
    free(cli.usual_assignment);
    list_free(&cli.operands);
    return status < 0 ? 2 : status;
}

int cli_main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (text_equal(name, "--version")) {
        puts("cugrade " CUGRADE_VERSION);
        return 0;
    }
    if (text_equal(name, "--help") || text_equal(name, "-h") || text_equal(name, "help")) {
        print_commands(stdout);
        return 0;
    }
    for (size_t i = 0; i < command_count; i++)
        if (text_equal(commands[i]->name, name))
            return run_command(commands[i], argc - 1, argv + 1);
    if (*name)
        fprintf(stderr, "cugrade: '%s' is not a command\n\n", name);
    print_commands(stderr);
    return 2;
}
