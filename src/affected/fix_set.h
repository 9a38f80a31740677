/*
 * The fix as a whole, when it is given as several commits. They may be parts, all of which are
 * needed, or copies for different branches, of which one is enough; and nobody says which.
 *
 * A commit that is found to be a copy of another is no part of its own. Of the rest, those that
 * some branch or tag has together are needed together. Those that never meet are alternatives.
 *
 * For a bug that has no fix yet, the revert of its commits stands in for the fix.
 */
#ifndef BUGBORN_AFFECTED_FIX_SET_H
#define BUGBORN_AFFECTED_FIX_SET_H

#include "affected/ref_scan.h"
#include "change/reach.h"
#include "trace/chain.h"

/* A commit that gives a branch the fix or a part of it. The fix's own commits count too. */
struct backport {
	commit_no commit, parent;
};

struct fix_set {
	VEC(struct reach *) parts;
	VEC(u32_vec)
	combinations; /* Sets of indexes into `parts`. Any one, if whole, is the fix. */
	VEC(struct backport) backports;
	bool only_removes;
	u32_vec paths;	 /* The set of those at which the fix's code has lived. */
	u32_vec parents; /* The set of the commits that its parts apply to, which have the bug. */
};

struct fix_search {
	struct ref_scan *scan;
	const struct inquiry *fix;
	bool is_revert;		  /* The inquiry's commits are those of the bug. */
	const chain_vec *chains;  /* Of the fix's removed lines and their neighbours. */
	const u32_vec *tips;	  /* The commits that will be judged. */
	const u32_vec *strangers; /* Those of them that share no history with the fix. */
};

void fix_set_find(struct fix_set *out, const struct fix_search *search);
void fix_set_release(struct fix_set *fix_set);

/* How far one tree has the fix. */
struct fix_state {
	bool is_whole; /* Some combination is there, and no other part has a faulty place. */
	bool is_begun; /* A part has arrived. */
	bool is_whole_elsewhere; /* Some combination is there, but another part has a faulty place.
				  */

	/* If it is whole, the part that came last; otherwise the one that is worst off. */
	size_t part;
	struct reach_event event;
	struct reach_event claimed; /* That of a part whose `claim` is set; else `event`. */
};

/* `events` has the tree's event for each part. */
struct fix_state fix_state_of(const struct fix_set *fix_set, const struct reach_event *events);

#endif
