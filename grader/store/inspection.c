#include "store/inspection.h"

static void *inspect(void *argument)
{
    struct inspection *inspection = argument;
    struct store *store = store_open_existing(inspection->path, &inspection->failure);
    inspection->status = store ? store_check_whole(store, &inspection->failure) : -1;
    store_close(&store);
    return NULL;
}

void inspection_start(struct inspection *inspection, const char *path)
{
    inspection->path = path;
    inspection->is_running = pthread_create(&inspection->thread, NULL, inspect, inspection) == 0;
    if (!inspection->is_running)
        inspect(inspection);
}

int inspection_finish(struct inspection *inspection, struct error *err)
{
    if (inspection->is_running)
        pthread_join(inspection->thread, NULL);
    inspection->is_running = false;
    if (inspection->status)
        *err = inspection->failure;
    return inspection->status;
}
