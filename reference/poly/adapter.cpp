// Makes the batch of calls that poly.h describes.
#include <cstdio>

#include "harness/adapter.h"
#include "poly.h"

struct Version {
    int (*evaluate)(int *a, int degree, int x);
    const char *description;
};

extern Version peval_fun_tab[];

namespace
{

void read_table(poly_table &table)
{
    for (table.count = 0; table.count <= POLY_MAX_VERSIONS && peval_fun_tab[table.count].evaluate;
         table.count++) {
        const char *description = peval_fun_tab[table.count].description;
        if (table.count < POLY_MAX_VERSIONS)
            snprintf(table.descriptions[table.count], POLY_DESCRIPTION_BYTES, "%s",
                     description ? description : "");
    }
}

// This loop is on the clock with the student's function, so it does as little as it can.
void run_batch(Version version, poly_batch batch, int *pool, const int *xs, int *values)
{
    size_t window = 0;
    for (int call = 0; call < batch.calls; call++, window = poly_next_window(window))
        values[call] = version.evaluate(pool + window, batch.degree, xs[call]);
}

} // namespace

std::function<void()> cugrade::bind(Call &call)
{
    const auto &batches = call.input<poly_batch>(0);
    const auto &pool = call.input<int>(1), &xs = call.input<int>(2);
    auto &tables = call.output<poly_table>(0);
    auto &values = call.output<int>(1);
    return [&] {
        const poly_batch batch = batches[0];
        read_table(tables[0]);
        for (int i = 0; i < batch.versions && batch.first_version + i < tables[0].count; i++)
            run_batch(peval_fun_tab[batch.first_version + i], batch, const_cast<int *>(pool.data()),
                      xs.data(), &values[i * batch.calls]);
    };
}
