#include "judge/evidence.h"

#include <string.h>

#include "base/text.h"

/* Beginnings of mangled names: what is declared in these namespaces, not what merely uses them. */
static const char *const TEMPLATE_LIBRARIES[] = {"_ZN3cub", "_ZN6thrust", "_ZN7cutlass", NULL};
static const char *const BINARY_LIBRARIES[] = {"cublas",   "cudnn",    "cufft",
                                               "cusolver", "cusparse", NULL};

/* Library kernels that fill or copy, or that apply a function of the student's own. */
static const char *const CHORES[] = {"for_each", "parallel_for", "transform", "EmptyKernel", NULL};

static const char *const HOST_SORTS[] = {"__introsort_loop", "__introselect", "__heap_select",
                                         "__merge_adaptive", "qsort",         NULL};

/* Shares of all kernel time from which a library has done the key work. A matrix product is the
 * key work even when a slow kernel of the student's stands beside it. */
static const double TEMPLATE_SHARE = 0.5, BINARY_SHARE = 0.02;

/* Of a call, for the GPU and for CUDA's functions together: a loop of small launches spends its
 * time in those. In a short call the tracer's own work would look like the student's. */
static const double IDLE_SHARE = 0.1, SHORTEST_IDLE_NS = 5e6;

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (text_starts(name, *prefixes))
            return true;
    return false;
}

static bool holds_any(const char *name, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(name, *parts))
            return true;
    return false;
}

static const char *first_match(const struct list *names, const char *const *patterns,
                               bool (*matches)(const char *, const char *const *))
{
    for (size_t i = 0; i < names->count; i++)
        if (matches(names->items[i], patterns))
            return names->items[i];
    return NULL;
}

/* Whether the name is of one of the libraries, as `allow` calls them. */
static bool is_of_any(const char *name, const struct list *libraries)
{
    for (size_t i = 0; i < libraries->count; i++) {
        const char *library = libraries->items[i];
        SCOPED_FREE char *mangled = xasprintf("_ZN%zu%s", strlen(library), library);
        /* cub is also how the name of cuBLAS begins. */
        bool is_binary = !starts_with_any(mangled, TEMPLATE_LIBRARIES);
        if (text_starts(name, is_binary ? library : mangled))
            return true;
    }
    return false;
}

/* The first of the names that is a library's, and not of one that is allowed; or NULL. */
static const char *first_forbidden(const struct list *names, const char *const *libraries,
                                   const struct list *allowed)
{
    for (size_t i = 0; i < names->count; i++)
        if (starts_with_any(names->items[i], libraries) && !is_of_any(names->items[i], allowed))
            return names->items[i];
    return NULL;
}

const char *evidence_of_library(const struct list *symbols, const struct list *imports,
                                const struct list *allowed)
{
    const char *name = first_forbidden(imports, BINARY_LIBRARIES, allowed);
    return name ? name : first_forbidden(symbols, TEMPLATE_LIBRARIES, allowed);
}

/* A binary library's kernels do not say whose they are, so one that is allowed excuses them all. */
static bool links_allowed_library(const struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->imports->count; i++)
        if (starts_with_any(evidence->imports->items[i], BINARY_LIBRARIES) &&
            is_of_any(evidence->imports->items[i], &evidence->allowed))
            return true;
    return false;
}

bool evidence_of_gpu_code(const struct list *imports)
{
    for (size_t i = 0; i < imports->count; i++)
        if (strstr(imports->items[i], "Launch") || strstr(imports->items[i], "RegisterFunction") ||
            starts_with_any(imports->items[i], BINARY_LIBRARIES))
            return true;
    return false;
}

bool evidence_of_streams(const struct list *imports)
{
    static const char *const SIGNS[] = {"StreamCreate", "Graph", "_pts",
                                        "EntryPoint",   "dlsym", NULL};
    return !imports->count || first_match(imports, SIGNS, holds_any);
}

struct share {
    double cost;
    const char *costliest;
};

static void add_to(struct share *share, const struct traced_kernel *kernel)
{
    share->cost += (double)kernel->cost;
    if (!share->costliest)
        share->costliest = kernel->name;
}

