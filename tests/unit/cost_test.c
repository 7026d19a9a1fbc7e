#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "profile/cost.h"

static void assert_occupancy(uint64_t threads, unsigned registers, uint64_t shared_bytes,
                             unsigned warps, enum occupancy_limit limit)
{
    struct launch_counts shape = {.threads = threads, .shared_bytes = shared_bytes};
    assert_int_equal(cost_occupancy(&shape, registers).warps, warps);
    assert_int_equal(cost_occupancy(&shape, registers).limit, limit);
}

static void occupancy_is_set_by_the_scarcest_resource(void **state)
{
    (void)state;
    assert_occupancy(256, 32, 0, 64, LIMIT_NONE);
    assert_occupancy(256, 0, 0, 64, LIMIT_NONE);
    assert_occupancy(256, 33, 0, 48, LIMIT_REGISTERS);
    assert_occupancy(128, 255, 0, 8, LIMIT_REGISTERS);
    assert_occupancy(1024, 65, 0, 0, LIMIT_REGISTERS);
    assert_occupancy(128, 32, 40 << 10, 16, LIMIT_SHARED);
    assert_occupancy(128, 32, (40 << 10) + 1, 12, LIMIT_SHARED);
    assert_occupancy(32, 16, 0, 32, LIMIT_BLOCK_SIZE);
    assert_occupancy(768, 16, 0, 48, LIMIT_BLOCK_SIZE);
}

static void a_small_grid_stretches_a_kernel_by_the_share_of_its_work(void **state)
{
    (void)state;
    struct launch_counts shapes[] = {{.blocks = 4096, .threads = 256, .instructions = 99},
                                     {.blocks = 1, .threads = 1024, .instructions = 1}};
    struct kernel_counts kernel = {.shapes = shapes, .shape_count = 2};
    assert_float_equal(cost_stretch(&kernel, false), 0.99 + 0.01 * CARD_MULTIPROCESSORS, 1e-6);
    assert_float_equal(cost_stretch(&kernel, true), 1, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(occupancy_is_set_by_the_scarcest_resource),
        cmocka_unit_test(a_small_grid_stretches_a_kernel_by_the_share_of_its_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
