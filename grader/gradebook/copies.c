#include "gradebook/copies.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "similarity/padding.h"
#include "similarity/similarity.h"

enum { MOST_STARTER_FILE_BYTES = 1 << 20 };

/* Where a work comes from: an attempt, or a known solution. */
struct origin_of_work {
    const char *entrant, *name;
    int author, attempt;
    int64_t run_id, known_id;
    const char *digest; /* of a run's sources */
    const char *work;   /* as in the table pair_sides */
    bool is_allowed;
};

struct comparison {
    struct store *store;
    struct arena arena;
    struct origin_of_work *origins;
    struct work *works; /* the first origins'; allowed code is in `given` */
    size_t origin_count, work_count;
    struct code given;
    uint64_t fingerprint;
};

static void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->work_count; i++)
        code_free(&comparison->works[i].code);
    code_free(&comparison->given);
    arena_free(&comparison->arena);
}

static const char *name_of(const struct entrant_facts *entrant)
{
    return *entrant->team ? entrant->team : entrant->students[0]->id;
}

void copies_read(struct store *store, struct scored_class *class)
{
    struct map entrants = {.arena = &class->arena};
    for (size_t i = 0; i < class->facts.entrant_count; i++) {
        struct entrant_facts *entrant = &class->facts.entrants[i];
        map_set(&entrants, entrant->students[0]->id, entrant);
        for (size_t j = 0; j < entrant->attempt_count; j++)
            entrant->attempts[j].likeness_count = 0;
    }
    SCOPED_QUERY struct query *row = store_query(store, "copies_read");
    while (query_next(row)) {
        const struct entrant_facts *own = map_get(&entrants, query_text(row, "entrant"));
        const struct entrant_facts *other =
            query_int(row, "known_id") ? NULL : map_get(&entrants, query_text(row, "other"));
        size_t index = query_int(row, "attempt") - 1;
        if (!own || index >= own->attempt_count)
            continue;
        struct attempt_facts *attempt = &own->attempts[index];
        *ARENA_ADD(&class->arena, attempt->likenesses, attempt->likeness_count) =
            (struct likeness_facts){
                .other = other ? name_of(other) : records_text(&class->arena, row, "other"),
                .share = (int)query_int(row, "share"),
                .other_share = (int)query_int(row, "other_share"),
                .is_identical = query_int(row, "is_identical"),
                .was_dismissed = query_int(row, "was_dismissed"),
            };
    }
}

static uint64_t fingerprint_origin(uint64_t so_far, const struct origin_of_work *origin)
{
    so_far = fingerprint_text(fingerprint_text(so_far, origin->entrant), origin->name);
    const int64_t numbers[] = {origin->attempt, origin->known_id};
    return fingerprint_bytes(so_far, numbers, sizeof numbers);
}

static void add_origin(struct comparison *comparison, struct origin_of_work origin)
{
    *ARENA_ADD(&comparison->arena, comparison->origins, comparison->origin_count) = origin;
    uint64_t so_far = fingerprint_origin(comparison->fingerprint, &origin);
    comparison->fingerprint =
        fingerprint_text(fingerprint_text(so_far, origin.digest), origin.work);
}

static void list_attempts(struct comparison *comparison, const struct scored_class *class)
{
    int author = 0;
    for (size_t i = 0; i < class->facts.entrant_count; i++) {
        const struct grade *grade = &class->grades.entrants[i];
        size_t before = comparison->origin_count;
        for (size_t j = 0; j < grade->facts->attempt_count; j++) {
            const struct attempt_grade *attempt = &grade->attempts[j];
            if (attempt->is_wanted && attempt->run && *attempt->run->source_digest)
                add_origin(comparison,
                           (struct origin_of_work){
                               grade->facts->students[0]->id, "", author, attempt->facts->number,
                               .run_id = attempt->run->id, .digest = attempt->run->source_digest,
                               .work = attempt->facts->upload_sha256});
        }
        author += comparison->origin_count > before;
    }
}

static void list_known(struct comparison *comparison)
{
    SCOPED_QUERY struct query *row = store_query(comparison->store, "copies_known");
    while (query_next(row))
        add_origin(comparison, (struct origin_of_work){
                                   "", records_text(&comparison->arena, row, "name"), NO_AUTHOR,
                                   .known_id = query_int(row, "id"), .digest = "", .work = "",
                                   .is_allowed = query_int(row, "is_allowed")});
}

