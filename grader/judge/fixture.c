#include "judge/fixture.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "base/cache.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/text.h"
#include "kit/parallel.h"
#include "kit/random.h"

enum { COPY_CHUNK_BYTES = 1 << 20, READ_BYTES_PER_MS = 1 << 19 };

static uint64_t seed_of(const struct fixture *fixture, uint32_t number)
{
    const struct testcase *test = fixture->test;
    const struct seeds *seeds = &fixture->judging->seeds;
    SCOPED_FREE char *label = xasprintf("%s/%s/%" PRIu32, test->exercise->name, test->name, number);
    bool is_secret = test->hidden || fixture->judging->has_only_secret_data;
    return is_secret ? seeds->derive(seeds->secret, label)
                     : fingerprint_text(FINGERPRINT_START, label);
}

static int map_buffer(void **buffer, size_t bytes, struct error *err)
{
    return (*buffer = memory_map(bytes + 1, err)) ? 0 : -1;
}

static int map_instance(struct instance *instance, const struct plan *plan, bool with_inputs,
                        struct error *err)
{
    for (int i = 0; with_inputs && i < PROBLEM_MAX_BUFFERS; i++)
        if (map_buffer(&instance->inputs[i], plan->input_bytes[i], err))
            return -1;
    return map_buffer(&instance->answer, plan->answer_bytes, err);
}

static void unmap_buffer(void *buffer, size_t bytes)
{
    if (buffer)
        munmap(buffer, bytes + 1);
}

static void unmap_instance(struct instance *instance, const struct plan *plan)
{
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        unmap_buffer(instance->inputs[i], plan->input_bytes[i]);
    unmap_buffer(instance->answer, plan->answer_bytes);
}

int buffers_open(struct buffers *buffers, const struct plan *plan, struct error *err)
{
    *buffers = (struct buffers){.plan = plan};
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        if (map_buffer(&buffers->inputs[i], plan->input_bytes[i], err) ||
            map_buffer(&buffers->outputs[i], plan->output_bytes[i], err))
            return -1;
    return 0;
}

void buffers_close(struct buffers *buffers)
{
    for (int i = 0; buffers->plan && i < PROBLEM_MAX_BUFFERS; i++) {
        unmap_buffer(buffers->inputs[i], buffers->plan->input_bytes[i]);
        unmap_buffer(buffers->outputs[i], buffers->plan->output_bytes[i]);
    }
    *buffers = (struct buffers){0};
}

/* Intake takes ids that differ only in letter case or in leading zeros for the same student's. */
void fixture_personalise(const struct exercise *exercise, const char *student, void *shape,
                         char *text)
{
    if (!exercise->problem->personalise || !student)
        return;
    SCOPED_FREE char *label = xasprintf("%s/%s", exercise->name, student + strspn(student, "0"));
    for (char *letter = label; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    exercise->problem->personalise(shape, fingerprint_text(FINGERPRINT_START, label), text);
}

static void reset_shape(struct fixture *fixture)
{
    const struct exercise *exercise = fixture->test->exercise;
    char unused[PROBLEM_WHY_BYTES];
    memcpy(fixture->shape, fixture->test->shape, exercise->problem->shape_bytes);
    fixture_personalise(exercise, fixture->judging->student, fixture->shape, unused);
}

double fixture_shrink(struct fixture *fixture, int step, double share)
{
    reset_shape(fixture);
    return fixture->test->exercise->problem->shrink(fixture->shape, step, share);
}

static bool recall_answer(const char *path, void *answer, size_t bytes)
{
    SCOPED_BUFFER struct buffer kept = {0};
    if (!cache_read(path, bytes, &kept) || kept.length != bytes)
        return false;
    memcpy(answer, kept.data, bytes);
    return true;
}

struct digest {
    const uint64_t *words;
    _Atomic uint64_t sum;
};

static void digest_piece(void *context, size_t begin, size_t end)
{
    struct digest *digest = context;
    uint64_t sum = 0;
    for (size_t i = begin; i < end; i++)
        sum += random_bits(digest->words[i], i);
    digest->sum += sum;
}

/* An answer is kept under the very inputs that it answers, whatever the generator read to make
 * them. */
static uint64_t add_inputs(uint64_t key, const struct instance *instance, const struct plan *plan)
{
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        struct digest digest = {instance->inputs[i], 0};
        size_t bytes = plan->input_bytes[i], words = bytes / sizeof(uint64_t);
        parallel_for(words, PARALLEL_STREAM_GRAIN, digest_piece, &digest);
        key = fingerprint_bytes(random_bits(key, digest.sum), digest.words + words,
                                bytes % sizeof(uint64_t));
    }
    return key;
}

/* Makes input 0. Whoever needs its answer first computes it, and the rest of the class reads it,
 * unless reading would take longer. */
