/* The line diff. It chooses among equally short edits as `git diff` does. */
#ifndef BUGBORN_DIFF_DIFF_H
#define BUGBORN_DIFF_DIFF_H

#include "base/vec.h"
#include "diff/text.h"

/* These lines of the old text became those of the new. One side may be empty. */
struct hunk {
	struct line_range old, new;
};

typedef VEC(struct hunk) hunk_vec;

static inline uint32_t range_len(struct line_range range)
{
	return range.end - range.first;
}

static inline bool range_has(struct line_range range, uint32_t line)
{
	return range.first <= line && line < range.end;
}

/* Append the hunks, in order, without context. */
void diff_texts(hunk_vec *out, const struct text *old, const struct text *new);

/* The same for any two sequences, such as hashes of tokens. */
void diff_items(hunk_vec *out, const u32_vec *old, const u32_vec *new);

#endif
