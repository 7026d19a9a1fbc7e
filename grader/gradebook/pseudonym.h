/* The names on the public scoreboard. */
#ifndef CUGRADE_PSEUDONYM_H
#define CUGRADE_PSEUDONYM_H

/* Such as "Amber Heron 417": drawn from the system's randomness, so it says nothing of whose it is.
 * Free it. */
char *pseudonym_draw(void);

#endif
