/*
 * A branch beside its upstream, and which of the upstream's commits it has.
 *
 *     o --- o --- A --- B --- C --- D      upstream; A to D are `lacking`
 *            \
 *             B' --- E --- D' --- R        the branch; these are its `own`
 *
 * A copy is found by its note, its subject or its content, and a later revert takes it back. The
 * matcher then has the last word: a branch that still holds the old code does not have the commit,
 * whatever a message says.
 */
#ifndef BUGBORN_BACKPORTS_BRANCH_H
#define BUGBORN_BACKPORTS_BRANCH_H

#include "change/patch.h"

struct stable_branch {
	commit_no tip, upstream;
	struct past *past; /* The branch's. */
	struct past *both; /* With the upstream's. */
	struct matcher *matcher;
	u32_vec lacking;      /* Oldest first, without merges. */
	u32_vec own;	      /* A set, without merges. */
	GHashTable *subjects; /* From a subject to a GArray of the own commits that have it. */
};

/* It borrows `reader` and `query`; the latter may be NULL. */
struct stable_branch *stable_branch_new(struct reader *reader, commit_no tip, commit_no upstream,
					const bugborn_query *query);
void stable_branch_free(struct stable_branch *branch);

enum presence_kind {
	PRESENCE_NONE,
	PRESENCE_PARTIAL, /* A copy arrived, but some of the old code is there. */
	PRESENCE_REVERTED,
	PRESENCE_WHOLE
};

struct presence {
	enum presence_kind kind;
	commit_no witness; /* The copy, or its revert; NONE if there is neither. */
};

struct presence stable_branch_presence(struct stable_branch *branch, commit_no commit);

/* The other way round: append the upstream's commits of which one of the branch's is the copy. */
void stable_branch_list_originals(u32_vec *out, struct stable_branch *branch, commit_no own);

/* Whether a note or a subject says that the commit was ever picked. No file is read. */
bool stable_branch_names(struct stable_branch *branch, commit_no commit);

#endif
