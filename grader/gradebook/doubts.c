#include "gradebook/doubts.h"

#include <ctype.h>
#include <string.h>

#include "gradebook/roster_times.h"
#include "intake/names.h"

enum { FEWEST_TELLING_ID_BYTES = 5 };

/* The more telling come first. */
enum cause {
    HAS_TYPED,
    MAY_BE_UNREAD,
    MAY_BE_ANONYMOUS,
    MAY_BE_IN_A_GROUP,
    IS_NAMED_BY_OTHERS,
    MAY_BE_MISTYPED,
    MAY_BE_SKIPPED,
    MAY_BE_UNKNOWN,
    HAS_A_TIME,
    CAUSE_COUNT,
};

static const char *const REASONS[CAUSE_COUNT] = {
    [HAS_TYPED] = "a text or a link was handed in, and no file; `cugrade fetch` clones links to "
                  "repositories, and other work goes into the drop folder as ID-NAME",
    [MAY_BE_UNREAD] = "a part of the submissions could not be read, and this student's may be in "
                      "it; take them in again",
    [MAY_BE_ANONYMOUS] = "an upload is anonymous, and may be this student's; take in Canvas's "
                         "download once it has names, and withdraw what is still anonymous then",
    [MAY_BE_IN_A_GROUP] = "Canvas's uploads are named after groups, and this student may be in "
                          "one; load a roster with a column `team`, or Canvas's list of the groups",
    [IS_NAMED_BY_OTHERS] = "somebody else's upload has this student's id in its name; if they are "
                           "a team, give the roster a column `team`, or call it ID1+ID2-NAME",
    [MAY_BE_MISTYPED] = "an upload under an unlisted id has this student's name, or nearly their "
                        "id; if it is theirs, rename it or use `cugrade move`",
    [MAY_BE_SKIPPED] = "a file was skipped because its name does not say whose it is, and it may "
                       "be this student's; rename it, or take it out of the submissions",
    [MAY_BE_UNKNOWN] = "an upload fits nobody on the roster, and may be this student's or their "
                       "team's; load the platform's newest roster, or use `cugrade move`",
    [HAS_A_TIME] = "the roster says when this student handed in, but no upload of theirs has "
                   "come; take in a newer download",
};

/* For each cause, the number of the last arrival that brought it about; or 0. */
struct causes {
    int64_t arrivals[CAUSE_COUNT];
};

/* A student of the roster whose entrant has no upload, or only withdrawn ones. */
struct absentee {
    const struct student *student;
    struct causes *causes; /* the entrant's */
};

struct absentees {
    struct absentee *items;
    size_t count;
};

struct inquiry {
    struct people *people;
    struct absentees absentees;
    struct map by_id;   /* those of them whose id is long enough not to turn up by chance */
    struct map by_word; /* all who have that word in their name */
    struct causes common;
    bool ids_are_numbers;
    bool works_alone; /* a platform names its uploads after students, so there are no groups */
};

static void add_cause(struct causes *causes, enum cause cause, int64_t arrival)
{
    /* What was migrated from format 1 has no number. */
    arrival = arrival ? arrival : 1;
    if (arrival > causes->arrivals[cause])
        causes->arrivals[cause] = arrival;
}

static void add_words(const char *name, struct list *keys)
{
    SCOPED_LIST struct list words = {0};
    list_split(&words, name, " ,-_");
    for (size_t i = 0; i < words.count; i++) {
        SCOPED_FREE char *key = directory_name_key(words.items[i]);
        if (strlen(key) > 1)
            list_add(keys, key);
    }
}

/* Whether the name as Canvas runs it together has a word of the other. */
static bool holds_word(const char *canvas_name, const char *name)
{
    SCOPED_LIST struct list words = {0};
    add_words(name, &words);
    for (size_t i = 0; i < words.count; i++)
        if (strstr(canvas_name, words.items[i]))
            return true;
    return false;
}

/* Canvas puts one member's upload under the group's name, and lists groups nowhere. A name that is
 * merely spelt otherwise proves nothing, unless most are. */
static void look_for_groups(struct inquiry *inquiry)
{
    const struct people *people = inquiry->people;
    size_t from_platforms = 0, own_named = 0, listed = 0, otherwise_named = 0;
    struct causes groups = {0};
    bool is_sure = false;
    for (size_t i = 0; !people->has_teams && i < people->records->upload_count; i++) {
        const struct upload_record *record = &people->records->uploads[i];
        const struct upload_name *name = &record->upload.name;
        const struct roster_entry *row =
            *name->sender_name ? directory_by_number(&people->roster, name->platform, name->sender)
                               : NULL;
        SCOPED_FREE char *key = row ? directory_name_key(name->sender_name) : NULL;
        bool is_own = row && (map_get(&people->roster.names, key) ||
                              directory_by_id(&people->roster, name->sender_name) == row);
        from_platforms += *name->platform && !text_equal(name->platform, PLATFORM_SERVER);
        own_named += is_own;
        if (!row || !text_equal(name->platform, "canvas"))
            continue;
        listed++;
        if (is_own)
            continue;
        otherwise_named++;
        is_sure |= !holds_word(key, row->name);
        add_cause(&groups, MAY_BE_IN_A_GROUP, record->arrival);
    }
    if (is_sure || 2 * otherwise_named > listed)
        add_cause(&inquiry->common, MAY_BE_IN_A_GROUP, groups.arrivals[MAY_BE_IN_A_GROUP]);
    else
        inquiry->works_alone = 2 * own_named > from_platforms;
}

