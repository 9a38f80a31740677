#include "affected/ranges.h"

#include "release/version.h"

/*
 * Whether the tag after this one is the next release for those who use it. A line of one tag has no
 * stable branch, even if that release was made on a commit that was never merged. Where the names
 * change their scheme, ancestry alone decides.
 */
static bool has_successor(const verdict_vec *tags, size_t index, const struct history *history,
			  const u32_vec *commits)
{
	const char *name = tags->at[index].name;
	const char *previous = index ? tags->at[index - 1].name : "";
	const char *next = index + 1 < tags->len ? tags->at[index + 1].name : "";

	if (!version_start(next))
		return false;
	if (version_same_family(name, next)) {
		if (version_same_line(name, next) || !version_same_line(previous, name))
			return true;
	} else if (version_compare_numbers(name, next) > 0) {
		return false;
	}
	return commit_descends_from(history, commits->at[index + 1], commits->at[index]);
}

void ranges_list(range_vec *out, const verdict_vec *tags, bugborn_outcome least,
		 const struct history *history, const u32_vec *commits)
{
	bool goes_on = false;

	for (size_t i = 0; i < tags->len; i++) {
		const bugborn_verdict *tag = &tags->at[i];
		bool is_inside = tag->outcome >= least;

		if (is_inside && !goes_on)
			vec_push(out, (bugborn_range){ tag });
		if (is_inside)
			vec_last(out)->last = tag;
		else if (goes_on && tag->fixed)
			vec_last(out)->fixed = tag;
		goes_on = is_inside && has_successor(tags, i, history, commits);
	}
}
