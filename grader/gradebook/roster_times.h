/* Inside the gradebook: which upload each of the rosters' times belongs to. */
#ifndef CUGRADE_ROSTER_TIMES_H
#define CUGRADE_ROSTER_TIMES_H

#include "gradebook/entrants.h"

/* A time that a roster gives for an entrant's latest upload. */
struct roster_time {
    int64_t time;
    const struct roster_record *roster;
    const struct student
        *sender;     /* of the uploads that it is about; NULL if it is nobody in particular */
    bool is_senders; /* it is from their own row, and not a mate's */
    bool is_moodles; /* a record of one upload, which a later time does not correct */
};

struct dated_upload {
    const struct upload_record *record;
    bool has_time;
    int64_t time;
    const char *time_source;
    int64_t keys[2]; /* the time and serial number by which it is placed */
};

/* Dates those of the entrant's uploads, in the order of their arrival, that have no better time. */
void roster_times_apply(struct people *people, struct entrant *entrant,
                        struct dated_upload *uploads, size_t count);

#endif
