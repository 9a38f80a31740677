#include "affected/gate.h"

#include "affected/affected.h"
#include "base/query.h"

static bool are_cleared(const verdict_vec *verdicts)
{
	vec_each (verdict, verdicts)
		if (verdict->outcome != BUGBORN_CLEARED)
			return false;
	return true;
}

bool affected_clears_asked(const bugborn_affected *affected, const bugborn_affected_options *opts)
{
	if (list_has_any(opts->tags))
		return affected->tags.len && are_cleared(&affected->tags) &&
		       are_cleared(&affected->trees);
	if (list_has_any(opts->trees))
		return are_cleared(&affected->trees);
	return are_cleared(&affected->tags) && are_cleared(&affected->branches);
}
