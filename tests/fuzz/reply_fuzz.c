/* Whatever a runner leaves in the shared memory, what the grader makes of it is text, and nothing
 * in it lets a wrong answer pass. */
#include "judge/runner.c" // NOLINT(bugprone-suspicious-include): for take_reply

#include "judge/evidence.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void require_text(const char *text)
{
    require(text_is_utf8(text, strlen(text)) && !strchr(text, '\033'));
}

/* A reply is large, so the input is a list of changes: where, how often, how long, and the bytes.
 */
static void scribble(struct reply *reply, const uint8_t *data, size_t size)
{
    while (size > 4) {
        size_t at = (data[0] | data[1] << 8) % sizeof *reply, times = 1 + data[2];
        size_t length = data[3] < size - 4 ? data[3] : size - 4;
        for (size_t i = 0; i < times * length && at + i < sizeof *reply; i++)
            ((uint8_t *)reply)[at + i] = data[4 + i % length];
        data += 4 + length;
        size -= 4 + length;
    }
}

static void check_verdict(const struct reply *reply, enum ending ending, bool is_wrong,
                          bool emulated)
{
    struct observation seen = {ending, "ended", is_wrong ? "wrong" : NULL, reply, emulated, ""};
    struct judgement judgement = {0};
    verdict_decide(&seen, &judgement);
    require(judgement.verdict != VERDICT_PASSED || (ending == ENDING_NONE && !is_wrong));
    require(judgement.verdict != VERDICT_NEEDS_GPU || emulated);
    require_text(judgement.detail);
    require_text(judgement.warning);
}

static void check_evidence(const struct trace *trace, bool links_library)
{
    SCOPED_LIST struct list names = {0};
    list_add(&names, links_library ? "cublasCreate_v2" : "cudaMalloc");
    SCOPED_RUN_RESULT struct run_result result = {0};
    evidence_weigh(&(struct evidence){"problem", &names, &names, {true}, "case", .trace = trace},
                   &result);
    for (size_t i = 0; i < result.finding_count; i++)
        require_text(result.findings[i].detail);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    struct mailbox mailbox = {0};
    struct runner runner = {.memory = (char *)&mailbox};
    scribble(&mailbox.reply, data + 1, size - 1);
    take_reply(&runner);
    check_verdict(&runner.reply, data[0] >> 3 & 7, data[0] & 1, data[0] & 2);
    check_evidence(&runner.reply.trace, data[0] & 4);
    return 0;
}