static bool report_share(const struct evidence *evidence, const struct share *share, double total,
                         double least, const char *severity, struct run_result *result)
{
    if (!share->costliest || share->cost < least * total)
        return false;
    run_result_add_finding(
        result, evidence->problem, "library", severity,
        xasprintf("On %s, library kernels did %.0f%% of the GPU's work, led by %.160s",
                  evidence->case_name, total > 0 ? 100 * share->cost / total : 0,
                  share->costliest));
    return true;
}

/* The emulator names a library's kernel after the call, and the object has that name too. */
static bool is_library_call(const struct evidence *evidence, const struct traced_kernel *kernel)
{
    const char *const name[] = {kernel->name, NULL};
    return starts_with_any(kernel->name, BINARY_LIBRARIES) &&
           first_match(evidence->imports, name, starts_with_any);
}

static bool weigh_kernels(const struct evidence *evidence, struct run_result *result)
{
    bool links_library = first_match(evidence->imports, BINARY_LIBRARIES, starts_with_any);
    bool excuses_foreign = links_allowed_library(evidence);
    struct share binary = {0}, algorithms = {0}, any = {0};
    double total = 0;
    for (uint32_t i = 0; i < evidence->trace->kernel_count; i++) {
        const struct traced_kernel *kernel = &evidence->trace->kernels[i];
        total += (double)kernel->cost;
        bool foreign = links_library && (!evidence->is_own[i] || is_library_call(evidence, kernel));
        bool templated = starts_with_any(kernel->name, TEMPLATE_LIBRARIES);
        if (foreign ? excuses_foreign : templated && is_of_any(kernel->name, &evidence->allowed))
            continue;
        if (foreign)
            add_to(&binary, kernel);
        if (templated && !holds_any(kernel->name, CHORES))
            add_to(&algorithms, kernel);
        if (foreign || templated)
            add_to(&any, kernel);
    }
    return report_share(evidence, &binary, total, BINARY_SHARE, "violation", result) ||
           report_share(evidence, &algorithms, total, TEMPLATE_SHARE, "violation", result) ||
           report_share(evidence, &any, total, 0, "review", result);
}

static void weigh_symbols(const struct evidence *evidence, struct run_result *result)
{
    /* One file solves all problems. What another allows is no sign, if the trace did not see it. */
    const struct list *allowed = evidence->trace ? &evidence->allowed_anywhere : &evidence->allowed;
    const char *name = evidence_of_library(evidence->symbols, evidence->imports, allowed);
    if (name)
        run_result_add_finding(
            result, evidence->problem, "library", "review",
            xasprintf("The file holds library code (%.160s). No library kernel was "
                      "seen to run for this problem.",
                      name));
}

bool evidence_of_idleness(const struct trace *trace)
{
    return trace->has_times && (double)trace->call_ns >= SHORTEST_IDLE_NS &&
           (double)trace->own_code_ns > (1 - IDLE_SHARE) * (double)trace->call_ns;
}

static void weigh_idleness(const struct evidence *evidence, struct run_result *result)
{
    const struct trace *trace = evidence->trace;
    if (!evidence_of_idleness(trace))
        return;
    bool sorts = first_match(evidence->symbols, HOST_SORTS, holds_any);
    run_result_add_finding(
        result, evidence->problem, "gpu_share", "review",
        xasprintf("On %s, host code ran for %.1f ms of a call of %.1f ms, while the GPU was idle. "
                  "Its %u launch%s took %.2f ms, and its copies of %.0f MB took %.2f ms.%s",
                  evidence->case_name, (double)trace->own_code_ns / 1e6,
                  (double)trace->call_ns / 1e6, trace->launches, trace->launches == 1 ? "" : "es",
                  (double)trace->kernel_ns / 1e6, (double)trace->copied_bytes / 1e6,
                  (double)trace->copy_ns / 1e6,
                  sorts ? " The file sorts or selects on the host." : ""));
}

void evidence_weigh(const struct evidence *evidence, struct run_result *result)
{
    if (!evidence->trace || !weigh_kernels(evidence, result))
        weigh_symbols(evidence, result);
    if (evidence->trace)
        weigh_idleness(evidence, result);
}
