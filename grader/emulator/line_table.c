#include "emulator/line_table.h"

/* clang-format off */
enum { OP_EXTENDED, OP_COPY, OP_ADVANCE_PC, OP_ADVANCE_LINE, OP_SET_FILE, OP_NEGATE_STATEMENT = 6, OP_CONST_ADD_PC = 8, OP_FIXED_ADVANCE_PC };
enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS };
enum { CONTENT_PATH = 1, CONTENT_FOLDER };
enum { FORM_DATA2 = 0x05, FORM_STRING = 0x08, FORM_DATA1 = 0x0b, FORM_UDATA = 0x0f, FORM_DATA16 = 0x1e, FORM_LINE_STRP = 0x1f };
/* clang-format on */

/* Past the end of its text, each of these reads zeros. */
static struct text take(struct text *at, uint64_t bytes)
{
    struct text taken = {at->start, bytes < at->length ? bytes : at->length};
    *at = (struct text){at->start + taken.length, at->length - taken.length};
    return taken;
}

static uint64_t take_fixed(struct text *at, uint64_t bytes)
{
    uint64_t value = 0;
    struct text taken = take(at, bytes);
    memcpy(&value, taken.start, taken.length < sizeof value ? taken.length : sizeof value);
    return value;
}

static uint64_t take_leb(struct text *at, bool is_signed)
{
    uint64_t value = 0, byte;
    unsigned shift = 0;
    do {
        byte = take_fixed(at, 1);
        value |= (byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 63);
    return is_signed && byte & 0x40 ? value | UINT64_MAX << shift : value;
}

static struct text take_string(struct text *at)
{
    struct text string = take(at, strnlen(at->start, at->length));
    take(at, 1);
    return string;
}

/* The table of one compiled file. */
struct unit {
    struct text strings, names, program, operand_counts;
    unsigned version, instruction_bytes, line_range;
    int line_base;
};

static struct unit take_unit(struct text *at, struct text strings)
{
    struct unit unit = {.strings = strings, .program = take(at, take_fixed(at, 4))};
    unit.version = take_fixed(&unit.program, 2);
    take(&unit.program, unit.version >= 5 ? 2 : 0);
    struct text header = take(&unit.program, take_fixed(&unit.program, 4));
    unit.instruction_bytes = take_fixed(&header, 1);
    take(&header, unit.version >= 4 ? 2 : 1);
    unit.line_base = (int)(take_fixed(&header, 1) ^ 0x80) - 0x80;
    unit.line_range = take_fixed(&header, 1);
    unit.operand_counts = take(&header, take_fixed(&header, 1) - 1);
    unit.names = header;
    return unit;
}

struct entry {
    struct text path;
    uint64_t folder;
};

static struct entry take_described_entry(const struct unit *unit, struct text *at,
                                         struct text formats)
{
    struct entry entry = {text_of(""), 0};
    while (formats.length) {
        uint64_t content = take_leb(&formats, false), form = take_leb(&formats, false);
        struct text strings = unit->strings;
        uint64_t number = form == FORM_STRING  ? 0
                          : form == FORM_UDATA ? take_leb(at, false)
                                               : take_fixed(at, form == FORM_DATA1    ? 1
                                                                : form == FORM_DATA2  ? 2
                                                                : form == FORM_DATA16 ? 16
                                                                                      : 4);
        take(&strings, form == FORM_LINE_STRP ? number : UINT64_MAX);
        struct text string = take_string(form == FORM_STRING ? at : &strings);
        entry.path = content == CONTENT_PATH ? string : entry.path;
        entry.folder = content == CONTENT_FOLDER ? number : entry.folder;
    }
    return entry;
}

/* Moves past the list of folders or of files, and returns its entry of that number. */
static struct entry take_list(const struct unit *unit, struct text *at, bool are_files,
                              uint64_t wanted)
{
    struct entry found = {text_of(""), 0};
    if (unit->version >= 5) {
        struct text formats = take(at, 2 * take_fixed(at, 1));
        for (uint64_t i = 0, count = take_leb(at, false); i < count && at->length; i++) {
            struct entry entry = take_described_entry(unit, at, formats);
            found = i == wanted ? entry : found;
        }
        return found;
    }
    struct entry entry = found;
    for (uint64_t i = 1; (entry.path = take_string(at)).length; i++) {
        for (int field = 0; are_files && field < 3; field++) {
            uint64_t number = take_leb(at, false);
            entry.folder = field ? entry.folder : number;
        }
        found = i == wanted ? entry : found;
    }
    return found;
}

/* Empty if the file is not wanted. */
static struct text wanted_name(const struct unit *unit, uint64_t number, file_filter *is_wanted)
{
    struct text at = unit->names, folders = at;
    take_list(unit, &at, false, 0);
    struct entry file = take_list(unit, &at, true, number);
    if (!is_wanted(take_list(unit, &folders, false, file.folder).path, file.path))
        return text_of("");
    const char *slash = memrchr(file.path.start, '/', file.path.length);
    take(&file.path, slash ? slash + 1 - file.path.start : 0);
    return file.path;
}

struct row {
    uint64_t address, file, line;
    bool is_filler; /* code that the compiler has moved away from the start of its statement */
};

static const struct row FIRST_ROW = {.file = 1, .line = 1};

/* Runs one opcode of the unit's program, and returns whether that made a row. */
static bool advance(struct unit *unit, struct row *row)
{
    struct text *at = &unit->program;
    unsigned opcode = take_fixed(at, 1), first_special = unit->operand_counts.length + 1;
    if (opcode >= first_special || opcode == OP_CONST_ADD_PC) {
        unsigned step = (opcode >= first_special ? opcode : UINT8_MAX) - first_special;
        row->address += step / unit->line_range * unit->instruction_bytes;
        row->line += opcode >= first_special ? unit->line_base + (int)(step % unit->line_range) : 0;
    } else if (opcode == OP_EXTENDED) {
        struct text operands = take(at, take_leb(at, false));
        uint64_t extended = take_fixed(&operands, 1);
        if (extended == EXTENDED_END_SEQUENCE)
            *row = FIRST_ROW;
        else if (extended == EXTENDED_SET_ADDRESS)
            row->address = take_fixed(&operands, operands.length);
    } else if (opcode == OP_ADVANCE_PC) {
        row->address += take_leb(at, false) * unit->instruction_bytes;
    } else if (opcode == OP_FIXED_ADVANCE_PC) {
        row->address += take_fixed(at, 2);
    } else if (opcode == OP_ADVANCE_LINE) {
        row->line += take_leb(at, true);
    } else if (opcode == OP_NEGATE_STATEMENT) {
        row->is_filler = !row->is_filler;
    } else if (opcode == OP_SET_FILE) {
        row->file = take_leb(at, false);
    } else {
        for (uint8_t i = unit->operand_counts.start[opcode - 1]; i; i--)
            take_leb(at, false);
    }
    return opcode >= first_special || opcode == OP_COPY;
}

struct line line_table_find(const struct line_table *table, uint64_t first, uint64_t last,
                            file_filter *is_wanted)
{
    struct line exact = {0}, statement = {0};
    for (struct text at = table->lines; at.length && !exact.number && !statement.number;) {
        struct unit unit = take_unit(&at, table->strings);
        for (struct row row = FIRST_ROW; unit.line_range && unit.program.length;) {
            if (!advance(&unit, &row) || row.address < first || row.address > last || !row.line)
                continue;
            struct text name = wanted_name(&unit, row.file, is_wanted);
            exact = (struct line){name, name.length ? row.line : 0};
            statement = exact.number && !row.is_filler ? exact : statement;
        }
    }
    return exact.number ? exact : statement;
}
