/* A pick that the upstream has since mended, on a branch that lacks the fix. */
#ifndef BUGBORN_CHECK_LACKING_H
#define BUGBORN_CHECK_LACKING_H

#include "backports/branch.h"

/*
 * Append those fixes, for one of the branch's own commits. A fix that does not name its cause
 * counts if the ranking is as sure as `confidence`.
 */
void pick_list_lacking_fixes(u32_vec *out, struct stable_branch *branch, struct past *upstream,
			     commit_no pick, double confidence);

#endif
