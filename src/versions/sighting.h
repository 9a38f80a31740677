/* Whether one commit is a copy or a revert of a patch, and on what evidence. */
#ifndef BUGBORN_VERSIONS_SIGHTING_H
#define BUGBORN_VERSIONS_SIGHTING_H

#include "versions/patch.h"

/* From the surest down. */
enum how {
	HOW_ORIGINAL, /* It is the patch's own commit. */
	HOW_NOTE,     /* Its message says so. */
	HOW_PATCH_ID, /* It changes the same lines at the same place. */
	HOW_CONTENT,  /* It has much the same effect there. */
	HOW_MERGE,    /* It merges the patch, but keeps the code as it was. */

	/* The rest change nothing, but cast doubt on a patch's absence. */
	HOW_NAMESAKE, /* It has the fix's subject and changes its files, but otherwise. */
	HOW_REWRITE,  /* It replaces the lines that the fix replaces, but otherwise. */
	HOW_CUT,      /* History ends here, so nothing is known. */
	HOW_NONE,
};

struct sighting {
	commit_no commit;
	enum how how;
	bool undoes, is_doubtful;
};

static inline bool sighting_is_doubt(const struct sighting *sighting)
{
	return sighting->how > HOW_MERGE && sighting->how != HOW_NONE;
}

/* Whether a commit has the patch's subject or its time of writing, as a cherry-pick does. */
bool commit_is_namesake(const struct survey *survey, const struct patch *patch, commit_no commit);

/* These give HOW_NONE for a commit that is not what they look for. */

/* A copy, or a near miss that casts doubt. With `exactly`, only a match by patch id counts. */
struct sighting sight_copy(struct survey *survey, const struct patch *patch, commit_no commit,
			   bool exactly);
struct sighting sight_revert(struct survey *survey, const struct patch *patch, commit_no commit);

/* A merge whose first parent lacks the patch, and which brings it in name only. */
struct sighting sight_hollow_merge(struct survey *survey, const struct patch *patch,
				   commit_no commit);

/* Hold what a note claims against what its commit does. */
struct sighting sight_claim(struct survey *survey, const struct patch *patch,
			    struct sighting claim);

#endif