/* An assignment need not have a starter. */
static int read_starter(struct comparison *comparison, const struct gradebook *gradebook,
                        struct error *err)
{
    struct error none;
    SCOPED_FREE char *folder =
        course_find(gradebook->course, "kernels", gradebook->assignment->name, &none);
    SCOPED_LIST struct list files = {0};
    if (folder && folder_walk(folder, &files, err))
        return -1;
    for (size_t i = 0; i < files.count; i++) {
        if (!code_is_source(files.items[i]))
            continue;
        SCOPED_FREE char *path = path_join(folder, files.items[i]);
        SCOPED_BUFFER struct buffer text = {0};
        if (file_read_start(path, MOST_STARTER_FILE_BYTES, &text, err))
            return -1;
        code_add_file(&comparison->given, files.items[i], buffer_text(&text), text.length);
        comparison->fingerprint = fingerprint_text(comparison->fingerprint, buffer_text(&text));
    }
    return 0;
}

/* Returns a fingerprint of the files. */
static uint64_t read_code(struct store *store, const struct origin_of_work *origin,
                          struct code *code)
{
    uint64_t files = FINGERPRINT_START;
    SCOPED_QUERY struct query *file =
        store_query(store, "copies_sources", BIND("run_id", origin->run_id),
                    BIND("known_id", origin->known_id));
    while (query_next(file)) {
        const char *text = query_text(file, "content");
        code_add_file(code, query_text(file, "path"), text, query_bytes(file, "content"));
        files = fingerprint_bytes(files, text, query_bytes(file, "content"));
    }
    return files;
}

static void read_works(struct comparison *comparison)
{
    comparison->works = ARENA_NEW(&comparison->arena, struct work, comparison->origin_count);
    for (size_t i = 0; i < comparison->origin_count; i++) {
        struct origin_of_work origin = comparison->origins[i];
        if (origin.is_allowed) {
            read_code(comparison->store, &origin, &comparison->given);
            continue;
        }
        struct work *work = &comparison->works[comparison->work_count];
        work->author = origin.author;
        uint64_t files = read_code(comparison->store, &origin, &work->code);
        padding_drop(&work->code);
        if (origin.known_id)
            origin.work = arena_printf(&comparison->arena, "%016" PRIx64, files);
        comparison->origins[comparison->work_count++] = origin;
    }
}

/* Returns a fingerprint of them. */
static uint64_t save_lines(struct store *store, const char *page, int number,
                           const struct pair_side *side)
{
    uint64_t saved = FINGERPRINT_START;
    for (size_t i = 0; i < side->count; i++) {
        const struct matched_lines *lines = &side->lines[i];
        store_exec(store, "copies_add_lines", BIND("page", page), BIND("side", number),
                   BIND("passage", lines->passage), BIND("position", i), BIND("path", lines->path),
                   BIND("first_line", lines->first), BIND("last_line", lines->last));
        const int numbers[] = {lines->passage, lines->first, lines->last};
        saved = fingerprint_bytes(fingerprint_text(saved, lines->path), numbers, sizeof numbers);
    }
    return saved;
}

static void save_pair(const struct comparison *comparison, const struct similar_pair *pair)
{
    const struct origin_of_work *origins[] = {&comparison->origins[pair->sides[0].work],
                                              &comparison->origins[pair->sides[1].work]};
    uint64_t both = fingerprint_origin(FINGERPRINT_START, origins[0]);
    SCOPED_FREE char *page = xasprintf("%016" PRIx64, fingerprint_origin(both, origins[1]));
    for (int i = 0; i < 2; i++) {
        uint64_t lines = save_lines(comparison->store, page, i, &pair->sides[i]);
        store_exec(comparison->store, "copies_add_side", BIND("page", page), BIND("side", i),
                   BIND("entrant", origins[i]->entrant), BIND("attempt", origins[i]->attempt),
                   BIND("known_id", origins[i]->known_id), BIND("share", pair->sides[i].share),
                   BIND("tokens", pair->tokens), BIND("ring", pair->group),
                   BIND("is_identical", text_equal(origins[0]->digest, origins[1]->digest)),
                   BIND("revision", (int64_t)fingerprint_text(lines, origins[i]->digest)),
                   BIND("work", origins[i]->work));
    }
}

int copies_update(const struct gradebook *gradebook, const struct scored_class *class,
                  struct error *err)
{
    struct store *store = gradebook->results->store;
    SCOPED(comparison_free)
    struct comparison comparison = {
        .store = store, .fingerprint = fingerprint_text(FINGERPRINT_START, CUGRADE_VERSION)};
    list_attempts(&comparison, class);
    list_known(&comparison);
    if (read_starter(&comparison, gradebook, err))
        return -1;
    SCOPED_FREE char *now = xasprintf("%016" PRIx64, comparison.fingerprint);
    SCOPED_FREE char *before = results_setting(gradebook->results, "compared");
    if (text_equal(now, before))
        return 0;

    read_works(&comparison);
    struct similar_pairs pairs = similarity_find(&comparison.arena, comparison.works,
                                                 comparison.work_count, &comparison.given);
    store_exec(store, "copies_start_over", BIND("compared", now));
    for (size_t i = 0; i < pairs.count; i++)
        save_pair(&comparison, &pairs.items[i]);
    return store_check(store, err) ? -1 : 1;
}
