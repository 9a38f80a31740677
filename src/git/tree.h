/* Questions about trees. A zero id is the empty tree. */
#ifndef BUGBORN_GIT_TREE_H
#define BUGBORN_GIT_TREE_H

#include "git/git.h"

enum {
	TREE_MAX_PATH = 4096
};

/* The blob or tree at a path, or zero if there is none of that kind. "" is the root. */
bugborn_status tree_find(struct oid *out, const struct git *git, const struct oid *root,
			 const char *path, enum entry_kind kind, bugborn_error *err);

/* `old` is zero for a file that was added, and `new` for one that was deleted. */
typedef void tree_visit(const char *path, const struct oid *old, const struct oid *new,
			void *payload);

/* Visit the files, or the submodules, that differ, in git's order. Against no tree, all do. */
bugborn_status tree_diff(const struct git *git, const struct oid *old, const struct oid *new,
			 enum entry_kind kind, tree_visit *visit, void *payload,
			 bugborn_error *err);

/*
 * For diffing commit after commit, on one thread. The old side of one diff is mostly the new side
 * of an earlier one, so it keeps those trees at hand. Start with only `git` set.
 */
struct tree_differ {
	const struct git *git;
	struct kept_tree *kept;
	struct oid last_read; /* If a diff fails on an unreadable tree, this is that tree. */
};

void tree_differ_release(struct tree_differ *differ);

/* Visit the files that differ from those of every parent. `old` is then the first parent's. */
bugborn_status tree_diff_parents(struct tree_differ *differ, const struct oid *parents,
				 size_t count, const struct oid *new, tree_visit *visit,
				 void *payload);

#endif
