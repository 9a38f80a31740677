/*
 * The commits whose messages say that they copy or revert a given commit, directly or through one
 * another. A claim is only a word. What the commit really does is for the matcher to say.
 */
#ifndef BUGBORN_CHANGE_CLAIMS_H
#define BUGBORN_CHANGE_CLAIMS_H

#include "change/matcher.h"

struct copy_claim {
	commit_no commit;
	bool reverts;
	bool is_source; /* It claims nothing, but is known to make the change. */
};

struct claims {
	VEC(struct copy_claim) all; /* In the order of finding. */
	GHashTable *indexes;	    /* From a commit to its index, plus one. */
	size_t followed;	    /* The notes that name so many of them have been read. */
};

/* Add a commit that is known to make the change, and every claim that leads to it. */
void claims_add_source(struct claims *claims, struct matcher *matcher, commit_no commit);

/* If the commit is itself a backport, add its source; and add the commits with its Change-Id. */
void claims_add_relatives(struct claims *claims, struct matcher *matcher, commit_no commit);

/* NULL if the commit makes no claim, and is no source. */
const struct copy_claim *claims_find(const struct claims *claims, commit_no commit);
void claims_release(struct claims *claims);

#endif
