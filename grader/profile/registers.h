/* PTX has as many registers as it likes. Only ptxas knows how many a kernel needs on a card. */
#ifndef CUGRADE_REGISTERS_H
#define CUGRADE_REGISTERS_H

#include "compile/toolkit.h"
#include "profile/counts.h"

/* Sets each kernel's registers and spilled_bytes. They stay 0 where ptxas refuses the code. */
int registers_ask(struct counts *counts, const struct toolkit *toolkit, struct error *err);

#endif
