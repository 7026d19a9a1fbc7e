#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "kit/random.h"
#include "similarity/padding.h"
#include "similarity/similarity.h"

#define SCOPED_CODE SCOPED(code_free)

static struct code code_of(const char *text)
{
    struct code code = {0};
    code_add_file(&code, "a.cu", text, strlen(text));
    return code;
}

static void assert_same_code(const char *one, const char *other, size_t statements)
{
    SCOPED_CODE struct code a = code_of(one), b = code_of(other);
    assert_int_equal(a.count, statements);
    assert_int_equal(b.count, statements);
    for (size_t i = 0; i < statements; i++) {
        assert_int_equal(a.statements[i].length, b.statements[i].length);
        assert_memory_equal(a.tokens + a.statements[i].start, b.tokens + b.statements[i].start,
                            a.statements[i].length * sizeof *a.tokens);
    }
}

static void braces_qualifiers_and_values_make_no_difference(void **state)
{
    (void)state;
    assert_same_code(
        "for (i = 0; i < n; i++) if (f(i)) x = 1; else puts(\"a\");",
        "for(i=0;i<n;i++){\n if (f(i)) { x = 0x1p-3f;; } else { std::puts(\"};\"); } }", 4);
    assert_same_code("int n = 1'024;", "static const int n = .5e+3;", 1);
}

static void comments_and_strings_hold_no_code(void **state)
{
    (void)state;
    assert_same_code("a = 'x'; b = \"\";",
                     "a = '\\''; // c; \\\n d;\n/* e; */ b = R\"x(\"; f)\")x\";", 2);
}

static void any_kind_of_line_end_ends_a_comment(void **state)
{
    (void)state;
    assert_same_code("a; // x\r\nb;", "#include <x>\ra; // x\rb;", 2);
}

static void only_a_define_is_kept_of_the_directives(void **state)
{
    (void)state;
    assert_same_code("#define N (a + 1)\nb;",
                     "\xEF\xBB\xBF#include <x>\r\n#error don't\r\n # define N \\\r\n (a + 2)\r\nb;",
                     2);
}

static void routine_calls_are_left_out(void **state)
{
    (void)state;
    assert_same_code("a; b;", "CHECK(cudaMalloc(&p, n)); a; std::cout << a; b; cudaFree(p);", 2);
}

static size_t count_kept(const char *text)
{
    SCOPED_CODE struct code code = code_of(text);
    padding_drop(&code);
    return code.count;
}

static void what_nothing_reads_is_padding(void **state)
{
    (void)state;
    assert_int_equal(count_kept(""), 0);
    assert_int_equal(count_kept("if (0) { int u = n; u++; (void)u; }"), 0);
    assert_int_equal(count_kept("int u = 1; int v = u; if (v > 3) v = 0;"), 0);
    assert_int_equal(count_kept("float u[4]; for (int i = 0; i < 4; i++) u[i] = 0;"), 0);
}

static void what_reaches_a_result_is_no_padding(void **state)
{
    (void)state;
    assert_int_equal(count_kept("int u = 1; u++; return u;"), 3);
    assert_int_equal(count_kept("void f(int *out) { int u = 1; out[0] = u; }"), 3);
    assert_int_equal(count_kept("float *row = out + 1; int u = 1; row[0] = u;"), 3);
    assert_int_equal(count_kept("auto row = out + 1; int u = 1; row[0] = u;"), 3);
    assert_int_equal(count_kept("int u = 1; if (u < n) break; __syncthreads();"), 4);
    assert_int_equal(count_kept("int u = 1; kernel<<<u, 1>>>();"), 2);
}

static void a_statement_knows_its_lines(void **state)
{
    (void)state;
    SCOPED_CODE struct code code = code_of("/* one\ntwo */ a;\n\nf(b,\n  c);");
    assert_int_equal(code.statements[0].line, 2);
    assert_int_equal(code.statements[1].line, 4);
    assert_int_equal(code.statements[1].last_line, 5);
}

/* The text has no NUL after it, so that a sanitizer sees any read past its end. */
static void any_bytes_are_read_and_match_themselves(void **state)
{
    (void)state;
    static const char BYTES[] = "\n\n\n;;;;(((){}\"'\\/*#R.1e+-<=&|abc   \xEF\0";
    for (uint64_t seed = 0; seed < 200; seed++) {
        size_t length = seed < 190 ? 1 + seed % 40 : 20000;
        SCOPED_FREE char *text = xcalloc(length, 1);
        for (size_t i = 0; i < length; i++)
            text[i] = BYTES[(size_t)(random_unit(seed, i) * (sizeof BYTES - 1))];
        SCOPED_CODE struct code code = {0};
        SCOPED_ARENA struct arena arena = {0};
        code_add_file(&code, "a.cu", text, length);
        const struct work works[] = {{code, 0}, {code, 1}};
        struct similar_pairs pairs = similarity_find(&arena, works, 2, &(struct code){0});
        assert_int_equal(pairs.count, seed >= 190);
        assert_true(!pairs.count || pairs.items[0].sides[0].share == 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(braces_qualifiers_and_values_make_no_difference),
        cmocka_unit_test(comments_and_strings_hold_no_code),
        cmocka_unit_test(any_kind_of_line_end_ends_a_comment),
        cmocka_unit_test(only_a_define_is_kept_of_the_directives),
        cmocka_unit_test(routine_calls_are_left_out),
        cmocka_unit_test(what_nothing_reads_is_padding),
        cmocka_unit_test(what_reaches_a_result_is_no_padding),
        cmocka_unit_test(a_statement_knows_its_lines),
        cmocka_unit_test(any_bytes_are_read_and_match_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
