#include "profile/registers.h"

#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

/* The number just before the first such words, or 0. */
static unsigned number_before(const char *text, const char *words)
{
    const char *at = strstr(text, words);
    while (at && at > text && strchr("0123456789", at[-1]))
        at--;
    return at ? strtoul(at, NULL, 10) : 0;
}

static void read_answer(struct kernel_counts *kernel, const char *answer)
{
    SCOPED_FREE char *heading = xasprintf("Compiling entry function '%s'", kernel->symbol);
    const char *part = strstr(answer, heading);
    if (!part)
        return;
    kernel->spilled_bytes = number_before(part, " bytes spill stores");
    kernel->registers = number_before(part, " registers");
}

/* The file may hold a library's many kernels, so only those that ran are compiled. */
static int ask_about_file(struct counts *counts, const char *ptx_path,
                          const struct toolkit *toolkit, struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    SCOPED_FREE char *ptxas = toolkit_tool(toolkit, "ptxas");
    SCOPED_FREE char *folder = path_parent(ptx_path);
    list_add(&argv, ptxas ? ptxas : "ptxas", "--verbose", "--gpu-name=sm_80", path_name(ptx_path));
    for (size_t i = 0; i < counts->kernel_count; i++)
        if (text_equal(counts->kernels[i].ptx_path, ptx_path))
            list_add(&argv, "--entry", counts->kernels[i].symbol);
    struct job job = {.argv = argv.items, .folder = folder, .kept_bytes = 1 << 24};
    SCOPED_OUTCOME struct outcome outcome = {0};
    if (sandbox_run(&job, &outcome, err))
        return -1;
    for (size_t i = 0; outcome_succeeded(&outcome) && i < counts->kernel_count; i++)
        if (text_equal(counts->kernels[i].ptx_path, ptx_path))
            read_answer(&counts->kernels[i], buffer_text(&outcome.output));
    return 0;
}

int registers_ask(struct counts *counts, const struct toolkit *toolkit, struct error *err)
{
    SCOPED_LIST struct list asked = {0};
    for (size_t i = 0; i < counts->kernel_count; i++) {
        const char *ptx_path = counts->kernels[i].ptx_path;
        if (!list_has(&asked, ptx_path) && ask_about_file(counts, ptx_path, toolkit, err))
            return -1;
        list_add(&asked, ptx_path);
    }
    return 0;
}
