/*
 * Databases often give the commit that releases a fix, in place of the fix. Tracing its lines leads
 * to the release before, which would clear all that are older.
 */
#ifndef BUGBORN_AFFECTED_RELEASE_COMMIT_H
#define BUGBORN_AFFECTED_RELEASE_COMMIT_H

#include "release/refs.h"
#include "trace/inquiry.h"

/* Does a loaded edit do nothing but set the number of a version? */
bool edit_only_sets_version(const struct edit *edit);

/* Warn of each part of the fix that seems only to mark a release, and return whether any does. */
bool warn_of_release_commits(bugborn_answer *answer, const struct inquiry *fix,
			     const ref_vec *refs);

#endif
