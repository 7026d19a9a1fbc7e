/* Inside intake: whose form the entries of one folder or zip are in, told from all of them
 * together.
 *
 * A single name may fit several: ECE_408_2026_jdoe_attempt_... is Blackboard's, and looks like
 * Canvas's. The form that most entries bear out holds for all that fit it. The others are read by
 * themselves, so that a drop folder may be mixed. */
#ifndef CUGRADE_NAMING_H
#define CUGRADE_NAMING_H

#include "base/list.h"
#include "intake/directory.h"
#include "intake/names.h"

struct naming {
    struct arena *arena;
    const struct directory *roster;
    enum name_form form; /* FORM_COUNT if none is borne out */
    bool is_gradescope;
    const char *slug;      /* the SLUG- of GitHub Classroom's folders SLUG-USER; or NULL */
    bool slug_is_guessed;  /* from nothing but that the folders start alike */
    bool ids_are_in_names; /* what look like Canvas's attachment numbers are the roster's ids */
    struct map repeated;   /* Blackboard's TITLE_USER and time, where several files have them */
};

/* `names` are the entries, a folder's with a slash at its end. `title` is what holds them. */
struct naming naming_recognise(struct arena *arena, const struct directory *roster,
                               const char *title, const struct list *names);

/* Reads one of those names, if it is a platform's. Gradescope's label has no sender: its metadata
 * tell that. */
bool naming_read(const struct naming *naming, const char *name, struct label *label);

#endif
