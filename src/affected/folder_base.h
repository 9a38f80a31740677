/*
 * The release that a folder was made from, where its files leave no doubt.
 *
 * With its applied patches taken off, the folder must have one tag's files and no other's. A
 * tarball leaves a few files out and generates a few, so one in twenty may differ. But no source
 * file may be a version from elsewhere in history: that is a snapshot, or a mixture of releases.
 */
#ifndef BUGBORN_AFFECTED_FOLDER_BASE_H
#define BUGBORN_AFFECTED_FOLDER_BASE_H

#include "affected/affected.h"

/* Unless the request gives a base, set that of each folder for which it can be told. */
bugborn_status folders_find_bases(struct affected_request *request, bugborn_repo *repo,
				  bugborn_error *err);

#endif