static bool has_only_numbers(const struct people *people)
{
    for (size_t i = 0; i < people->students.count; i++) {
        const struct student *student = people->students.items[i];
        if (student->on_roster && !strpbrk(student->facts.id, "0123456789"))
            return false;
    }
    return true;
}

/* Whether an upload of somebody whom the roster lacks could be anybody's. A file that starts with
 * an id says whose it is, as hw3-final.zip does not. */
static bool is_anybodys(const struct inquiry *inquiry, const struct upload_name *name,
                        const struct student *owner)
{
    if (text_equal(name->platform, "github"))
        return true;
    if (directory_by_id(&inquiry->people->former, owner->facts.id))
        return false;
    /* Canvas's own sample student, whom rosters leave out. */
    if (*name->platform)
        return !text_equal(name->sender_name, "studenttest");
    const char *id = owner->facts.id;
    size_t digits = 0;
    while (*id)
        digits += isdigit((unsigned char)*id++) != 0;
    return inquiry->ids_are_numbers && 2 * digits < strlen(owner->facts.id);
}

/* Whether a character was dropped or added, or two were swapped. One that merely differs may well
 * be in a neighbour's true id, so that counts only if `is_nameless`. */
static bool is_typo_of(const char *typed, const char *id, bool is_nameless)
{
    if (strlen(id) < FEWEST_TELLING_ID_BYTES)
        return false;
    for (; *id && *typed == *id; id++)
        typed++;
    if ((*id && text_equal(typed, id + 1)) || (*typed && text_equal(typed + 1, id)))
        return true;
    if (!*typed || !*id)
        return false;
    return (typed[0] == id[1] && typed[1] == id[0] && text_equal(typed + 2, id + 2)) ||
           (is_nameless && text_equal(typed + 1, id + 1));
}

static void look_for_typos(const struct inquiry *inquiry, const struct student_facts *stranger,
                           int64_t arrival)
{
    SCOPED_FREE char *word = directory_name_key(stranger->name);
    const struct absentees *bearers = map_get(&inquiry->by_word, word);
    for (size_t i = 0; bearers && i < bearers->count; i++)
        add_cause(bearers->items[i].causes, MAY_BE_MISTYPED, arrival);
    bool is_nameless = !*stranger->name || text_equal(stranger->name, stranger->id);
    for (size_t i = 0; i < inquiry->absentees.count; i++) {
        const struct absentee *absentee = &inquiry->absentees.items[i];
        if (is_typo_of(stranger->id, absentee->student->facts.id, is_nameless))
            add_cause(absentee->causes, MAY_BE_MISTYPED, arrival);
    }
}

static void look_at_stranger(struct inquiry *inquiry, const struct upload_record *record,
                             const struct student *stranger)
{
    const struct people *people = inquiry->people;
    const struct upload_name *name = &record->upload.name;
    if (text_equal(name->platform, "canvas") && text_starts(name->sender, CANVAS_ANONYMOUS)) {
        add_cause(&inquiry->common, MAY_BE_ANONYMOUS, record->arrival);
        return;
    }
    const struct roster_entry *row = directory_by_name(&people->roster, stranger->facts.name);
    const struct student *namesake = row ? people_in_row(people, row) : NULL;
    bool is_stray = is_anybodys(inquiry, name, stranger);
    for (size_t i = 0; i < inquiry->absentees.count; i++) {
        const struct absentee *absentee = &inquiry->absentees.items[i];
        bool has_other_number = inquiry->works_alone && *name->platform &&
                                text_equal(absentee->student->platform, name->platform);
        if (absentee->student == namesake)
            add_cause(absentee->causes, MAY_BE_MISTYPED, record->arrival);
        else if (is_stray && !has_other_number)
            add_cause(absentee->causes, MAY_BE_UNKNOWN, record->arrival);
    }
    if (!is_stray && !*name->platform && !directory_by_id(&people->former, stranger->facts.id))
        look_for_typos(inquiry, &stranger->facts, record->arrival);
}

