/* Records as files, and the folders in which databases keep them. */
#ifndef BUGBORN_ADVISORY_READ_RECORD_FILES_H
#define BUGBORN_ADVISORY_READ_RECORD_FILES_H

#include <bugborn.h>
#include <glib.h>

/*
 * Append, sorted, the paths of all JSON and YAML files below a folder, as new strings that start
 * with `folder`. Hidden names and links to folders are passed over. It fails if there is none.
 */
bugborn_status record_files_list(GPtrArray *out, const char *folder, bugborn_error *err);

bool record_file_is_yaml(const char *path);

/* bugborn_audit_record() on a file, or on standard input for "-". A failure names the file. */
bugborn_status audit_file(bugborn_audit **out, bugborn_auditor *auditor, const char *path,
			  const bugborn_record_options *opts, bugborn_error *err);

/* Write the file whole or not at all, and make its folder. It must not be the file `source`. */
bugborn_status record_file_write(const char *path, const char *text, const char *source,
				 bugborn_error *err);

#endif
