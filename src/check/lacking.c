#include "check/lacking.h"

#include "affected/follow_ups.h"

static bool is_lacking(struct stable_branch *branch, commit_no commit)
{
	return !past_has(branch->past, commit) &&
	       stable_branch_presence(branch, commit).kind != PRESENCE_WHOLE;
}

void pick_list_lacking_fixes(u32_vec *out, struct stable_branch *branch, struct past *upstream,
			     commit_no pick, double confidence)
{
	u32_vec originals = { 0 };

	stable_branch_list_originals(&originals, branch, pick);
	vec_each (original, &originals) {
		follow_up_vec later = { 0 };

		follow_ups_find(&later, branch->matcher->reader, upstream, *original, NULL);
		vec_each (fix, &later)
			if ((fix->probability < 0 || fix->probability >= confidence) &&
			    is_lacking(branch, fix->commit))
				vec_push(out, fix->commit);
		vec_release(&later);
	}
	vec_release(&originals);
}
