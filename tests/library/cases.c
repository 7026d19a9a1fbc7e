/* usage: library-cases COURSE ASSIGNMENT PATTERN
 *
 * Hands the cases of declared problems to tensors.py, which is in another process. For each case
 * whose PROBLEM/NAME fits, it makes the inputs and the answer in shared memory, and describes them
 * in a line of JSON. It then checks the outputs once for each "c" that it reads, until an "n". */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/text.h"
#include "course/cases.h"
#include "declared/layout.h"
#include "kit/random.h"

enum { ALIGNMENT = 4096, SEED = 271828 };

/* The inputs, the outputs and the answer, one after another in a file without a name. */
struct memory {
    int file;
    char *start;
    size_t bytes;
    struct instance truth;
    const void *outputs[PROBLEM_MAX_BUFFERS];
};

static void memory_free(struct memory *memory)
{
    if (memory->start)
        munmap(memory->start, memory->bytes);
    close(memory->file);
}

static int memory_make(struct memory *memory, const struct plan *plan, struct error *err)
{
    memory->bytes = plan->answer_bytes;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        memory->bytes +=
            roundup(plan->input_bytes[i], ALIGNMENT) + roundup(plan->output_bytes[i], ALIGNMENT);
    memory->file = memfd_create("case", 0);
    if (memory->file < 0 || ftruncate(memory->file, (off_t)memory->bytes))
        return error_errno(err, "cannot make shared memory");
    char *at = mmap(NULL, memory->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory->file, 0);
    if (at == MAP_FAILED)
        return error_errno(err, "cannot map shared memory");
    memory->start = at;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        memory->truth.inputs[i] = at;
        memory->outputs[i] = at += roundup(plan->input_bytes[i], ALIGNMENT);
        at += roundup(plan->output_bytes[i], ALIGNMENT);
    }
    memory->truth.answer = at;
    return 0;
}

static void print_buffer(const struct laid_buffer *buffer, const char *role, ptrdiff_t offset)
{
    printf("\"role\": \"%s\", \"type\": \"%s\", \"offset\": %td, \"sizes\": [", role,
           buffer->type->name, offset);
    for (size_t i = 0; i < buffer->parameter->size_count; i++)
        printf("%s%zu", i ? ", " : "", buffer->sizes[i]);
    printf("]");
}

static void print_parameter(const struct parameter *parameter, const struct layout *layout,
                            const struct memory *memory)
{
    printf("{\"name\": \"%s\", ", parameter->name);
    if (parameter->role == ROLE_SCALAR) {
        union declared_value value = layout->keys[parameter->key];
        if (layout->declaration->keys[parameter->key].kind == FIELD_KIND_REAL)
            printf("\"value\": %.17e", value.real);
        else
            printf("\"value\": %" PRId64, value.whole);
    } else if (parameter->role == ROLE_INPUT) {
        print_buffer(&layout->inputs[parameter->input], "input",
                     (char *)memory->truth.inputs[parameter->input] - memory->start);
    } else {
        const struct laid_buffer *output = &layout->outputs[parameter->output];
        print_buffer(output, "output",
                     (const char *)memory->outputs[parameter->output] - memory->start);
        if (layout->has_answer)
            printf(", \"answer\": %td",
                   (char *)memory->truth.answer + output->answer_offset - memory->start);
    }
    printf("}");
}

static int offer(const struct testcase *test, const char *name, struct error *err)
{
    const struct problem *problem = test->exercise->problem;
    SCOPED(memory_free) struct memory memory = {0};
    struct layout layout;
    if (memory_make(&memory, &test->plan, err) || layout_make(&layout, test->shape, err))
        return -1;
    problem->generate(test->shape, SEED, &memory.truth);
    problem->solve(test->shape, &memory.truth);

    const struct declaration *declaration = layout.declaration;
    printf("{\"name\": \"%s\", \"function\": \"%s\", \"memory\": \"/proc/%d/fd/%d\", "
           "\"flops\": %g, \"bytes\": %g, \"scale\": %g, \"tolerance\": %g, \"parameters\": [",
           name, declaration->function, getpid(), memory.file, layout.flops, layout.bytes,
           layout.scale, declaration_tolerance(declaration, layout.type, layout.outputs[0].type));
    for (size_t i = 0; i < declaration->parameter_count; i++) {
        fputs(i ? ", " : "", stdout);
        print_parameter(&declaration->parameters[i], &layout, &memory);
    }
    puts("]}");
    while (!fflush(stdout) && getchar() == 'c') {
        char why[PROBLEM_WHY_BYTES];
        puts(problem->check(test->shape, &memory.truth, memory.outputs, why) ? "" : why);
    }
    return 0;
}

static uint64_t derive(const void *secret, const char *label)
{
    (void)secret;
    return random_bits(SEED, strlen(label));
}

static int offer_all(char **arguments, struct error *err)
{
    SCOPED(course_close) struct course course = {0};
    SCOPED(assignment_free) struct assignment assignment = {0};
    if (course_open(&course, arguments[0], NULL, err) ||
        assignment_load(&assignment, &course, arguments[1], true, err) ||
        cases_draw(&assignment, derive, NULL, err))
        return -1;
    for (size_t i = 0; i < assignment.exercise_count; i++)
        for (size_t j = 0; j < assignment.exercises[i].case_count; j++) {
            const struct testcase *test = &assignment.exercises[i].cases[j];
            SCOPED_FREE char *name = xasprintf("%s/%s", test->exercise->name, test->name);
            if (!fnmatch(arguments[2], name, FNM_EXTMATCH) && offer(test, name, err))
                return -1;
        }
    return 0;
}

int main(int count, char **arguments)
{
    struct error err = {"usage: library-cases COURSE ASSIGNMENT PATTERN"};
    if (count == 4 && !offer_all(arguments + 1, &err))
        return 0;
    fprintf(stderr, "%s\n", err.text);
    return 1;
}
