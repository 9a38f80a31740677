/* Changing some lines of a text; and doing to one version of a file what a fix did to another. */
#ifndef BUGBORN_BISECT_SPLICE_H
#define BUGBORN_BISECT_SPLICE_H

#include "diff/diff.h"

struct splice {
	struct line_range lines; /* Those that it replaces. */
	GString *content;
	size_t order;
};

typedef VEC(struct splice) splice_vec;

/* Returns the new splice's content, for the caller to fill. */
GString *splice_add(splice_vec *splices, struct line_range lines);

/* The last of the lines gets a line end if it has none. */
void splice_append_lines(GString *out, const struct text *text, struct line_range lines);

/* This releases the splices. Those at one line keep their order. */
GBytes *splices_apply(splice_vec *splices, const struct text *text);

/*
 * `target` with some of the hunks that lead from `before` to `after`, or NULL if one does not
 * apply. A hunk applies where its old lines are unchanged and lie under the same heading. Its
 * neighbours may differ, since a new test usually follows tests that an old version lacks.
 */
GBytes *hunks_apply(const hunk_vec *hunks, const struct text *before, const struct text *after,
		    const struct text *target);

#endif
