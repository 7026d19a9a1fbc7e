#include <stdio.h>
#include <stdlib.h>

int read_number(void);

int read_number(void)
{
    char line[32];
    return fgets(line, sizeof line, stdin) ? (int)strtol(line, NULL, 10) : 0;
}
