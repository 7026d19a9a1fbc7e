/* The parts of the host style's table that the device style has too. style.h describes them. */
#ifndef CUGRADE_HOST_STYLE_H
#define CUGRADE_HOST_STYLE_H

#include "judge/style.h"

#define HOST_STYLE_HARNESS                                                                         \
    {                                                                                              \
        .name = "host", .left_out = "program.cpp", .has_adapters = true                            \
    }

int host_style_build(struct binaries *binaries, const struct compiler *compiler,
                     const struct origin *origin, const struct run_result *result,
                     struct error *err);
void host_style_add_command(struct list *argv, const struct assignment *assignment,
                            const char *program);
int host_style_call(struct session *session, const struct call *call, struct judgement *judgement,
                    struct error *err);
int host_style_run_series(struct session *session, const struct series_plan *plan,
                          struct series *series, struct error *err);

#endif
