/*
 * A plain folder, such as an unpacked tarball or a product that vendors the code. It has no history
 * to say where the code lies, so every source file is searched: a copy may have any path and name,
 * and may be one of several, or a part of a larger file.
 *
 * The first patch that needs a file reads it, and leaves a small sieve of its runs. Later patches
 * read only the files whose sieves may hold one of their places.
 *
 * Quilt's backups are not the source; mending.h reads them as its history.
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

/* The ids of the bug that is asked about from now on, which a patch of the folder may name. */
void folder_set_bug_names(struct folder *folder, const name_vec *ids);

/* The path of the first applied patch that names that bug; or NULL. */
const char *folder_patch_naming_bug(const struct folder *folder);

/* Its files, in the order of their paths; NULL past the last. */
const char *folder_file_path(const struct folder *folder, size_t index);

/* A file as it was before any applied patch; NULL if there is none. The caller unrefs it. */
GBytes *folder_original(const struct folder *folder, const char *path);

/* Something that may hide a copy of the code. The folder keeps both strings. */
struct folder_gap {
	const char *path, *cause;
};

struct folder_reading {
	struct reading *readings; /* The worst of each place, among all files. */
	const char **paths; /* For each place, the file that has it so, or the patch that mends it;
			       or NULL. */
	VEC(struct folder_gap) gaps;
};

/* If there is a gap, no place reads better than PLACE_UNREAD. */
void folder_read(struct folder_reading *out, struct folder *folder, struct patch *patch);
void folder_reading_release(struct folder_reading *reading);

#endif
