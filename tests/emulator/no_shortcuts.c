/* Linked with --wrap=vector_shortcut, this lists the instructions and leaves each to its scalar
 * definition. */
#include "emulator/ops/ops.h"

#include <stdio.h>

handler *__wrap_vector_shortcut(struct text mnemonic);

handler *__wrap_vector_shortcut(struct text mnemonic)
{
    printf("%.*s\n", (int)mnemonic.length, mnemonic.start);
    return NULL;
}
