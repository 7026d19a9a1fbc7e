#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "kit/half.h"

enum { HALF_INFINITY = 0x7C00, HALF_SIGN = 0x8000 };

static void known_values_have_their_bits(void **state)
{
    (void)state;
    assert_int_equal(half_from_float(1), 0x3C00);
    assert_int_equal(half_from_float(-2.5F), 0xC100);
    assert_int_equal(half_from_float(65504), 0x7BFF);
    assert_int_equal(half_from_float(0x1p-24F), 1);
    assert_int_equal(bfloat16_from_float(-2.5F), 0xC020);
    assert_int_equal(half_from_float(65520), HALF_INFINITY);
    assert_true(isnan(half_to_float(0xFFFF)) && isnan(half_to_float(half_from_float(NAN))));
}

static void every_half_comes_back_and_a_tie_goes_to_the_even_one(void **state)
{
    (void)state;
    for (int bits = 0; bits < HALF_INFINITY; bits++) {
        float value = half_to_float(bits), middle = (value + half_to_float(bits + 1)) / 2;
        assert_int_equal(half_from_float(value), bits);
        assert_int_equal(half_from_float(-value), bits | HALF_SIGN);
        assert_int_equal(half_from_float(middle), bits + bits % 2);
        middle = bfloat16_to_float(bits) / 2 + bfloat16_to_float(bits + 1) / 2;
        assert_int_equal(bfloat16_from_float(bfloat16_to_float(bits)), bits);
        assert_int_equal(bfloat16_from_float(middle), bits + bits % 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_have_their_bits),
        cmocka_unit_test(every_half_comes_back_and_a_tie_goes_to_the_even_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
