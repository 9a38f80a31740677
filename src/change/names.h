/*
 * The paths at which a patch's code may lie in other commits. Reading every file of every tag would
 * take hours, so history is asked where the code has been.
 */
#ifndef BUGBORN_CHANGE_NAMES_H
#define BUGBORN_CHANGE_NAMES_H

#include "change/patch.h"

/* Add each file's earlier and later names, and other files of its name that have held its code. */
void patch_add_known_names(struct patch *patch);

/* Add the files of any name that began as a faulty version of this one. */
void patch_add_faulty_copies(struct patch *patch, struct patched_file *file);

/* Whether another file had such code of its own when the patch was made, which left it alone. */
bool patch_has_lookalike(struct patch *patch, struct patched_file *file, path_no path);

/* Add a path, unless the file has it already or it is a look-alike's. Returns whether it did. */
bool patch_add_name(struct patch *patch, struct patched_file *file, path_no path,
		    enum name_kind kind);

/*
 * For commits that lack some of the patch's places, and are not `before` it: find the commits that
 * took those out of their files, and add the files that they went to. Returns whether any was
 * added.
 */
bool patch_follow_moves(struct patch *patch, u32_vec *commits, const struct past *before);

/* Search every file of commits that share no history with the patch, and add those with its code.
 */
void patch_search_commits(struct patch *patch, const u32_vec *commits);

/* Whether a file of this name is worth searching for the places of a patched file. */
bool patched_file_may_be_in(const struct patched_file *file, const char *path);

/* Append the numbers of all its names, and make the list a set. */
void patch_list_paths(u32_vec *out, const struct patch *patch);

#endif
