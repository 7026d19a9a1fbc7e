#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "judge/verdict.h"

static enum verdict decide(enum ending ending, const char *mistake, struct reply reply,
                           bool emulated)
{
    struct judgement judgement;
    verdict_decide(&(struct observation){ending, "ended", mistake, &reply, emulated, ""},
                   &judgement);
    return judgement.verdict;
}

static void no_reply_turns_a_failure_into_a_pass(void **state)
{
    (void)state;
    for (int bits = 0; bits < 64; bits++) {
        struct reply reply = {.out_of_memory = bits & 1, .broken = bits & 2};
        reply.cuda_error[0] = bits & 4;
        reply.exception[0] = bits & 8;
        reply.fault[0] = bits & 16;
        reply.needs_gpu[0] = bits & 32;
        assert_true(verdict_is_failure(decide(ENDING_NONE, "wrong", reply, false)));
        for (enum ending ending = ENDING_EXITED; ending <= ENDING_TASK_LIMIT; ending++)
            assert_true(verdict_is_failure(decide(ending, NULL, reply, false)));
    }
}

static void only_the_emulator_can_ask_for_a_gpu(void **state)
{
    (void)state;
    struct reply reply = {.needs_gpu = "an instruction"};
    assert_int_equal(decide(ENDING_EXITED, NULL, reply, true), VERDICT_NEEDS_GPU);
    assert_int_equal(decide(ENDING_EXITED, NULL, reply, false), VERDICT_CRASHED);
}

static void the_first_cause_names_the_failure(void **state)
{
    (void)state;
    struct reply reply = {.cuda_error = "an error"};
    assert_int_equal(decide(ENDING_NONE, "wrong", reply, false), VERDICT_CUDA_ERROR);
    assert_int_equal(decide(ENDING_EXITED, NULL, reply, false), VERDICT_CUDA_ERROR);
    assert_int_equal(decide(ENDING_TIME_LIMIT, NULL, reply, false), VERDICT_TIMED_OUT);
    reply.out_of_memory = true;
    assert_int_equal(decide(ENDING_SIGNALLED, NULL, reply, false), VERDICT_OUT_OF_MEMORY);
}

static void a_right_answer_passes_unless_the_device_broke(void **state)
{
    (void)state;
    struct reply reply = {.cuda_error = "an error", .out_of_memory = true};
    assert_int_equal(decide(ENDING_NONE, NULL, reply, false), VERDICT_PASSED);
    reply = (struct reply){.cuda_error = "an error", .broken = true};
    assert_int_equal(decide(ENDING_NONE, NULL, reply, false), VERDICT_CUDA_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_reply_turns_a_failure_into_a_pass),
        cmocka_unit_test(only_the_emulator_can_ask_for_a_gpu),
        cmocka_unit_test(the_first_cause_names_the_failure),
        cmocka_unit_test(a_right_answer_passes_unless_the_device_broke),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
