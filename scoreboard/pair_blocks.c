#include "scoreboard/pair_blocks.h"

#include <string.h>

#include "base/text.h"

/* In bytes of the page. The costs are at least what the template and the formats add. */
enum { ROOM_OF_SIDE = 850000, PASSAGE_COST = 1200, BLOCK_COST = 30, LINE_COST = 14, SIGN_COST = 6 };

enum { LINES_AROUND = 1 };

struct side {
    int number;
    long room;

    /* The file that is being read. */
    char *path;
    struct buffer text;
    size_t *line_starts, line_count;

    int64_t passage;
    size_t next_line; /* the first that the passage does not show yet, from 1 */
};

static void side_close_file(struct side *side)
{
    free(side->path);
    buffer_free(&side->text);
    free(side->line_starts);
    side->line_starts = NULL;
    side->line_count = 0;
}

static void open_file(struct store *store, struct side *side, struct query *lines)
{
    side_close_file(side);
    side->path = xstrdup(query_text(lines, "path"));
    SCOPED_QUERY struct query *file =
        store_query(store, "pair_source", BIND("run_id", query_int(lines, "run_id")),
                    BIND("known_id", query_int(lines, "known_id")), BIND("path", side->path));
    if (query_next(file)) {
        const char *bytes = query_text(file, "content");
        buffer_add(&side->text, bytes, query_bytes(file, "content"));
    }
    for (size_t i = 0; i < side->text.length; i++)
        if (!i || side->text.data[i - 1] == '\n')
            *ARRAY_ADD(side->line_starts, side->line_count) = i;
}

static int cost_of(char byte)
{
    return byte == '\n' ? LINE_COST : strchr("<>&\"'", byte) ? SIGN_COST : 1;
}

/* Adds the lines from the next one to `last`, or as much of them as there is room for. */
static void add_block(struct store *store, struct side *side, size_t last, bool is_match)
{
    last = last < side->line_count ? last : side->line_count;
    if (!side->line_starts || side->next_line > last || side->room < 0)
        return;
    size_t start = side->line_starts[side->next_line - 1], end = start;
    size_t wanted = last < side->line_count ? side->line_starts[last] : side->text.length;
    for (side->room -= BLOCK_COST; end < wanted && side->room >= 0; end++)
        side->room -= cost_of(side->text.data[end]);
    const struct buffer text = {.data = side->text.data + start, .length = end - start};
    store_exec(store, "pair_add_block", BIND("passage", side->passage), BIND("side", side->number),
               BIND("path", side->path), BIND("first_line", side->next_line),
               BIND("last_line", last), BIND("is_match", is_match), BIND("text", &text));
    side->next_line = last + 1;
}

static void end_passage(struct store *store, struct side *side)
{
    if (side->passage)
        add_block(store, side, side->next_line - 1 + LINES_AROUND, false);
}

static void add_lines(struct store *store, struct side *side, struct query *lines)
{
    size_t first = query_int(lines, "first_line");
    if (side->passage != query_int(lines, "passage")) {
        end_passage(store, side);
        if (!side->path || !text_equal(side->path, query_text(lines, "path")))
            open_file(store, side, lines);
        side->passage = query_int(lines, "passage");
        side->next_line = first > LINES_AROUND ? first - LINES_AROUND : 1;
        side->room -= PASSAGE_COST + SIGN_COST * (long)strlen(side->path);
    }
    add_block(store, side, first - 1, false);
    add_block(store, side, query_int(lines, "last_line"), true);
}

bool pair_blocks_lay_out(struct store *store, const char *page)
{
    struct side sides[2] = {{.number = 0, .room = ROOM_OF_SIDE},
                            {.number = 1, .room = ROOM_OF_SIDE}};
    SCOPED_QUERY struct query *lines = store_query(store, "pair_begin", BIND("page", page));
    while (query_next(lines)) {
        struct side *side = &sides[query_int(lines, "side") != 0];
        if (side->room >= 0)
            add_lines(store, side, lines);
    }
    for (size_t i = 0; i < COUNT(sides); i++) {
        end_passage(store, &sides[i]);
        side_close_file(&sides[i]);
    }
    return sides[0].room >= 0 && sides[1].room >= 0;
}
