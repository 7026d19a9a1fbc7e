#include "scoreboard/template.h"

#include <string.h>

#include "base/list.h"
#include "base/text.h"
#include "scoreboard/html.h"
#include "scoreboard/pages.h"

enum { MAX_ARGUMENTS = 6 };

enum step_kind {
    STEP_TEXT,
    STEP_VALUE,
    STEP_EACH,
    STEP_IF,
    STEP_UNLESS,
    STEP_ELSE,
    STEP_END,
    STEP_PART
};

struct step {
    enum step_kind kind;
    struct buffer text;
    struct list words;      /* a query, if the step runs one, and then columns */
    struct list parameters; /* of the query, one for each column */
    html_format format;
    size_t partner; /* the {{else}} or the end that closes this step's block */

    /* For each word, 1 + how many rows out its column lies, once that has been looked up. */
    int reach[1 + MAX_ARGUMENTS];
};

struct template
{
    struct step *steps;
    size_t count;
    FILE *part;
};

struct scope {
    struct query *row;
    const struct scope *outer;
};

static void add_text(struct template *template, const char *text, const char *end)
{
    struct step *step = ARRAY_ADD(template->steps, template->count);
    for (; text < end; text += *text == '\n' ? 1 + strspn(text + 1, " ") : 1)
        buffer_add(&step->text, text, 1);
}

/* Pairs the last step with the nearest block that is still open. */
static bool close_block(struct template *template)
{
    for (size_t i = template->count - 1; i--;) {
        struct step *step = &template->steps[i];
        bool opens = step->kind == STEP_EACH || step->kind == STEP_IF ||
                     step->kind == STEP_UNLESS || step->kind == STEP_ELSE;
        if (opens && !step->partner) {
            step->partner = template->count - 1;
            return true;
        }
    }
    return false;
}

static void add_arguments(struct step *step, const char *text)
{
    SCOPED_LIST struct list words = {0};
    list_split(&words, text, " ");
    for (size_t i = 0; i < words.count; i++) {
        char *column = words.items[i];
        const char *parameter = strsep(&column, "=");
        list_add(&step->words, column ? column : parameter);
        if (i)
            list_add(&step->parameters, parameter);
    }
}

/* Returns whether the tag makes sense. */
static bool add_tag(struct template *template, const char *tag)
{
    struct step *step = ARRAY_ADD(template->steps, template->count);
    if (*tag == '/' || text_equal(tag, "else")) {
        step->kind = *tag == '/' ? STEP_END : STEP_ELSE;
        return close_block(template);
    }
    if (text_equal(tag, "@part")) {
        step->kind = STEP_PART;
        return true;
    }
    if (*tag == '#') {
        step->kind = text_starts(tag, "#each ")     ? STEP_EACH
                     : text_starts(tag, "#unless ") ? STEP_UNLESS
                                                    : STEP_IF;
        add_arguments(step, tag + strcspn(tag, " "));
        return step->words.count && step->words.count <= COUNT(step->reach);
    }
    step->kind = STEP_VALUE;
    list_split(&step->words, tag, "|");
    step->format = html_format_named(step->words.count > 1 ? step->words.items[1] : "text");
    return step->words.count && step->format;
}

/* Thousands of pages carry a style sheet, so it goes without its comments and spacing. */
static void add_style_sheet(struct template *template, const char *text)
{
    struct buffer *sheet = &ARRAY_ADD(template->steps, template->count)->text;
    for (char last = ';', quote = 0; *text; text++) {
        if (!quote && text_starts(text, "/*") && strstr(text, "*/")) {
            text = strstr(text, "*/") + 1;
            continue;
        }
        if (*text == quote || (!quote && strchr("\"'", *text)))
            quote = (char)(quote ? 0 : *text);
        if (quote || !strchr(" \n", *text) ||
            !(strchr("{};:, ", last) || strchr("{} \n", text[1]))) {
            last = (char)(*text == '\n' ? ' ' : *text);
            buffer_add(sheet, &last, 1);
        }
    }
}

