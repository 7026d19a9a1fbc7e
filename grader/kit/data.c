#include "kit/data.h"

#include <string.h>

struct data_index data_index;

const char *data_path(const char *name)
{
    for (size_t i = 0; data_index.names && data_index.names[i]; i++)
        if (strcmp(data_index.names[i], name) == 0)
            return data_index.paths[i];
    return NULL;
}