static int make_base(const struct fixture *fixture, struct instance *base, struct error *err)
{
    const struct testcase *test = fixture->test;
    const struct problem *problem = test->exercise->problem;
    uint64_t seed = seed_of(fixture, 0);
    problem->generate(fixture->shape, seed, base);
    if (!problem->solve)
        return 0;
    uint64_t key = fingerprint_text(test->exercise->version, test->shape_text);
    key = add_inputs(key, base, &test->plan);
    if (problem->personalise && fixture->judging->student)
        key = fingerprint_text(key, fixture->judging->student);
    SCOPED_FREE char *path = xasprintf("%s/%016" PRIx64, fixture->judging->oracles,
                                       fingerprint_bytes(key, &seed, sizeof seed));
    if (recall_answer(path, base->answer, test->plan.answer_bytes))
        return 0;
    SCOPED_CLOSE int lock_fd = file_lock_for(path, err);
    if (lock_fd < 0)
        return -1;
    if (recall_answer(path, base->answer, test->plan.answer_bytes))
        return 0;
    double start_ms = clock_ms();
    problem->solve(fixture->shape, base);
    if (clock_ms() - start_ms < (double)test->plan.answer_bytes / READ_BYTES_PER_MS)
        return 0;
    return cache_write(path, base->answer, test->plan.answer_bytes, err);
}

int fixture_open(struct fixture *fixture, const struct judging *judging,
                 const struct testcase *test, struct error *err)
{
    *fixture = (struct fixture){.judging = judging, .test = test};
    fixture->shape = xcalloc(1, test->exercise->problem->shape_bytes);
    reset_shape(fixture);
    bool varies = test->exercise->problem->vary;
    if (map_instance(&fixture->current, &test->plan, !varies, err))
        return -1;
    if (!varies)
        return 0;
    return map_instance(&fixture->base, &test->plan, true, err) ||
                   make_base(fixture, &fixture->base, err)
               ? -1
               : 0;
}

struct copy {
    char *to;
    const char *from;
};

static void copy_range(void *context, size_t begin, size_t end)
{
    const struct copy *copy = context;
    memcpy(copy->to + begin, copy->from + begin, end - begin);
}

static void copy_inputs(void *const to[], const struct instance *from, const struct plan *plan)
{
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        parallel_for(plan->input_bytes[i], COPY_CHUNK_BYTES, copy_range,
                     &(struct copy){to[i], from->inputs[i]});
}

void fixture_derive(struct fixture *fixture, uint32_t number, void *const inputs[])
{
    const struct problem *problem = fixture->test->exercise->problem;
    struct instance made = {.answer = fixture->current.answer};
    memcpy(made.inputs, inputs, sizeof made.inputs);
    if (problem->vary) {
        problem->vary(fixture->shape, seed_of(fixture, number), &fixture->base, &made);
        return;
    }
    problem->generate(fixture->shape, seed_of(fixture, number), &made);
    if (problem->solve)
        problem->solve(fixture->shape, &made);
}

int fixture_write(struct fixture *fixture, uint32_t number, void *const inputs[], struct error *err)
{
    const struct testcase *test = fixture->test;
    const struct problem *problem = test->exercise->problem;
    struct instance *current = &fixture->current;
    if (problem->vary && number) {
        fixture_derive(fixture, number, inputs);
        return 0;
    }
    if (problem->vary)
        memcpy(current->answer, fixture->base.answer, test->plan.answer_bytes);
    else if (number)
        fixture_derive(fixture, number, current->inputs);
    else if (make_base(fixture, current, err))
        return -1;
    /* The runner gets a copy, since it could change its input to suit its answer. */
    copy_inputs(inputs, problem->vary ? &fixture->base : current, &test->plan);
    return 0;
}

bool fixture_check(const struct fixture *fixture, const void *const outputs[], char *why)
{
    const struct testcase *test = fixture->test;
    return test->exercise->problem->check(fixture->shape, &fixture->current, outputs, why);
}

void fixture_remark(const struct fixture *fixture, const void *const outputs[], char *text)
{
    const struct problem *problem = fixture->test->exercise->problem;
    *text = '\0';
    if (!problem->remark || fixture->test->hidden)
        return;
    problem->remark(fixture->shape, &fixture->current, outputs, text);
    SCOPED_FREE char *safe = text_from_bytes(text, strlen(text));
    snprintf(text, PROBLEM_REMARK_BYTES, "%s", safe);
}

void fixture_close(struct fixture *fixture)
{
    if (!fixture->test)
        return;
    unmap_instance(&fixture->base, &fixture->test->plan);
    unmap_instance(&fixture->current, &fixture->test->plan);
    free(fixture->shape);
    *fixture = (struct fixture){0};
}
