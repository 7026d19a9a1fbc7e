#include "judge/verdict.h"

#include <stdarg.h>
#include <stdio.h>

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"undecided",     "passed",     "wrong_answer",
                                        "crashed",       "cuda_error", "timed_out",
                                        "out_of_memory", "not_built",  "needs_gpu"};
    return names[verdict];
}

bool verdict_is_failure(enum verdict verdict)
{
    return verdict != VERDICT_NONE && verdict != VERDICT_PASSED && verdict != VERDICT_NEEDS_GPU;
}

bool verdict_is_shortage(enum verdict verdict)
{
    return verdict == VERDICT_TIMED_OUT || verdict == VERDICT_OUT_OF_MEMORY;
}

PRINTF_LIKE(3)
static void decide(struct judgement *judgement, enum verdict verdict, const char *format, ...)
{
    judgement->verdict = verdict;
    va_list args;
    va_start(args, format);
    vsnprintf(judgement->detail, sizeof judgement->detail, format, args);
    va_end(args);
}

/* The first cause goes before its symptom: a failed allocation explains the CUDA error, and that
 * explains the exit or the wrong answer. */
static void explain_failure(const struct observation *seen, struct judgement *judgement)
{
    const struct reply *reply = seen->reply;
    const char *cuda = *reply->fault ? reply->fault : reply->cuda_error;
    if (reply->out_of_memory)
        decide(judgement, VERDICT_OUT_OF_MEMORY, "an allocation failed: %s",
               *cuda ? cuda : reply->exception);
    else if (*reply->cuda_error && (seen->ending == ENDING_NONE || seen->ending == ENDING_EXITED))
        decide(judgement, VERDICT_CUDA_ERROR, "%s", cuda);
    else if (seen->ending == ENDING_NONE)
        decide(judgement, VERDICT_WRONG_ANSWER, "%s", seen->mistake ? seen->mistake : "broken");
    else if (*reply->exception)
        decide(judgement, VERDICT_CRASHED, "an exception was thrown: %s", reply->exception);
    else if (seen->ending == ENDING_EXITED && seen->mistake)
        decide(judgement, VERDICT_CRASHED, "the program %s, and %s", seen->how_it_ended,
               seen->mistake);
    else
        decide(judgement, VERDICT_CRASHED, "the program %s%s%s%s", seen->how_it_ended,
               seen->early_end, *cuda ? ": " : "", cuda);
}

void verdict_decide(const struct observation *seen, struct judgement *judgement)
{
    const struct reply *reply = seen->reply;
    snprintf(judgement->warning, sizeof judgement->warning, "%s", reply->warning);
    if (seen->emulated && *reply->needs_gpu) {
        decide(judgement, VERDICT_NEEDS_GPU, "%s", reply->needs_gpu);
    } else if (seen->ending == ENDING_TIME_LIMIT) {
        decide(judgement, VERDICT_TIMED_OUT, "the call %s", seen->how_it_ended);
    } else if (seen->ending == ENDING_MEMORY_LIMIT) {
        decide(judgement, VERDICT_OUT_OF_MEMORY, "the program %s", seen->how_it_ended);
    } else if (seen->ending != ENDING_NONE || seen->mistake || reply->broken) {
        explain_failure(seen, judgement);
    } else {
        decide(judgement, VERDICT_PASSED, "%s", "");
        if (*reply->cuda_error && !*reply->warning)
            snprintf(judgement->warning, sizeof judgement->warning,
                     "the answer is right, but the call ran into a CUDA error: %s",
                     reply->cuda_error);
    }
}
