/*
 * The fix as a whole, when it is given as several commits. They may be parts, all of which are
 * needed, or copies for different branches, of which one is enough; and nobody says which.
 *
 * A commit that is found to be a copy of another is no part of its own. Of the rest, those that
 * some branch or tag has together are needed together. Those that never meet are alternatives.
 */
#ifndef BUGBORN_VERSIONS_REMEDY_H
#define BUGBORN_VERSIONS_REMEDY_H

#include "versions/spread.h"

typedef VEC(struct spread *) spread_vec;

struct remedy {
	spread_vec parts;
	VEC(u32_vec) recipes; /* Sets of indexes into `parts`. Any one, if whole, is the fix. */
	u32_vec paths;	      /* The set of those of all the commits given. */
	struct certainties for_bugs; /* What the fix proves of the bug. */
};

/* Release `out` after a failure too. Stopping is the only one. */
bugborn_status remedy_find(struct remedy *out, struct survey *survey, const struct inquiry *fix,
			   const chain_vec *chains, bugborn_error *err);
void remedy_release(struct remedy *remedy);

/* How far a commit has the fix, by the recipe that it comes nearest to. */
struct cure {
	bool is_whole, is_begun, is_doubtful;

	/* If it is whole, the part that came last; otherwise one that is lacking. */
	const struct spread *part;
};

struct cure remedy_at(const struct remedy *remedy, const struct history *history, commit_no commit);

#endif
