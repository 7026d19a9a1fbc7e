/* The device style: as the host style, but the student's function gets device pointers. */
#include "judge/host_style.h"

const struct call_style DEVICE_STYLE = {
    .harness = HOST_STYLE_HARNESS,
    .build = host_style_build,
    .add_command = host_style_add_command,
    .call = host_style_call,
    .run_series = host_style_run_series,
    .early_end = " before the function returned",
    .conditions = CONDITION_ON_DEVICE,
    .has_timed_condition = true,
    .imports_show_kernels = true,
    .idleness_is_evidence = true,
};
