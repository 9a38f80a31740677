/*
 * The history of a range of lines, such as a function.
 *
 * The lines are carried back through each diff, as `git log -L` does, so no old version is parsed.
 * Where a commit seems to write a whole function, it is sought by name in the commit's other files.
 * A commit that only moved the lines or changed their whitespace is no step.
 */
#ifndef BUGBORN_TOOLS_RANGE_HISTORY_H
#define BUGBORN_TOOLS_RANGE_HISTORY_H

#include "trace/inquiry.h"

struct range_step {
	commit_no commit;
	const struct edit *edit; /* Read. Its old side may be another file. */
	struct line_range old, new;
	hunk_vec hunks; /* Between those ranges, whitespace aside. */
};

/* Returns whether to go on. */
typedef bool range_visit(const struct range_step *step, void *payload);

/* Visit the steps, newest first. `name` may be empty. Returns false if history is cut. */
bool range_history(struct inquiry *inquiry, const struct traced_file *file, struct line_range lines,
		   struct span name, range_visit *visit, void *payload);

/* What a commit's parent had in place of some lines. */
struct former_lines {
	struct edit_side side; /* Its text is NULL if there was no such code. */
	struct line_range lines;
};

/*
 * Among the edits of one commit, find the function `name` that stands at `lines` of `path`: in that
 * file, or else in another. Returns false if the commit left `path` alone. `out` borrows from
 * `edits`.
 */
bool former_function_find(struct former_lines *out, struct inquiry *inquiry, edit_vec *edits,
			  const char *path, struct line_range lines, struct span name);

/* Append the hunks between two ranges, whitespace aside. Without an old text, its range is empty.
 */
void diff_ranges(hunk_vec *out, const struct text *old_text, struct line_range old,
		 const struct text *new_text, struct line_range new);

#endif
