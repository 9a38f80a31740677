/*
 * A plain folder, such as an unpacked tarball or a product that vendors the code. It has no history
 * to say where the code lies, so every source file is searched: a copy may have any path and name,
 * and may be one of several, or a part of a larger file.
 *
 * The first patch that needs a file reads it, and leaves a small sieve of its runs. Later patches
 * read only the files whose sieves may hold one of their places.
 */
#ifndef BUGBORN_CHANGE_FOLDER_H
#define BUGBORN_CHANGE_FOLDER_H

#include "change/patch.h"

struct folder;

/* List the folder. Links that lead out of it are not followed. The caller frees `*out`. */
bugborn_status folder_open(struct folder **out, const char *path, bugborn_error *err);
void folder_free(struct folder *folder);

/* As it was given. */
const char *folder_path(const struct folder *folder);

/* Something that may hide a copy of the code. The folder keeps both strings. */
struct folder_gap {
	const char *path, *cause;
};

struct folder_reading {
	struct reading *readings; /* The worst of each place, among all files. */
	const char **paths;	  /* For each place, the file that has it so; or NULL. */
	VEC(struct folder_gap) gaps;
};

/* If there is a gap, no place reads better than PLACE_UNREAD. */
void folder_read(struct folder_reading *out, struct folder *folder, struct patch *patch);
void folder_reading_release(struct folder_reading *reading);

#endif
