/* What the commands that take --results have in common. */
#ifndef CUGRADE_RESULTS_OPTION_H
#define CUGRADE_RESULTS_OPTION_H

#include "cli/cli.h"
#include "gradebook/gradebook.h"

// clang-format off
#define RESULTS_OPTION(variable) \
    {"results", "DIR", "where grades are kept (results/ASSIGNMENT)", &(variable), NULL}
#define REASON_OPTION(actor) \
    {"reason", "TEXT", "why; it is logged, and a student reads what concerns them", \
     &(actor).reason, NULL}
#define BY_OPTION(actor) \
    {"by", "NAME", "who decides, for the log (your login name)", &(actor).name, NULL}
// clang-format on

/* The option's value, or its default. Free it. */
char *cli_results_path(const struct cli *cli, const char *option);

/* Opens results that exist: those of the sample class if there are no others. To change them it
 * also loads the assignment that they belong to, hidden cases included. */
int cli_open_results(struct cli *cli, const char *option, enum results_access access,
                     struct results *results);

/* All of a command that only prints, about the student whom its operand names or else NULL. */
int cli_show(struct cli *cli, size_t fewest_ids,
             int (*print)(struct results *, const char *, struct error *));

/* The gradebook of those results, once they and the assignment are open. */
struct gradebook cli_gradebook(struct cli *cli, struct results *results);

/* Checks what the options gave, and names the user unless they name somebody. */
int cli_identify(struct cli *cli, struct actor *actor);

#endif
