/* Declared problems and their cases, from the files to the verdict on an output. */
#include <math.h>
#include <stdio.h>

#include "course/cases.h"
#include "course/shape.h"
#include "declared/calls.h"
#include "judge/fixture.h"
#include "kit/random.h"
#include "sample_file.h"

/* One problem has nearly everything, since each costs a compilation. */
static const char ZOO[] =
    "[problem]\n"
    "Function = int zoo(const T a[m][n], inout T sums[m], T kept[m * n], const uint8 mask[cells],\n"
    "    const float3 p[2], const int64 w[1], const int z[1], T alpha, size_t cells = m * n);\n"
    "types = float, double, half, bfloat16, int\n"
    "tolerance = 1e-4 half:1e-2\tbfloat16:0.05 double:1e-12\n"
    "require = m <= 1000 && n % 7 != 0\n"
    "flops = 2.0 * m * n\n"
    "[keys]\nalpha = 2\nmode = plain | keep_all\n"
    "[inputs]\na = uniform -4 4\nmask = uniform 0 2\n"
    "[outputs]\nkept = result[0]\n";

static const char ZOO_ORACLE[] = "#include \"declared.h\"\n"
                                 "PREPARE_FOR(i, cells) { mask[i] |= mode == KEEP_ALL; }\n"
                                 "ORACLE { for (int i = 0; i < cells; i++) {\n"
                                 "    sums[i / n] += (double)alpha * a[i];\n"
                                 "    if (mask[i]) kept[result[0]++] = a[i]; } }\n";

struct loaded {
    struct course course;
    struct assignment assignment;
    struct error err;
    int status;
};

#define LOADED SCOPED(unload) struct loaded

static void unload(struct loaded *loaded)
{
    assignment_free(&loaded->assignment);
}

static void put(void **state, const char *name, const char *content)
{
    free(sample_file(state, name, content));
}

/* Loads an assignment of the problem `zoo`, with one section [zoo/c] of public or hidden cases. */
static void load(struct loaded *loaded, void **state, const char *keys, bool hidden)
{
    static char cache[4096], share[4096];
    snprintf(cache, sizeof cache, "%s/cache", getenv("BUILD"));
    snprintf(share, sizeof share, "%s/share", getenv("BUILD"));
    SCOPED_FREE char *cases = xasprintf("[zoo/c]\n%s\n", keys);
    put(state, "cases/a/assignment.ini", "[assignment]\ntitle = A\n[problem zoo]\n");
    put(state, "cases/a/public.ini", hidden ? "" : cases);
    put(state, "cases/a/hidden.ini", hidden ? cases : "");
    loaded->course = (struct course){.root = *state, .share = share, .cache = cache};
    loaded->status = assignment_load(&loaded->assignment, &loaded->course, "a", true, &loaded->err);
}

static void put_zoo(void **state)
{
    put(state, "reference/zoo/problem.ini", ZOO);
    put(state, "reference/zoo/oracle.c", ZOO_ORACLE);
}

static struct testcase *load_one(struct loaded *loaded, void **state, const char *keys, bool hidden)
{
    load(loaded, state, keys, hidden);
    if (loaded->status || !loaded->assignment.exercises) {
        fail_msg("%s", loaded->err.text);
        abort();
    }
    return loaded->assignment.exercises[0].cases;
}

static void assert_refused(void **state, const char *keys, bool hidden, const char *cause)
{
    LOADED loaded = {0};
    load(&loaded, state, keys, hidden);
    assert_int_equal(loaded.status, -1);
    assert_contains(loaded.err.text, cause);
}

/* One input of a case, with room for outputs. */
struct call {
    const struct testcase *test;
    struct buffers room;
    struct instance truth;
    char why[PROBLEM_WHY_BYTES];
};

#define CALL SCOPED(call_close) struct call

static void call_open(struct call *call, const struct testcase *test, uint64_t seed)
{
    struct error err;
    call->test = test;
    assert_int_equal(buffers_open(&call->room, &test->plan, &err), 0);
    memcpy(call->truth.inputs, call->room.inputs, sizeof call->truth.inputs);
    call->truth.answer = xcalloc(test->plan.answer_bytes, 1);
    test->exercise->problem->generate(test->shape, seed, &call->truth);
    test->exercise->problem->solve(test->shape, &call->truth);
}

static void call_close(struct call *call)
{
    buffers_close(&call->room);
    free(call->truth.answer);
}

static bool passes(struct call *call)
{
    return call->test->exercise->problem->check(call->test->shape, &call->truth,
                                                (const void *const *)call->room.outputs, call->why);
}

enum { A, SUMS_BEFORE, MASK, P, W };
enum { SUMS, KEPT, RESULT };

