#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "scoreboard/excerpt.h"
#include "scoreboard/traits.h"

enum { MOST_SHAPES = 4 };

/* Commas part the shapes. */
static void assert_traits(const char *failed, const char *passed, const char *expected)
{
    struct list settings[2][MOST_SHAPES] = {0};
    const struct list *items[2][MOST_SHAPES];
    struct shapes sides[2] = {{items[0], 0}, {items[1], 0}};
    for (int side = 0; side < 2; side++) {
        SCOPED_LIST struct list shapes = {0};
        list_split(&shapes, side ? passed : failed, ",");
        for (size_t i = 0; i < shapes.count; i++) {
            list_split(&settings[side][i], shapes.items[i], " ");
            items[side][sides[side].count++] = &settings[side][i];
        }
    }
    SCOPED_BUFFER struct buffer text = {0};
    traits_describe(&sides[0], &sides[1], &text);
    for (size_t i = 0; i < MOST_SHAPES; i++) {
        list_free(&settings[0][i]);
        list_free(&settings[1][i]);
    }
    assert_string_equal(buffer_text(&text), expected);
}

static void a_trait_is_true_of_every_failure_and_of_no_pass(void **state)
{
    (void)state;
    assert_traits("type=float n=1,type=float n=9", "type=int n=2,type=half n=7", "type is float");
    assert_traits("dim=1,dim=64", "dim=32,dim=32", "dim is not 32");
    assert_traits("n=4096 k=1,n=9000 k=2", "n=7 k=5,n=100 k=3",
                  "n is 4096 or more; k is 2 or less");
    assert_traits("n=1000,n=33", "n=128,n=4096,n=0", "n is not a multiple of 128");
}

static void one_exception_or_too_few_shapes_give_no_trait(void **state)
{
    (void)state;
    assert_traits("type=float,type=float", "type=int,type=float", "");
    assert_traits("dim=1,dim=32", "dim=32,dim=32", "");
    assert_traits("n=1000,n=256", "n=128,n=4096", "");
    assert_traits("x=0.5,x=0.75", "x=1.5,x=2.5", "");
    assert_traits("type=float", "type=int,type=int", "");
    assert_traits("a=1 b=2,a=1", "a=1,plain", "");
}

static void an_excerpt_has_the_signs_outside_comments_and_the_lines_that_are_named(void **state)
{
    (void)state;
    struct excerpt excerpt = excerpt_find("src/a.cu",
                                          "// cub::Sort\n"
                                          "/* thrust::\n"
                                          "   cub:: */ int x;\n"
                                          "/* why */ cub::Sort(x);\n"
                                          "int y;\n"
                                          "thrust::sort(y);",
                                          "cub:: thrust::", "at a.cu:5 and b.cu:1");
    assert_int_equal(excerpt.count, 3);
    assert_int_equal(excerpt.lines[0].number, 4);
    assert_int_equal(excerpt.lines[1].number, 5);
    assert_memory_equal(excerpt.lines[2].text, "thrust::sort(y);", excerpt.lines[2].length);

    excerpt = excerpt_find("a.cu", "x\nx\nx\nx\nx\nx\nx\nx\nx\nx\n", "x", "");
    assert_int_equal(excerpt.count, EXCERPT_MOST_LINES);
    assert_int_equal(excerpt.left_out, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trait_is_true_of_every_failure_and_of_no_pass),
        cmocka_unit_test(one_exception_or_too_few_shapes_give_no_trait),
        cmocka_unit_test(an_excerpt_has_the_signs_outside_comments_and_the_lines_that_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
