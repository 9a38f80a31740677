/* Commits that a project or a user has declared to be without meaning. */
#ifndef BUGBORN_TRACE_IGNORE_H
#define BUGBORN_TRACE_IGNORE_H

#include "base/input.h"
#include "trace/inquiry.h"

/* Append the ids of a list in git's format. Returns the first line that is no full hash, or 0. */
size_t ignore_list_read(oid_vec *out, struct input *list);

/* The set of the past's commits that are in `more`, or in .git-blame-ignore-revs as of the fix. */
void ignored_commits(u32_vec *out, struct inquiry *inquiry, const oid_vec *more);

#endif