static void solve_in_float(struct call *call, int m, int n)
{
    const float *a = call->room.inputs[A];
    const uint8_t *mask = call->room.inputs[MASK];
    float *sums = call->room.outputs[SUMS], *kept = call->room.outputs[KEPT];
    int *count = call->room.outputs[RESULT];
    memcpy(sums, call->room.inputs[SUMS_BEFORE], m * sizeof *sums);
    memset(kept, 0xFF, call->test->plan.output_bytes[KEPT]);
    *count = 0;
    for (int i = 0; i < m * n; i++) {
        sums[i / n] += 2 * a[i];
        if (mask[i])
            kept[(*count)++] = a[i];
    }
}

static void names_the_first_wrong_element(void **state)
{
    put_zoo(state);
    LOADED loaded = {0};
    const struct testcase *test = load_one(&loaded, state, "type = float\nm = 50\nn = 30", false);
    assert_int_equal(test->plan.starts_as[SUMS], SUMS_BEFORE + 1);
    assert_int_equal(test->plan.input_bytes[P], 24);
    assert_true(test->plan.flops == 3000);
    assert_true(test->plan.moved_bytes == 1500 * 9 + 50 * 8 + 24 + 8 + 4 + 4);
    CALL call = {0};
    call_open(&call, test, 1);
    solve_in_float(&call, 50, 30);
    assert_true(passes(&call));

    float *sums = call.room.outputs[SUMS], right = sums[7];
    const float wrong[] = {right * 1.001F + 0.001F, NAN, INFINITY};
    for (size_t i = 0; i < COUNT(wrong); i++) {
        sums[7] = sums[20] = wrong[i];
        assert_false(passes(&call));
        assert_contains(call.why, "sums[7]: expected ");
        assert_contains(call.why, "(2 of 50 wrong)");
    }
    solve_in_float(&call, 50, 30);
    int *count = call.room.outputs[RESULT];
    memset((float *)call.room.outputs[KEPT] + *count - 1, 0xFF, sizeof(float));
    assert_false(passes(&call));
    assert_contains(call.why, "but it was never written (1 of ");
    solve_in_float(&call, 50, 30);
    ++*count;
    assert_false(passes(&call));
    assert_contains(call.why, "the result: expected ");
}

static void draws_as_the_case_says(void **state)
{
    put_zoo(state);
    LOADED loaded = {0};
    const struct testcase *test =
        load_one(&loaded, state,
                 "type = int\nm = 1000\nn = 300\nmode = keep_all\nsums = uniform -n n\n"
                 "a = uniform -2^31 2^31 descending\nalpha = 0\np = constant -inf",
                 false);
    CALL first = {0};
    CALL again = {0};
    CALL other = {0};
    call_open(&first, test, 1);
    call_open(&again, test, 1);
    call_open(&other, test, 2);
    const int *a = first.room.inputs[A], *sums = first.room.inputs[SUMS_BEFORE];
    assert_memory_equal(a, again.room.inputs[A], test->plan.input_bytes[A]);
    assert_memory_not_equal(a, other.room.inputs[A], test->plan.input_bytes[A]);
    for (int i = 1; i < 300000; i++)
        assert_true(a[i] <= a[i - 1] && ((uint8_t *)first.room.inputs[MASK])[i] == 1);
    assert_true(a[0] > INT32_MAX - 20000 && a[299999] < INT32_MIN + 20000);
    int negative = 0;
    for (int i = 0; i < 1000; i++) {
        assert_true(sums[i] >= -300 && sums[i] < 300);
        negative += sums[i] < 0;
    }
    assert_in_range(negative, 400, 600);
    assert_true(((float *)first.room.inputs[P])[5] == -INFINITY);
}

static void crosses_lists_and_hides_hidden_sizes(void **state)
{
    put_zoo(state);
    LOADED public = {0};
    LOADED hidden = {0};
    const struct testcase *cases = load_one(&public, state, "m = 1, 2^4+1\nn = 3,  4", false);
    assert_int_equal(cases->exercise->case_count, 20);
    assert_string_equal(cases[10].name, "c-half-2^4+1-3");
    assert_string_equal(cases[10].shape_text, "type=half alpha=2 mode=plain m=17 n=3");
    cases = load_one(&hidden, state, "type = int\nm = 5, 9\nn = 1\nmode = plain, keep_all", true);
    assert_string_equal(cases[3].name, "c-2-keep_all");
}

static uint64_t derive(const void *secret, const char *label)
{
    return random_bits(*(const uint64_t *)secret, strlen(label));
}

