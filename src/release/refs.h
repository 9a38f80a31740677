/* The tags and branches of a repository, as they are now. */
#ifndef BUGBORN_RELEASE_REFS_H
#define BUGBORN_RELEASE_REFS_H

#include "history/repo.h"

struct ref {
	const char *name; /* Without "refs/tags/", "refs/heads/" or "refs/remotes/". */
	commit_no commit;
	bool is_tag;
};

typedef VEC(struct ref) ref_vec;

/*
 * Append them in version order, and index their ancestors. `names` keeps the strings, and `lost`
 * gets the refs whose commit cannot be read. Left out are tags of trees and blobs, symbolic refs,
 * and remote branches that are level with a local one of their name.
 */
bugborn_status refs_read(ref_vec *out, name_vec *lost, GStringChunk *names, bugborn_repo *repo,
			 const bugborn_query *query, bugborn_error *err);

#endif
