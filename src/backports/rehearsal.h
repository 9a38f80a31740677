/*
 * Cherry-picks that leave no trace.
 *
 * Git's own merge judges each pick, so a real `git cherry-pick` ends the same way. It runs in a
 * temporary repository that borrows the objects of the real one, and has none of its settings.
 */
#ifndef BUGBORN_BACKPORTS_REHEARSAL_H
#define BUGBORN_BACKPORTS_REHEARSAL_H

#include "history/repo.h"

enum pick_outcome {
	PICK_UNKNOWN, /* Git could not tell. */
	PICK_APPLIES,
	PICK_CONFLICTS,
	PICK_IS_EMPTY, /* It applies, and changes nothing. */
};

struct pick_trial {
	enum pick_outcome outcome;
	struct oid
		tree; /* What it leaves if it applies; otherwise the tree that it was tried on. */
	char **conflicts; /* Paths, then NULL. */
};

struct rehearsal;

bugborn_status rehearsal_open(struct rehearsal **out, const bugborn_repo *repo, bugborn_error *err);
void rehearsal_close(struct rehearsal *rehearsal);

/* The rehearsal keeps the result, so asking again costs nothing. */
const struct pick_trial *rehearsal_pick(struct rehearsal *rehearsal, const struct oid *tree,
					commit_no commit);

/* Why the first pick with an unknown outcome has it; NULL if there was none. */
const bugborn_error *rehearsal_failure(const struct rehearsal *rehearsal);

#endif