static void the_secret_draws_a_size_that_the_problem_accepts(void **state)
{
    put_zoo(state);
    LOADED loaded = {0};
    const struct testcase *test = load_one(&loaded, state, "type = int\nm = 1\nn = 13..15", true);
    int seen[3] = {0};
    for (uint64_t secret = 0; secret < 60; secret++) {
        assert_int_equal(cases_draw(&loaded.assignment, derive, &secret, &loaded.err), 0);
        size_t n = test->plan.input_bytes[MASK];
        assert_in_range(n, 13, 15);
        seen[n - 13]++;
        SCOPED_FREE char *drawn = shape_describe(test);
        assert_contains(drawn, n == 13 ? "n=13" : "n=15");
    }
    assert_true(seen[0] && !seen[1] && seen[2]);
    assert_contains(test->shape_text, "n=13..15");
}

static void a_mistake_in_a_case_is_named(void **state)
{
    static const char *const MISTAKES[][2] = {
        {"m = 1\nn = 7", "public.ini:1: [zoo/c-float]: the problem requires m <= 1000"},
        {"m = 1,000\nn = 1", "public.ini:2: m is '1,000', but must be a whole number"},
        {"m = 1..5\nn = 1", "only a hidden case may have"},
        {"m = -1\nn = 1", "does not fit size_t"},
        {"m = 1000\nn = 2^30+2", "a would be larger than 8 GiB"},
        {"m = 1\nn = 1\nalpha = 0.5", "[zoo/c-int]: alpha is 0.5, which does not fit int"},
        {"m = 1\nn = 1\nmask = uniform 0 257", "mask: 'uniform 0 257' does not fit uint8"},
        {"m = 1\nn = 1\na = gauss", "'gauss' is none of: uniform"},
        {"m = 1\nn = 1\na = file ../zoo/oracle.c", "has no file '../zoo/oracle.c'"},
        {"m = 1, 1\nn = 1", "[zoo/c-float-1] was already given"},
    };
    put_zoo(state);
    for (size_t i = 0; i < COUNT(MISTAKES); i++)
        assert_refused(state, MISTAKES[i][0], false, MISTAKES[i][1]);
    assert_refused(state, "m = 1\nn = 7..7", true, "the problem requires");
    assert_refused(state, "m = 9..1\nn = 1", true, "must go upwards");
}

static void a_mistake_in_a_declaration_is_named(void **state)
{
    static const char *const MISTAKES[][2] = {
        {"void f(const float *x, float *y)", "problem.ini:2: write a buffer with its size"},
        {"void f(const float x[n])", "has no output"},
        {"void f(flaot y[n])", "'flaot' is not a type"},
        {"void f(T y[n])", "needs `types`"},
        {"void f(T y[n])\ntypes = int int32", "int32 is among the types twice"},
        {"void f(float y[n]", "expected a comma, or the last ')'"},
        {"void f(float y[])", "y needs from 1 to 6 sizes"},
        {"void f(float y[n^2])", "^ is no power"},
        {"void f(float K[k])", "two things are called 'K'"},
        {"void f(float y[n], int weight)", "'weight' cannot be a name here"},
        {"void f(float y[n])\ntolerance = 0,001", "problem.ini:3: tolerance is '0,001'"},
        {"void f(float y[n])\ntolerance = 1e-3 1e-4", "and one for each type that differs"},
        {"void f(const half x[n], float y[n])\ntolerance = half:0.1", "tolerance names 'half'"},
        {"void f(float y[n])\nstyle = device", "are written for `style = device`"},
        {"void f(float y[n])\n[inputs]\ny = bits", "f has no input called 'y'"},
        {"void f(float y[n])\n[input]", "[input] is not a section"},
        {"void f(float y[n])\nextends = zoo", "there is no folder reference/zoo"},
        {"void f(float y[n])\nscale = sqrt(k)", "problem.ini:3:"},
    };
    put(state, "reference/zoo/oracle.c", "#include \"declared.h\"\nORACLE {}\n");
    for (size_t i = 0; i < COUNT(MISTAKES); i++) {
        SCOPED_FREE char *text = xasprintf("[problem]\nfunction = %s\n", MISTAKES[i][0]);
        put(state, "reference/zoo/problem.ini", text);
        assert_refused(state, "n = 1", false, MISTAKES[i][1]);
    }
}

