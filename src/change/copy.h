/* Whether one commit is a copy or a revert of another. */
#ifndef BUGBORN_CHANGE_COPY_H
#define BUGBORN_CHANGE_COPY_H

#include "change/patch.h"

enum copy_kind {
	COPY_NONE,
	COPY_REPEATS,
	COPY_REVERTS
};

/* By the files: the commit turns every place of the patch from one side into the other. */
enum copy_kind commit_copies(struct patch *patch, commit_no commit);

/* It removes and adds the patch's very lines, and no other code. That says nothing of where. */
bool commit_has_patch_id(struct patch *patch, commit_no commit, bool backwards);

/* For two changes of one file. Their lines are compared first, which spares most the reading. */
enum copy_kind change_copies(struct matcher *matcher, change_no original, change_no other);

/*
 * Append the commits of the matcher's past that say they are a copy of `commit`, or that bring its
 * change without saying so. `commit` need not be of that past.
 */
void commit_list_copies(u32_vec *out, struct matcher *matcher, commit_no commit);

/* Append those whose messages say that they copy `hash`, which the clone may lack. */
void hash_list_noted_copies(u32_vec *out, struct matcher *matcher, struct span hash);

#endif
