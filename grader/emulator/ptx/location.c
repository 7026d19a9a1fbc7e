/* Reads .loc. Only lines of the student's own code count, so that a mistake inside an inlined
 * atomicAdd or cuda::memcpy_async is reported at the line that calls it. */
#include "emulator/ptx/decoder.h"

static struct position read_position(struct decoder *d, struct lexer *at)
{
    struct position position = {0};
    position.written.file = d->function->routine->unit->first_file + lexer_integer(at);
    position.written.line = lexer_integer(at);
    position.column = lexer_integer(at);
    return position;
}

static bool is_own(const struct decoder *d, struct location location)
{
    const struct source_file *file = module_file(d->linkage->kernel->module, location.file);
    return file && !file->is_toolkit_header;
}

static struct position *find_inlined(struct decoder *d, struct position wanted)
{
    for (size_t i = d->inlined.count; i--;) {
        struct position *known = &d->inlined.items[i];
        if (known->written.line == wanted.written.line && known->column == wanted.column &&
            known->written.file == wanted.written.file)
            return known;
    }
    return NULL;
}

/* Of nested calls, nvcc names only the innermost once it has named the others. So a position in
 * the toolkit stands for the student's line at which it was last inlined. */
static struct location own_location(struct decoder *d, struct position position)
{
    if (is_own(d, position.written))
        return position.written;
    const struct position *known = find_inlined(d, position);
    return known ? known->own : (struct location){0};
}

void read_location(struct decoder *d, struct lexer *at)
{
    struct position position = read_position(d, at);
    while (lexer_accept(at, ",")) {
        if (lexer_accept(at, "inlined_at")) {
            position.own = own_location(d, read_position(d, at));
        } else if (lexer_accept(at, "function_name")) {
            lexer_take(at);
            if (lexer_accept(at, "+"))
                lexer_take(at);
        }
    }
    if (is_own(d, position.written)) {
        position.own = position.written;
    } else {
        struct position *known = find_inlined(d, position);
        *(known ? known : LIST_ADD(&d->linkage->scratch, d->inlined)) = position;
    }
    d->is_merged = !position.written.line;
    if (position.own.line)
        d->location = position.own;
    else if (!d->location.line)
        d->location = position.written;
}
