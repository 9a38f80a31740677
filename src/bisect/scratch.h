/*
 * A temporary checkout that borrows a repository's objects, and writes nothing into it.
 *
 * Each checkout starts clean. What a build left at another commit could otherwise decide a test,
 * and a proof must not rest on that.
 */
#ifndef BUGBORN_BISECT_SCRATCH_H
#define BUGBORN_BISECT_SCRATCH_H

#include "git/git.h"

/* A file to lay over a commit's. */
struct overlay_file {
	char *path;
	GBytes *content; /* NULL to delete it. */
};

typedef VEC(struct overlay_file) overlay;

/* Takes over `content`. The first content given for a path counts. */
void overlay_add(overlay *files, const char *path, GBytes *content);
bool overlay_has(const overlay *files, const char *path);
void overlay_release(overlay *files);

struct scratch_tree {
	const struct git *source;
	struct git git;	    /* Only for running git. Its path is the top of the checkout. */
	char **environment; /* For a command that runs there. */
};

/* Release `out` after a failure too. That deletes the checkout. */
bugborn_status scratch_open(struct scratch_tree *out, const struct git *source, bugborn_error *err);
void scratch_release(struct scratch_tree *scratch);

/* The overlay's files get the modes that they have in the commit `modes`. */
bugborn_status scratch_check_out(const struct scratch_tree *scratch, const struct oid *commit,
				 const overlay *files, const struct oid *modes, bugborn_error *err);

/* git_run() for a command whose output is of no use. */
bugborn_status git_do(const struct git *git, const char *const *args, bugborn_error *err);

#endif
