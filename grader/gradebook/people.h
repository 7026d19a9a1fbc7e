/* Inside the gradebook: who is who.
 *
 * No upload or decision is stored under a student. An upload has the name that it came with, and a
 * decision mentions the student as they were known then. Both are tied to today's students here,
 * afresh each time, so a new roster or a renamed file leaves nothing behind under an old id. */
#ifndef CUGRADE_PEOPLE_H
#define CUGRADE_PEOPLE_H

#include "gradebook/records.h"

struct student {
    struct student_facts facts;
    const char *platform, *platform_id;
    bool on_roster;
    const char *roster_team;                  /* "" if the roster gives none */
    bool team_is_said;                        /* by a roster, if only that there is none */
    const struct pseudonym_record *pseudonym; /* NULL until one is drawn */
    int64_t own_upload_id; /* the first of the uploads that tell best who they are */

    /* From entrants_form. */
    struct student *leader; /* on the way to the first of their team */
    struct entrant *entrant;
    const struct decision_record **decisions; /* that concern them alone */
    size_t decision_count;
    int unmarked; /* how many of the rubric's criteria they lack points for */
};

struct students {
    struct student **items;
    size_t count;
};

struct people {
    struct arena *arena;
    const struct records *records;
    struct directory roster, former;  /* the second has those whom only earlier rosters list */
    struct directory formerly_teamed; /* their rows in the latest roster with a column for teams */
    struct map by_id, by_number, teams;
    struct map former_teams; /* who had the names that no team has now */
    struct students students;
    struct students *owners; /* for each of the records' uploads; none for a patched copy */
    bool has_teams;          /* a roster says who is in which team */
    struct note *notes;
    size_t note_count;
};

/* enrolment.c: enrols the roster's students. */
void people_enrol(struct people *people, struct arena *arena, const struct records *records);

/* enrolment.c: somebody who was dropped stays in their team, so that its work stays the team's. */
void people_keep_team(struct people *people, struct student *student);

/* platform_users.c, for owners.c: finds the owners of what came from a platform. */
void people_find_users(struct people *people);

/* For those two. The second finds the student in any roster, or else adds them. */
void people_add_owner(struct people *people, struct students *owners, struct student *student);
struct student *people_meet_by_id(struct people *people, const char *id, const char *name);

/* owners.c: then finds every upload's owners, and adds those whom the roster lacks. */
void people_find_owners(struct people *people);

/* The first of an upload's owners. It must have one. */
struct student *people_sender(const struct people *people, const struct upload_record *upload);

/* The student whom a mention now speaks of, or NULL. people_meet adds them if they are gone. */
struct student *people_find(const struct people *people, const struct mention *mention);
struct student *people_meet(struct people *people, const struct mention *mention);

/* All whom it speaks of: several if what looked like one student's upload was a team's. */
struct students people_find_all(const struct people *people, const struct mention *mention);

/* The student whose id staff typed, whatever its letter case and leading zeros; or NULL. */
struct student *people_named(const struct people *people, const char *id);

/* The student of a row of any roster, or NULL. */
struct student *people_in_row(const struct people *people, const struct roster_entry *row);

/* The student of a row of `roster` or `former`, who is added if new. */
struct student *people_of_row(struct people *people, const struct roster_entry *row);

/* The student with the id, who is added if new. */
struct student *people_add(struct people *people, const char *id, const char *name);

/* Ties a platform's number to the student. */
void people_bind(struct people *people, struct student *student, const char *platform,
                 const char *platform_id);
struct student *people_by_number(const struct people *people, const char *platform,
                                 const char *platform_id);

/* The members of the roster's team that has or had the name, or NULL. */
const struct students *people_team(const struct people *people, const char *name);

/* A note of this kind is printed after every change, and has no subject. */
#define NOTE_WARNING "warning"

/* Leaves staff a note. The subject must last. */
void people_note(struct people *people, const char *kind, const char *subject, const char *format,
                 ...) PRINTF_LIKE(4);

#endif
