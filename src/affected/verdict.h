/* The rule's outcomes in words, and the copies and reverts that they rest on. */
#ifndef BUGBORN_AFFECTED_VERDICT_H
#define BUGBORN_AFFECTED_VERDICT_H

#include "affected/affected.h"
#include "affected/evidence.h"

bugborn_verdict verdict_on_ref(const struct release_evidence *evidence, const struct ref *ref);

/* `base` is the commit whose history the folder shares, or NONE. */
bugborn_verdict verdict_on_folder(const struct release_evidence *evidence, struct folder *folder,
				  commit_no base);

void add_copies(bugborn_affected *affected, const struct release_evidence *evidence);

#endif
