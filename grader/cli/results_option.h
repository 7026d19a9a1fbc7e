/* What the commands that take --results have in common. */
#ifndef CUGRADE_RESULTS_OPTION_H
#define CUGRADE_RESULTS_OPTION_H

#include "cli/cli.h"
#include "store/results.h"

// clang-format off
#define RESULTS_OPTION(variable) \
    {"results", "DIR", "where grades are kept (results/ASSIGNMENT)", &(variable), NULL}
// clang-format on

/* The option's value, or its default. Free it. */
char *cli_results_path(const struct cli *cli, const char *option);

/* Opens results that exist: those of the sample class if there are no others. To change them it
 * also loads the assignment that they belong to, hidden cases included. */
int cli_open_results(struct cli *cli, const char *option, enum results_access access,
                     struct results *results);

#endif
