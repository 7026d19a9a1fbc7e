/* Where unset values come from, and the words for them. */
#include "emulator/checks/unset.h"

#include <inttypes.h>

/* Unset bytes that were only moved, and are fewer in a row than this, may be a struct's padding. */
enum { MAX_ORIGINS = (UINT8_MAX + 1) / 2, LONGEST_PADDING = 15 };

static struct origin {
    struct place place;
    enum source { FROM_GLOBAL, FROM_SHARED, FROM_LOCAL, FROM_LANE } source;
    struct phrase memory;
} origins[MAX_ORIGINS];
static unsigned origin_count = FIRST_ORIGIN / 2;

static const char *const CURES[] = {
    [FROM_GLOBAL] = "device memory does not start as zero: write it first, in a kernel, with "
                    "cudaMemset or by a copy",
    [FROM_SHARED] = "shared memory starts with what earlier blocks left: write every element that "
                    "is read, padding too",
    [FROM_LOCAL] = "give the array a value first, such as = {0}",
    [FROM_LANE] = "let all 32 lanes make the call, the idle ones with a neutral value",
};

/* The copies of an unrolled line share one. */
static mark origin_add(struct site *site, struct origin origin)
{
    unsigned number = FIRST_ORIGIN / 2;
    while (number < origin_count && !(place_equal(origins[number].place, origin.place) &&
                                      !strcmp(origins[number].memory.text, origin.memory.text)))
        number++;
    if (number == MAX_ORIGINS)
        return 0;
    origins[number] = origin;
    origin_count += number == origin_count;
    return site->origin = 2 * number;
}

mark origin_of_read(const struct access_event *access)
{
    struct site *site = &sites[access->op->site];
    if (site->origin || origin_count == MAX_ORIGINS)
        return site->origin;
    struct origin origin = {site_place(site), FROM_LOCAL, phrase_of("a local array")};
    if (access->region) {
        origin.source = FROM_GLOBAL;
        origin.memory = allocation_phrase(allocation_of(access->region));
    } else if (access->space == SPACE_SHARED) {
        origin.source = FROM_SHARED;
        origin.memory = site_shared_phrase(site);
    }
    return origin_add(site, origin);
}

mark origin_of_shuffle(const struct instruction *op)
{
    struct site *site = &sites[op->site];
    return site->origin ? site->origin
                        : origin_add(site, (struct origin){site_place(site), .source = FROM_LANE});
}

static struct finding finding_about(mark value, struct place use)
{
    const struct origin *origin = &origins[value / 2];
    return (struct finding){origin->source == FROM_LANE ? RULE_WARP_MASK : RULE_UNINITIALISED, use,
                            origin->place, .cure = CURES[origin->source]};
}

static struct phrase origin_phrase(mark value)
{
    const struct origin *origin = &origins[value / 2];
    struct phrase place = place_phrase(origin->place);
    return origin->source == FROM_LANE
               ? phrase_of("an undefined value, which %s shuffles from a lane that takes no part",
                           place.text)
               : phrase_of("an uninitialised value, which %s reads from %s", place.text,
                           origin->memory.text);
}

void unset_report_use(struct warp *warp, const struct instruction *op, unsigned lane, mark value,
                      const char *use)
{
    struct finding finding = finding_about(value, site_place(&sites[op->site]));
    if (finding_is_news(&finding))
        thread_warn(warp, lane, &finding, "%s %s", use, origin_phrase(value).text);
}

/* Offsets in the allocation; `end` where there is none. */
struct gaps {
    uint64_t first_unwritten, unwritten_bytes, first_marked, first_certain;
};

static struct gaps find_gaps(const mark *marks, uint64_t start, uint64_t end)
{
    struct gaps gaps = {end, 0, end, end};
    uint64_t longest = end - start > LONGEST_PADDING ? LONGEST_PADDING : end - start - 1;
    /* Most have none, which this shows far faster. */
    if (marks[start] == MARK_SET && !memcmp(marks + start, marks + start + 1, end - start - 1))
        return gaps;
    for (uint64_t i = start, run = 0; i < end && gaps.first_certain == end; i++) {
        run = marks[i] >= FIRST_ORIGIN ? run + 1 : 0;
        if (marks[i] == MARK_UNWRITTEN && !gaps.unwritten_bytes++)
            gaps.first_unwritten = i;
        if (run && gaps.first_marked == end)
            gaps.first_marked = i;
        if (run && (marks[i] & MARK_COMPUTED || run > longest))
            gaps.first_certain = marks[i] & MARK_COMPUTED ? i : i + 1 - run;
    }
    return gaps;
}

static void report_unwritten(const struct allocation *allocation, struct place copy,
                             struct gaps gaps, uint64_t bytes)
{
    /* The tail of a compacted array, for one, is rightly left unwritten. */
    struct finding finding = {
        RULE_LOST_OUTPUT, copy, .is_hint = allocation->was_written || allocation->is_harnesses,
        .cure = allocation->was_written
                    ? "check that the grid covers every element"
                    : "check which pointer the kernel writes to, and that it runs"};
    if (finding_is_news(&finding))
        finding_add(&finding,
                    "%s%" PRIu64 " of %" PRIu64 " bytes of output were never written, the first "
                    "at byte %" PRIu64 " of %s",
                    place_prefix(copy).text, gaps.unwritten_bytes, bytes, gaps.first_unwritten,
                    allocation_phrase(allocation).text);
}

void unset_report_operand(const struct allocation *allocation, uint64_t start, uint64_t bytes,
                          const char *library_call)
{
    struct gaps gaps = find_gaps(allocation->marks, start, start + bytes);
    uint64_t first = gaps.unwritten_bytes ? gaps.first_unwritten : gaps.first_marked;
    if (first == start + bytes)
        return;
    /* Results that come from a matrix's padding may never be used. */
    struct finding finding = {RULE_UNINITIALISED, host_place_now(), .cure = CURES[FROM_GLOBAL],
                              .is_hint = allocation->was_written};
    finding_add(&finding, "%s%s computes with byte %" PRIu64 " of %s, which is uninitialised",
                place_prefix(finding.place).text, library_call, first,
                allocation_phrase(allocation).text);
}

void unset_report_results(const struct allocation *allocation, uint64_t start, uint64_t bytes,
                          bool is_copied)
{
    uint64_t end = start + bytes;
    struct gaps gaps = find_gaps(allocation->marks, start, end);
    if (gaps.first_marked == end && !gaps.unwritten_bytes)
        return;
    struct place copy = is_copied ? host_place_now() : (struct place){.line = UINT32_MAX};
    if (gaps.first_marked == end) {
        report_unwritten(allocation, copy, gaps, bytes);
        return;
    }
    uint64_t offset = gaps.first_certain < end ? gaps.first_certain : gaps.first_marked;
    mark value = allocation->marks[offset];
    struct finding finding = finding_about(value, is_copied ? copy : (struct place){0});
    finding.is_hint = gaps.first_certain == end;
    if (finding_is_news(&finding))
        finding_add(&finding, "%sbyte %" PRIu64 " of %s reaches the host, and %s %s",
                    place_prefix(copy).text, offset, allocation_phrase(allocation).text,
                    value & MARK_COMPUTED ? "is computed from" : "holds",
                    origin_phrase(value).text);
}
