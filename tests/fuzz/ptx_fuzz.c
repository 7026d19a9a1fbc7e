/* Whatever the text, the emulator decodes it into code that stays within its own rows. */
#include <stdlib.h>

#include "emulator/ptx/code.h"

enum { MAX_INITIALIZED_BYTES = 1 << 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void check_rows(const struct function *function, const operand *rows, size_t count)
{
    for (const operand *row = rows; row < rows + count; row++) {
        size_t bytes = *row & OPERAND_WIDE ? 2 * ROW_BYTES : ROW_BYTES;
        require(!(*row & OPERAND_REGISTER) ||
                (*row & ~(operand)OPERAND_TAGS) + bytes <= function->register_bytes);
    }
}

static void check_function(const struct function *function)
{
    for (size_t i = 0; i < function->blocks.count; i++) {
        const struct basic_block *block = &function->blocks.items[i];
        require(block->next || block->ending == END_RETURN || block->ending == END_EXIT);
        require(block->taken || block->ending != END_BRANCH);
        for (const struct instruction *op = block->first; op <= block->last; op++) {
            require(op->run || (op == block->last && block->ending != END_MEET));
            check_rows(function, op->in, MAX_INPUTS);
            check_rows(function, op->out, MAX_OUTPUTS);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct module module;
    module_parse(&module, (struct text){(const char *)data, size});
    for (size_t i = 0; i < module.variables.count; i++) {
        const struct variable *variable = &module.variables.items[i];
        char *memory = variable->bytes <= MAX_INITIALIZED_BYTES ? malloc(variable->bytes) : NULL;
        if (memory)
            module_initialize(&module, variable, memory);
        free(memory);
    }
    for (size_t i = 0; i < module.routines.count; i++) {
        if (!module.routines.items[i].is_kernel)
            continue;
        struct kernel kernel;
        kernel_decode(&kernel, &module, &module.routines.items[i]);
        for (size_t j = 0; j < module.routines.count; j++)
            check_function(&kernel.functions[j]);
        kernel_free(&kernel);
    }
    module_free(&module);
    return 0;
}