static int add_file(struct template *template, const char *file, struct error *err)
{
    const char *text = pages_find(file);
    if (!text)
        return error_set(err, "there is no page template '%s'", file);
    if (text_ends(file, ".css")) {
        add_style_sheet(template, text);
        return 0;
    }
    for (const char *open, *close; (open = strstr(text, "{{")) && (close = strstr(open, "}}"));) {
        add_text(template, text, open);
        SCOPED_FREE char *tag = xasprintf("%.*s", (int)(close - open - 2), open + 2);
        bool includes = text_starts(tag, "> ");
        if (includes && add_file(template, tag + 2, err))
            return -1;
        if (!includes && !add_tag(template, tag))
            return error_set(err, "cannot make sense of {{%s}} in the template '%s'", tag, file);
        text = close + 2;
    }
    add_text(template, text, text + strlen(text) - text_ends(text, "\n"));
    return 0;
}

struct template *template_load(const char *file, struct error *err)
{
    struct template *template = xcalloc(1, sizeof *template);
    /* One more end finds a partner only if a block was left open. */
    if (add_file(template, file, err) ||
        (add_tag(template, "/") && error_set(err, "the template '%s' leaves a block open", file)))
        template_free(&template);
    return template;
}

void template_free(struct template **template)
{
    if (!*template)
        return;
    for (size_t i = 0; i < (*template)->count; i++) {
        buffer_free(&(*template)->steps[i].text);
        list_free(&(*template)->steps[i].words);
        list_free(&(*template)->steps[i].parameters);
    }
    free((*template)->steps);
    free(*template);
    *template = NULL;
}

void template_set_part(struct template *template, FILE *part)
{
    template->part = part;
}

static bool has_column(struct query *row, const char *column)
{
    for (int i = 0; i < query_column_count(row); i++)
        if (text_equal(query_column_name(row, i), column))
            return true;
    return false;
}

/* If no row has the column this is the outermost, and reading from it names the mistake. */
static struct query *row_for(struct step *step, size_t word, const struct scope *scope)
{
    int *reach = &step->reach[word];
    for (int out = 1;; out++, scope = scope->outer) {
        if (!*reach && (!scope->outer || has_column(scope->row, step->words.items[word])))
            *reach = out;
        if (*reach == out || !scope->outer)
            return scope->row;
    }
}

static const char *word_value(struct step *step, size_t word, const struct scope *scope)
{
    return query_text(row_for(step, word, scope), step->words.items[word]);
}

static struct query *start_query(struct step *step, struct store *store, const struct scope *scope)
{
    struct binding values[MAX_ARGUMENTS + 1] = {0};
    for (size_t i = 0; i < step->parameters.count; i++)
        values[i] = BIND(step->parameters.items[i], word_value(step, i + 1, scope));
    return store_query_with(store, step->words.items[0], values);
}

static bool holds(const char *value)
{
    return *value && !text_equal(value, "0") && !text_equal(value, "0.0");
}

static void copy_part(FILE *part, struct buffer *page, struct draft *draft)
{
    char block[1 << 16];
    for (size_t count; part && (count = fread(block, 1, sizeof block, part));) {
        buffer_add(page, block, count);
        draft_relieve(draft, page);
    }
}

static void fill(struct template *template, size_t at, size_t end, struct store *store,
                 const struct scope *scope, struct buffer *page, struct draft *draft)
{
    for (; at < end; at++) {
        struct step *step = &template->steps[at];
        if (step->kind == STEP_TEXT) {
            buffer_add(page, step->text.data, step->text.length);
        } else if (step->kind == STEP_VALUE) {
            step->format(page, row_for(step, 0, scope), step->words.items[0]);
        } else if (step->kind == STEP_PART) {
            copy_part(template->part, page, draft);
        } else if (step->kind == STEP_EACH) {
            SCOPED_QUERY struct query *row = start_query(step, store, scope);
            bool any = false;
            for (; query_next(row); any = true) {
                fill(template, at + 1, step->partner, store, &(struct scope){row, scope}, page,
                     draft);
                draft_relieve(draft, page);
            }
            at = step->partner;
            if (any && template->steps[at].kind == STEP_ELSE)
                at = template->steps[at].partner;
        } else if (step->kind == STEP_ELSE ||
                   (step->kind != STEP_END &&
                    holds(word_value(step, 0, scope)) != (step->kind == STEP_IF))) {
            at = step->partner;
        }
    }
}

void template_fill(struct template *template, struct store *store, struct query *row,
                   struct buffer *page, struct draft *draft)
{
    fill(template, 0, template->count, store, &(struct scope){row, NULL}, page, draft);
}

void template_fill_within(struct template *template, struct store *store, struct query *outer,
                          struct query *row, struct buffer *page)
{
    fill(template, 0, template->count, store, &(struct scope){row, &(struct scope){outer, NULL}},
         page, NULL);
}
