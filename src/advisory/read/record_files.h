/* Records as files, and the folders in which databases keep them. */
#ifndef BUGBORN_ADVISORY_READ_RECORD_FILES_H
#define BUGBORN_ADVISORY_READ_RECORD_FILES_H

#include <bugborn.h>

#include "base/input.h"

/*
 * Append, sorted, the paths of all JSON and YAML files below a folder, as new strings that start
 * with `folder`. Hidden names and links to folders are passed over. It fails if there is none.
 */
bugborn_status record_files_list(GPtrArray *out, const char *folder, bugborn_error *err);

bool record_file_is_yaml(const char *path);

/* All of a file, or of standard input for "-". `input` keeps it; release that after a failure too.
 */
bugborn_status record_file_read(struct span *out, struct input *input, const char *path,
				bugborn_error *err);

/* Write the file whole or not at all, and make its folder. It must not be the file `source`. */
bugborn_status record_file_write(const char *path, const char *text, const char *source,
				 bugborn_error *err);

#endif
