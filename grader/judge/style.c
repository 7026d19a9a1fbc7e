#include "judge/style.h"

const struct call_style *call_style_of(const struct assignment *assignment)
{
    if (assignment->program.name)
        return &PROGRAM_STYLE;
    return assignment->style == STYLE_DEVICE ? &DEVICE_STYLE : &HOST_STYLE;
}
