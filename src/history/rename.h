/* The files that differ between two trees, and which new ones are old ones under another name. */
#ifndef BUGBORN_HISTORY_RENAME_H
#define BUGBORN_HISTORY_RENAME_H

#include "history/edit.h"

typedef VEC(struct edit) edit_vec;

void edits_release(edit_vec *edits);

/* Append an edit for each file that differs. Their paths are kept in `paths`. */
bugborn_status edits_between(edit_vec *out, GStringChunk *paths, bugborn_repo *repo,
			     const struct oid *old_tree, const struct oid *new_tree,
			     bugborn_error *err);

/* Join each deleted file with the added one that it became, if any. */
void edits_pair_renames(edit_vec *edits, bugborn_repo *repo);

/* A file as a parent had it. */
struct source {
	commit_no commit;
	path_no path; /* NONE if the parent had no such file. */
	struct oid blob;
};

/*
 * What a change was made from in its commit's parent number `index`: the file at the same path, or
 * else the deleted file most like it, if they share half their bytes.
 */
bugborn_status change_source(struct source *out, bugborn_repo *repo, const struct change *change,
			     uint32_t index, bugborn_error *err);

#endif
