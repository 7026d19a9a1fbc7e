/* Subcommands. Each file in this folder defines one with COMMAND, and main finds them all. */
#ifndef CUGRADE_CLI_H
#define CUGRADE_CLI_H

#include "base/list.h"
#include "course/assignment.h"

/* A switch sets *given. Any other option stores its argument in *value; an empty one counts as not
 * given, so that Make can pass variables that are not set. A table of options ends with {0}. */
struct cli_option {
    const char *name;
    const char *argument; /* such as "DIR"; NULL for a switch */
    const char *help;
    const char **value;
    bool *given;
};

// clang-format off
#define BACKEND_OPTION(variable) \
    {"backend", "WORD", "auto, gpu or emulator (auto)", &(variable), NULL}
#define SRC_OPTION(variable) \
    {"src", "PATH", "a folder, a .cu file or an archive (the starter)", &(variable), NULL}
// clang-format on

/* One use of a command. What the cli_ functions open in it is closed when the command returns. */
struct cli {
    const struct command *command;
    int argc;
    char **argv;
    struct error err;

    struct list operands;
    const char *course_path, *cache_path, *assignment_name; /* options of every command */
    char *usual_assignment; /* the one that the course's Makefile names, or NULL */
    struct course course;
    struct assignment assignment;
};

struct command {
    const char *name;
    const char *operands; /* for the usage line, such as "ID POINTS" */
    const char *summary;  /* NULL keeps it out of the list of commands */

    /* Returns the exit status, or -1 to have cli->err printed and the status be 2. */
    int (*run)(struct cli *cli);
};

#define COMMAND(function, ...)                                                                     \
    static const struct command function##_command = {__VA_ARGS__, function};                      \
    __attribute__((constructor)) static void function##_register(void)                             \
    {                                                                                              \
        cli_register(&function##_command);                                                         \
    }

void cli_register(const struct command *command);

/* Reads the options and between `fewest` and `most` operands. Answers --help itself, and exits. */
int cli_parse(struct cli *cli, const struct cli_option *options, size_t fewest, size_t most);

#define CLI_FIRST_ASSIGNMENT "kth-attention"

/* The value of --assignment; or else what `make` would work on in the course. */
const char *cli_assignment_name(const struct cli *cli);

/* Opens cli->course and loads cli->assignment. */
int cli_load_assignment(struct cli *cli, bool with_hidden);

/* Reads an option's argument as a number within the bounds. */
int cli_number(struct cli *cli, const char *what, const char *text, double min, double max,
               double *number);

int cli_main(int argc, char **argv);

#endif