static void extends_a_problem_with_data_files(void **state)
{
    put(state, "reference/base/problem.ini",
        "[problem]\nfunction = void f(const T x[n], T y[n])\ntypes = float\nreads_all = yes\n");
    put(state, "reference/base/oracle.c",
        "#include \"declared.h\"\nORACLE_FOR(i, n) { y[i] = x[i]; }\n");
    put(state, "reference/zoo/problem.ini", "[problem]\nextends = base\ntypes = int64\n");
    put(state, "reference/zoo/data/saved.csv",
        "\xEF\xBB\xBF"
        "9007199254740993, -2\r\n3\r\n\r\n");
    put(state, "reference/zoo/data/heading.csv", "1\nx,y\n");
    put(state, "reference/zoo/stray.csv", "1");
    put(state, "reference/zoo/hidden/raw.bin", "AAAAAAAA");
    LOADED loaded = {0};
    CALL call = {0};
    const struct testcase *test = load_one(&loaded, state, "n = 3\nx = file data/saved.csv", false);
    assert_false(test->plan.reads_all);
    call_open(&call, test, 1);
    memcpy(call.room.outputs[0], (int64_t[]){9007199254740993, -2, 3}, 3 * sizeof(int64_t));
    assert_true(passes(&call));
    ((int64_t *)call.room.outputs[0])[0]--;
    assert_false(passes(&call));
    assert_contains(call.why, "y[0]: expected 9007199254740993, got 9007199254740992");

    assert_refused(state, "n = 3\nx = file data/heading.csv", false,
                   "heading.csv:2: 'x' is no int64");
    assert_refused(state, "n = 1\nx = file stray.csv", false, "data lies in its folder data/");
    assert_refused(state, "n = 2\nx = file hidden/raw.bin", true,
                   "holds 1 numbers of type int64, and this case takes 2");
    assert_refused(state, "n = 1\nx = file hidden/raw.bin\ntimed = yes", true,
                   "a remembered answer would win");

    LOADED noted = {0};
    LOADED edited = {0};
    put(state, "reference/zoo/README.md", "A note.");
    load_one(&noted, state, "n = 3\nx = file data/saved.csv", false);
    assert_string_equal(noted.assignment.version, loaded.assignment.version);
    put(state, "reference/zoo/data/saved.csv", "1 2 3");
    load_one(&edited, state, "n = 3\nx = file data/saved.csv", false);
    assert_string_not_equal(edited.assignment.version, loaded.assignment.version);
}

/* x[0] lies just above the midpoint of the halves 1 and 1 + 2^-10. */
static void a_tolerance_finer_than_the_type_allows_either_rounding(void **state)
{
    put(state, "reference/zoo/problem.ini",
        "[problem]\nfunction = void f(const double x[1], half y[1], float3 z[1])\n"
        "tolerance = 1e-5 float:0.1\n[inputs]\nx = constant 1.000489\n");
    put(state, "reference/zoo/oracle.c",
        "#include \"declared.h\"\nORACLE { y[0] = x[0]; z[0] = z[1] = z[2] = 1; }\n");
    LOADED loaded = {0};
    const struct testcase *cases = load_one(&loaded, state, "", false);
    CALL call = {0};
    call_open(&call, cases, 1);
    memcpy(call.room.outputs[1], (float[]){1, 1.05F, 1}, 3 * sizeof(float));
    for (uint16_t bits = 0x3BFF; bits <= 0x3C02; bits++) {
        *(uint16_t *)call.room.outputs[0] = bits;
        assert_int_equal(passes(&call), bits == 0x3C00 || bits == 0x3C01);
    }
}

static void finds_items_that_share_or_read_a_part_of_the_answer(void **state)
{
    put(state, "reference/zoo/problem.ini",
        "[problem]\nfunction = void f(const int x[n], inout int y[n])\n"
        "[keys]\nitems = apart | sum | scan\n");
    put(state, "reference/zoo/oracle.c",
        "#include \"declared.h\"\nORACLE_FOR(i, n) {\n"
        "    y[items == SUM ? i % 2 : i] += x[i] + (items == SCAN && i ? y[i - 1] : 0); }\n");
    LOADED loaded = {0};
    const struct testcase *cases =
        load_one(&loaded, state, "n = 20\nitems = apart, sum, scan", false);
    for (int i = 0; i < 3; i++) {
        CALL call = {0};
        call_open(&call, &cases[i], 1);
        assert_int_equal(calls_items_are_independent(cases[i].shape, &call.truth), i == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(names_the_first_wrong_element),
        FILE_TEST(draws_as_the_case_says),
        FILE_TEST(crosses_lists_and_hides_hidden_sizes),
        FILE_TEST(the_secret_draws_a_size_that_the_problem_accepts),
        FILE_TEST(a_mistake_in_a_case_is_named),
        FILE_TEST(a_mistake_in_a_declaration_is_named),
        FILE_TEST(extends_a_problem_with_data_files),
        FILE_TEST(a_tolerance_finer_than_the_type_allows_either_rounding),
        FILE_TEST(finds_items_that_share_or_read_a_part_of_the_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
