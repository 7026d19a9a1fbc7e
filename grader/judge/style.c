#include "judge/style.h"

const struct call_style *call_style_of(const struct assignment *assignment)
{
    return assignment->program.name ? &PROGRAM_STYLE : &HOST_STYLE;
}