/* Partners write their ids in many ways, as in 16337001_16337002.zip. */
static void look_for_partners(const struct inquiry *inquiry, const struct upload_record *record)
{
    SCOPED_FREE char *name = xstrdup(record->upload.name.file_name);
    for (char *c = name; *c; c++)
        *c = isascii(*c) && isalnum((unsigned char)*c) ? *c : ' ';
    char *rest = name;
    for (const char *word; (word = strtok_r(rest, " ", &rest));) {
        struct causes *causes = map_get(&inquiry->by_id, word);
        if (causes)
            add_cause(causes, IS_NAMED_BY_OTHERS, record->arrival);
    }
}

static void look_at_uploads(struct inquiry *inquiry)
{
    const struct people *people = inquiry->people;
    for (size_t i = 0; i < people->records->upload_count; i++) {
        const struct upload_record *record = &people->records->uploads[i];
        const struct students *owners = &people->owners[i];
        if (!owners->count || record->withdrawal || record->move ||
            (record->upload.is_document && !record->upload.is_typed))
            continue;
        if (!record->upload.is_typed)
            look_for_partners(inquiry, record);
        for (size_t j = 0; j < owners->count; j++)
            if (!owners->items[j]->on_roster)
                look_at_stranger(inquiry, record, owners->items[j]);
    }
}

static bool has_attempt(const struct entrant *entrant)
{
    for (size_t i = 0; i < entrant->upload_count; i++)
        if (!entrant->uploads[i]->withdrawal)
            return true;
    return false;
}

/* A time, or a link that came before it, is taken to tell of an attempt that staff withdrew. */
static void look_at_entrant(const struct entrant *entrant, struct causes *causes)
{
    size_t count = entrant->upload_count;
    for (size_t i = 0; i < entrant->document_count; i++) {
        const struct upload_record *document = entrant->documents[i];
        if (document->upload.is_typed &&
            (!count || document->arrival > entrant->uploads[count - 1]->arrival))
            add_cause(causes, HAS_TYPED, document->arrival);
    }
    for (size_t i = 0; !count && i < entrant->time_count; i++)
        if (!i || entrant->times[i].time != entrant->times[i - 1].time)
            add_cause(causes, HAS_A_TIME, entrant->times[i].roster->arrival);
}

static void add_absentee(struct inquiry *inquiry, const struct student *student,
                         struct causes *causes)
{
    struct arena *arena = inquiry->people->arena;
    struct absentee absentee = {student, causes};
    *ARENA_ADD(arena, inquiry->absentees.items, inquiry->absentees.count) = absentee;
    SCOPED_LIST struct list words = {0};
    add_words(student->facts.name, &words);
    for (size_t i = 0; i < words.count; i++) {
        struct absentees *bearers = map_get(&inquiry->by_word, words.items[i]);
        if (!bearers)
            map_set(&inquiry->by_word, words.items[i],
                    bearers = ARENA_NEW(arena, struct absentees, 1));
        *ARENA_ADD(arena, bearers->items, bearers->count) = absentee;
    }
    if (strlen(student->facts.id) >= FEWEST_TELLING_ID_BYTES)
        map_set(&inquiry->by_id, student->facts.id, causes);
}

static void look_at_class(struct inquiry *inquiry)
{
    const struct records *records = inquiry->people->records;
    inquiry->ids_are_numbers = has_only_numbers(inquiry->people);
    if (records->unread_arrival)
        add_cause(&inquiry->common, MAY_BE_UNREAD, records->unread_arrival);
    if (records->skipped_arrival)
        add_cause(&inquiry->common, MAY_BE_SKIPPED, records->skipped_arrival);
    look_for_groups(inquiry);
    look_at_uploads(inquiry);
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        for (size_t i = 0; inquiry->common.arrivals[cause] && i < inquiry->absentees.count; i++)
            add_cause(inquiry->absentees.items[i].causes, cause, inquiry->common.arrivals[cause]);
}

void doubts_raise(struct people *people, struct entrant *entrants, size_t count)
{
    struct inquiry inquiry = {people, .by_id.arena = people->arena, .by_word.arena = people->arena};
    SCOPED_FREE struct causes *causes = xcalloc(count + 1, sizeof *causes);
    for (size_t i = 0; i < count; i++) {
        if (has_attempt(&entrants[i]))
            continue;
        look_at_entrant(&entrants[i], &causes[i]);
        for (size_t j = 0; j < entrants[i].students.count; j++)
            if (entrants[i].students.items[j]->on_roster)
                add_absentee(&inquiry, entrants[i].students.items[j], &causes[i]);
    }
    if (inquiry.absentees.count)
        look_at_class(&inquiry);
    for (size_t i = 0; i < count; i++) {
        struct entrant_facts *facts = entrants[i].facts;
        for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
            if (causes[i].arrivals[cause])
                *ARENA_ADD(people->arena, facts->doubts, facts->doubt_count) =
                    (struct doubt){REASONS[cause], causes[i].arrivals[cause]};
    }
}
