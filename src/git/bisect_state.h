/* What a running `git bisect` knows. Reading it changes nothing. */
#ifndef BUGBORN_GIT_BISECT_STATE_H
#define BUGBORN_GIT_BISECT_STATE_H

#include "git/git.h"

struct bisect_state {
	bool is_running; /* If not, the rest is empty. */
	bool is_first_parent;
	bool has_checkout;	    /* False after --no-checkout, when BISECT_HEAD moves instead. */
	char *bad_term, *good_term; /* The user's words for them, such as "new" and "old". */

	/* Full hashes. The lists end with NULL. */
	char *bad;	 /* The last that was marked, or NULL. */
	char *first_bad; /* The one that the search began with, if it descends from `bad`. */
	GPtrArray *good, *skipped;

	char **paths; /* The pathspecs that it was started with, from the top; NULL if none. */
};

/* Release `out` after a failure too. */
bugborn_status bisect_state_read(struct bisect_state *out, const struct git *git,
				 bugborn_error *err);
void bisect_state_release(struct bisect_state *state);

/* Append the commits between the marks that git would test, given the state's `paths`. */
bugborn_status bisect_state_list(oid_vec *out, const struct bisect_state *state,
				 const struct git *git, bugborn_error *err);

#endif
