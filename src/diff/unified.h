/* Reading unified diffs: git's, mailed ones, and those of `diff -u`. */
#ifndef BUGBORN_DIFF_UNIFIED_H
#define BUGBORN_DIFF_UNIFIED_H

#include <bugborn.h>

#include "base/vec.h"
#include "diff/text.h"

struct unified_hunk {
	uint32_t old_line;  /* Where it says that it starts, from 0. */
	uint32_t old_count; /* Its context and removed lines. */
	struct span body;
	uint32_t patch_line; /* Of its header, from 1. */
};

struct unified_file {
	char *old_path, *new_path; /* As written, with any "a/"; NULL for /dev/null. */
	bool is_copy;
	bool has_no_text; /* A binary file, or a submodule. */
	VEC(struct unified_hunk) hunks;
};

typedef VEC(struct unified_file) unified_vec;

/* Text around the diffs is passed over. The hunks point into `patch`. */
bugborn_status unified_parse(unified_vec *out, struct span patch, bugborn_error *err);
void unified_release(unified_vec *files);

/* Hunks may have shifted, and their lines may end otherwise than the text's, spaces included. */
bugborn_status unified_apply(struct text **out, const struct text *old,
			     const struct unified_file *file, bugborn_error *err);

#endif
