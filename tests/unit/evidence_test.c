#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdio.h>

#include "judge/evidence.h"

static const char OWN[] = "_Z6selectPf", SORT[] = "_ZN3cub23DeviceRadixSortOnesweepKernel",
                  FILL[] = "_ZN3cub6detail8for_each13static_kernel", GEMM[] = "sm90_xmma_gemm",
                  USES_THRUST[] = "_Z4keepN6thrust10device_ptrIfEE";

/* The libraries that the problem allows, and that any problem does. */
static struct list allowed, anywhere;

/* What the call spends in CUDA's functions. */
static uint64_t api_ns;

/* The findings, as "rule severity", on a call that ran OWN and, if it costs anything, `other`. */
static void expect(const char *other, uint64_t other_cost, const char *import, uint64_t host_ns,
                   const char *findings)
{
    SCOPED_LIST struct list symbols = {0}, imports = {0};
    SCOPED_BUFFER struct buffer found = {0};
    list_add(&symbols, OWN, other == GEMM ? NULL : other);
    list_add(&imports, import);
    struct trace trace = {.has_times = true,
                          .kernel_ns = 1000000,
                          .own_code_ns = host_ns,
                          .call_ns = 1000000 + host_ns + api_ns};
    trace.kernel_count = other_cost ? 2 : 1;
    snprintf(trace.kernels[0].name, PROTOCOL_TEXT_BYTES, "%s", OWN);
    snprintf(trace.kernels[1].name, PROTOCOL_TEXT_BYTES, "%s", other);
    trace.kernels[0].cost = 100 - other_cost;
    trace.kernels[1].cost = other_cost;

    SCOPED_RUN_RESULT struct run_result result = {0};
    evidence_weigh(
        &(struct evidence){
            "p", &symbols, &imports, {true, other != GEMM}, "c", &trace, allowed, anywhere},
        &result);
    for (size_t i = 0; i < result.finding_count; i++)
        buffer_printf(&found, "%s %s", result.findings[i].rule, result.findings[i].severity);
    assert_string_equal(buffer_text(&found), findings);
}

static void a_library_is_allowed_only_in_the_problem_that_names_it(void **state)
{
    (void)state;
    list_add(&anywhere, "cublas", "cub");
    expect(GEMM, 90, "cublasSgemm_v2", 0, "library violation");
    expect(SORT, 90, NULL, 0, "library violation");
    expect(GEMM, 0, "cublasSgemm_v2", 0, "");
    expect(SORT, 0, NULL, 0, "");
    list_add(&allowed, "cublas");
    expect(GEMM, 90, "cublasSgemm_v2", 0, "");
    expect(GEMM, 90, "cudnnConvolutionForward", 0, "library violation");
    expect(SORT, 90, "cublasSgemm_v2", 0, "library violation");
    list_add(&allowed, "cub");
    expect(SORT, 90, NULL, 0, "");
    list_free(&allowed);
    list_free(&anywhere);
}

static void a_library_that_does_the_work_is_a_violation(void **state)
{
    (void)state;
    expect(SORT, 90, NULL, 0, "library violation");
    expect(GEMM, 5, "cublasSgemm_v2", 0, "library violation");
}

static void a_library_that_does_little_or_never_runs_is_for_review(void **state)
{
    (void)state;
    expect(SORT, 10, NULL, 0, "library review");
    expect(FILL, 90, NULL, 0, "library review");
    expect(SORT, 0, NULL, 0, "library review");
    expect(GEMM, 0, "cublasSgemm_v2", 0, "library review");
}

static void a_kernel_that_only_takes_a_librarys_type_is_the_students_own(void **state)
{
    (void)state;
    expect(USES_THRUST, 90, NULL, 0, "");
}

static void an_idle_gpu_is_for_review_and_a_launch_bound_one_is_not(void **state)
{
    (void)state;
    expect(OWN, 0, NULL, 50000000, "gpu_share review");
    expect(OWN, 0, NULL, 5000000, "");
    api_ns = 40000000;
    expect(OWN, 0, NULL, 50000000, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_library_is_allowed_only_in_the_problem_that_names_it),
        cmocka_unit_test(a_library_that_does_the_work_is_a_violation),
        cmocka_unit_test(a_library_that_does_little_or_never_runs_is_for_review),
        cmocka_unit_test(a_kernel_that_only_takes_a_librarys_type_is_the_students_own),
        cmocka_unit_test(an_idle_gpu_is_for_review_and_a_launch_bound_one_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
