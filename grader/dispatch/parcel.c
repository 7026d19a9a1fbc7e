#include "dispatch/parcel.h"

#include "base/files.h"

static int make_room(struct parcel *parcel, struct error *err)
{
    if (scratch_make(&parcel->scratch, err))
        return -1;
    parcel->path = path_join(parcel->scratch.path, "parcel.db");
    return 0;
}

int parcel_create(struct parcel *parcel, struct error *err)
{
    if (make_room(parcel, err) || parcel_open(parcel, err))
        return -1;
    store_exec(parcel->store, "set_up_parcel");
    store_begin(parcel->store);
    return 0;
}

int parcel_send(struct parcel *parcel, const char *path, struct error *err)
{
    if (store_commit(parcel->store, err))
        return -1;
    store_close(&parcel->store);
    return file_copy_durably(parcel->path, path, err);
}

int parcel_fetch(struct parcel *parcel, const char *path, struct error *err)
{
    return make_room(parcel, err) ? -1 : file_copy(path, parcel->path, err);
}

int parcel_open(struct parcel *parcel, struct error *err)
{
    parcel->store = store_open(parcel->path, err);
    return parcel->store ? 0 : -1;
}

void parcel_close(struct parcel *parcel)
{
    store_close(&parcel->store);
    scratch_remove(&parcel->scratch);
    free(parcel->path);
    parcel->path = NULL;
}
