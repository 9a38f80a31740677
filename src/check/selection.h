/* What a plan asks to have checked. */
#ifndef BUGBORN_CHECK_SELECTION_H
#define BUGBORN_CHECK_SELECTION_H

#include "check/check.h"
#include "history/repo.h"

/* The commits of the plan's ranges, newest first, without merges. */
bugborn_status select_commits(oid_vec *out, const struct git *git, const struct check_plan *plan,
			      bugborn_error *err);

/* A new string: what git would keep of a message that is still in its editor. */
char *message_without_comments(const struct git *git, const char *message);

/* The hashes in MERGE_HEAD, to be freed with g_strfreev(). None unless a merge is under way. */
char **commits_being_merged(const struct git *git);

#endif
