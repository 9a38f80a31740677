/*
 * The patches that quilt or dpkg-source has applied to a folder. Both list them in ".pc", and keep
 * there each file as it was before each patch, which makes a short history:
 *
 *     .pc/one.patch/a.c --one.patch--> .pc/two.patch/a.c --two.patch--> a.c
 */
#ifndef BUGBORN_CHANGE_QUILT_H
#define BUGBORN_CHANGE_QUILT_H

#include "base/vec.h"
#include "git/oid.h"

struct quilt_patch {
	char *path;    /* From the folder's root, such as "debian/patches/one.patch". */
	char *backups; /* The folder of the files as it found them. */
	char *header;  /* Its name, and the text above its diff. */
	char *diff;
};

struct quilt {
	const char *root;
	VEC(struct quilt_patch) patches; /* In the order in which they were applied. */
};

/* `root` ends with a slash, and is borrowed. A folder without quilt has no patches. */
void quilt_open(struct quilt *out, const char *root);
void quilt_release(struct quilt *quilt);

/* Is it the folder in which quilt keeps its backups? */
bool quilt_owns_folder(const char *place);

bool quilt_patch_changes(const struct quilt_patch *patch, const char *path);

/* A file as it was after the first `applied` patches; NULL if it cannot be read. */
GBytes *quilt_file_after(const struct quilt *quilt, size_t applied, const char *path);

/* Are the patch's lines all that sets the file after it apart? Not if it was also edited by hand.
 */
bool quilt_patch_explains(const struct quilt *quilt, const struct quilt_patch *patch,
			  const char *path);

/* Does it say that it brings this commit, which may be NULL, or mends the bug of these ids? */
bool quilt_patch_claims(const struct quilt_patch *patch, const struct oid *commit,
			const name_vec *ids);

#endif
