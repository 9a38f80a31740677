/* Where a run of changed lines could as well sit higher or lower, choose as a person would. */
#ifndef BUGBORN_DIFF_SLIDE_H
#define BUGBORN_DIFF_SLIDE_H

#include "diff/text.h"

struct marked_text {
	const struct text *text;
	bool *changed; /* By line, with a false before the first and after the last. */
};

/* How many of the first `count` lines come before a changed one. */
static inline uint32_t unchanged_run(const bool *changed, uint32_t count)
{
	const bool *next = memchr(changed, true, count);

	return next ? next - changed : count;
}

/* Slide the runs of `side`, all of which lie within `window`; before it the texts agree. */
void slide_runs(const struct marked_text *side, const struct marked_text *other,
		struct line_range window);

#endif
