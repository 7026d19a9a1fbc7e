/* Ctrl-C, a kill or a logout, noted so that grading can tidy up and report before it ends. */
#ifndef CUGRADE_INTERRUPT_H
#define CUGRADE_INTERRUPT_H

#include <stdbool.h>

/* Between these two, such a signal only cuts short a wait. One that is ignored, as under nohup,
 * stays ignored. */
void interrupt_catch(void);
void interrupt_release(void);

bool interrupt_came(void);

#endif
