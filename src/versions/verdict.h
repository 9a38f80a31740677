/* From the spreads of the bug and the fix to what is said of each ref and commit. */
#ifndef BUGBORN_VERSIONS_VERDICT_H
#define BUGBORN_VERSIONS_VERDICT_H

#include "versions/affected.h"
#include "versions/remedy.h"

struct evidence {
	struct survey *survey;
	const struct remedy *remedy;
	spread_vec bugs; /* Any one exposes a commit. With none, nothing is known to. */
};

bool commit_is_affected(const struct evidence *evidence, commit_no commit);
struct verdict_on_ref verdict_on(const struct evidence *evidence, const struct ref *ref);

void add_echoes(bugborn_affected *affected, const struct evidence *evidence);
void add_turns(bugborn_affected *affected, const struct evidence *evidence);

#endif
